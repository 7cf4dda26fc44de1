"""Chinese-like news sentences from a small grammar. They are generated, and report nothing real."""

import random
from dataclasses import dataclass

WORDS = {
    "topic": "经济 教育 科技 文化 农业 交通 医疗 环境 能源 旅游 体育 金融 艺术 通信 水利 生态 化学 生物 气象 海洋 "
    "林业 航天 物流 材料 电力 地质 考古 出版 养老 纺织 陶瓷 茶叶 中医 音乐 建筑 生命",
    "matter": "项目 计划 问题 工作 政策 技术 市场 产业 服务 标准 方案 成果 人才 设备 制度 基地 资源 工程 体系 水平 "
    "质量 经验 课程 平台 数据 规划 机制 中心 网络 产品 起源 生活 学会 成本",
    "verb": "研究 发展 支持 推进 讨论 完成 提高 建设 改善 介绍 开发 管理 组织 调查 公布 扩大 检查 启动 总结 保护 "
    "结合 引进 设计 评估 完善 推广 整理 关注 展示 开展 学会 发现",
    "title": "教授 主任 经理 记者 工程师 研究生 校长 医生 代表 市长 研究员 大学生 院长 会长 专家",
    "people": "学生 居民 游客 农民 工人 专家 观众 教师 志愿者 大学生 研究生 市民 乘客 读者 运动员",
    "event": "会议 论坛 展览 比赛 活动 讲座 仪式 演出 座谈会 运动会 博览会 发布会",
    "manner": "积极 认真 继续 共同 全面 逐步 正在 已经 将 努力 及时 大力 进一步 首次",
    "quality": "重要 明显 顺利 稳定 丰富 成熟 先进 复杂 突出 合理 可靠 长远",
    "says": "说 表示 认为 指出 介绍 强调 建议 高兴地说",
}
PATTERNS = [
    "date ， person 在 place 参加 了 topic event 。",
    "body title person says ， topic matter 十分 quality 。",
    "place manner verb topic matter ， 已 有 number 名 people 参加 。",
    "body 和 body manner verb 新 的 topic matter 。",
    "来自 place 的 number 名 people manner verb 了 topic matter 。",
    "person 和 person says ， 要 manner verb matter ， verb topic matter 。",
    "date ， body 在 place 举行 event ， title person 出席 。",
    "今年 place 的 topic matter 增长 了 share ， 高于 place 。",
    "从 place 到 place ， people 都 在 verb topic matter 。",
    "topic matter 的 verb 对 people 很 quality 。",
    "据 person 介绍 ， 这 项 matter 由 body verb 。",
    "person manner verb topic matter ， 成果 quality 。",
    "place people manner verb topic matter 和 matter 。",
]
SURNAMES = "王李张刘陈杨黄赵周吴林高马何江方白金石田"
GIVEN_NAME_CHARACTERS = "明华文建国平海山云青春江东新成学生天安乐雨林中和高"
PLACE_PARTS = ("青白东南西北长平金安石云新海江高林", "河山江州湖阳川海安田原林", ["市", "县", "镇", "", ""])
BODY_KINDS = ["大学", "研究所", "公司", "协会", "中心", "学会", "学院"]


@dataclass(frozen=True)
class Word:
    text: str
    entity: str | None = None


Sentence = list[Word]


def generate(seed: int, sentences: int) -> list[Sentence]:
    grammar = _Grammar(seed)
    return [grammar.sentence() for _ in range(sentences)]


def plain(sentence: Sentence) -> str:
    return "".join(word.text for word in sentence)


def as_xml(sentences: list[Sentence]) -> str:
    def element(word: Word) -> str:
        if word.entity:
            return f'<w><NAMEX TYPE="{word.entity}">{word.text}</NAMEX></w>'
        return f"<w>{word.text}</w>"

    body = "".join(f"<SENTENCE>{''.join(map(element, sentence))}</SENTENCE>\n" for sentence in sentences)
    return f'<?xml version="1.0" encoding="utf-8"?>\n<!-- Generated text, not real news. -->\n<TEXT>\n{body}</TEXT>\n'


class _Grammar:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        # Every split has the same well-known names. The rest are new, which makes the tasks hard.
        shared_random = random.Random(0)
        self.known_people = [_person(shared_random) for _ in range(40)]
        self.known_places = [_place(shared_random) for _ in range(30)]

    def sentence(self) -> Sentence:
        words = []
        for slot in self.random.choice(PATTERNS).split():
            words += self.fill(slot)
        return words

    def fill(self, slot: str) -> list[Word]:
        rng = self.random
        match slot:
            case "person":
                name = self.common(self.known_people) if rng.random() < 0.4 else _person(rng)
                return [Word(name, "PER")]
            case "place":
                return [Word(self.place(), "LOC")]
            case "body":
                field = self.common(WORDS["topic"].split()) if rng.random() < 0.6 else ""
                return [Word(self.place()[:2] + field + self.common(BODY_KINDS), "ORG")]
            case "date":
                return [Word(f"{rng.randint(1, 12)}月"), Word(f"{rng.randint(1, 28)}日")]
            case "number":
                return [Word(str(rng.randint(12, 900)))]
            case "share":
                return [Word(f"{rng.randint(1, 30)}.{rng.randint(1, 9)}%")]
        if slot in WORDS:
            return [Word(self.common(WORDS[slot].split()))]
        return [Word(slot)]

    def place(self) -> str:
        return self.common(self.known_places) if self.random.random() < 0.6 else _place(self.random)

    def common(self, choices: list[str]) -> str:
        """Earlier choices are likelier, as in Zipf's law."""
        weights = [1 / rank for rank in range(1, len(choices) + 1)]
        return self.random.choices(choices, weights)[0]


def _person(rng: random.Random) -> str:
    return rng.choice(SURNAMES) + "".join(rng.choices(GIVEN_NAME_CHARACTERS, k=rng.choice([1, 2, 2])))


def _place(rng: random.Random) -> str:
    return "".join(rng.choice(part) for part in PLACE_PARTS)
