"""The demo's texts in English and in both Chinese scripts, written as any organizer's can be.

A title has one version for all readers, so its Chinese keeps to characters that the two scripts share.
"""

from typing import NamedTuple

from scoring.messages import paragraph


class Text(NamedTuple):
    english: str
    simplified: str
    traditional: str


def markdown(*parts: Text) -> str:
    english, simplified, traditional = (paragraph(*versions) for versions in zip(*parts, strict=True))
    return f"{english}\n\n::: zh-Hans\n{simplified}\n\n::: zh-Hant\n{traditional}\n"


def bullets(*items: Text) -> str:
    lists = ("\n".join(f"- {item}" for item in versions) for versions in zip(*items, strict=True))
    return markdown(Text(*lists))


RULES = (
    Text(
        "Runs must be **fully automatic**: no editing by hand.",
        "提交结果必须**全自动**生成，不得人工修改。",
        "提交結果必須**全自動**產生，不得人工修改。",
    ),
    Text(
        "The closed track allows only the corpus's training data.",
        "封闭赛道只允许使用该语料的训练数据。",
        "封閉賽道只允許使用該語料的訓練資料。",
    ),
)
OPEN_TRACK = Text(
    "The open track allows anything, if you name it with the run.",
    "开放赛道允许使用任何资源，但须在提交时注明。",
    "開放賽道允許使用任何資源，但須在提交時註明。",
)
GENERATED = Text(
    "The corpus is generated from a small grammar: it is not real news, and the generator gave its labels.",
    "语料由一套小型语法生成，并非真实新闻，标注也来自生成程序。",
    "語料由一套小型語法產生，並非真實新聞，標註也來自產生程式。",
)
FINISHED = Text(
    "Five small systems segment words and find names. The post round is open.",
    "五个小型系统进行分词和命名实体识别。赛后仍可提交。",
    "五個小型系統進行斷詞和命名實體辨識。賽後仍可提交。",
)
RUNNING = Text(
    "Enter a corpus, download a sample run and upload it: it is scored at once, and an evaluation run joins the "
    "live table.",
    "报名一个语料，下载示例结果再上传，即可立即得到评分；正式评测的结果会进入实时成绩表。",
    "報名一個語料，下載範例結果再上傳，即可立即得到評分；正式評測的結果會進入即時成績表。",
)
MULTILINGUAL = Text(
    "Five small systems judge reviews in three languages, and a board ranks them across all three. In guessing "
    "ratings, the lowest error wins. The languages are invented: a generator wrote the reviews and their labels.",
    "五个小型系统判断三种语言的评论，总榜按三种语言综合排名。预测评分时，误差最小者获胜。这些语言是虚构的，评论及其标注都来自生成程序。",
    "五個小型系統判斷三種語言的評論，總榜按三種語言綜合排名。預測評分時，誤差最小者獲勝。這些語言是虛構的，評論及其標註都來自產生程式。",
)
EXTRA_TEXT = "Also trained on 1,000 more generated sentences. 另使用了 1,000 句生成的文本。"
# What each team's name means.
TEAMS = {
    "Wide perceptron": Text(
        "A perceptron that sees two characters on each side.",
        "感知机，左右各看两个字。",
        "感知器，左右各看兩個字。",
    ),
    "Narrow perceptron": Text(
        "A perceptron that sees one character on each side.",
        "感知机，左右各看一个字。",
        "感知器，左右各看一個字。",
    ),
    "Hasty perceptron": Text(
        "The narrow perceptron after a single pass of training.",
        "感知机，左右各看一个字，只训练一遍。",
        "感知器，左右各看一個字，只訓練一遍。",
    ),
    "隐马尔可夫 (HMM)": Text(
        "A hidden Markov model of characters.", "基于字的隐马尔可夫模型。", "以字為單位的隱馬可夫模型。"
    ),
    "Commonest tag": Text(
        "Gives each character its commonest tag.",
        "给每个字标上它最常见的标记。",
        "給每個字標上它最常見的標記。",
    ),
    "Ridge on stems": Text(
        "Ridge regression on each word's first four letters.",
        "岭回归，以每个词的前四个字母为特征。",
        "嶺迴歸，以每個詞的前四個字母為特徵。",
    ),
    "Ridge on words": Text(
        "Ridge regression on whole words.", "岭回归，以完整的词为特征。", "嶺迴歸，以完整的詞為特徵。"
    ),
    "词典 (Lexicon)": Text(
        "Adds up what each stem was worth in training.",
        "把各词干在训练数据中的分值相加。",
        "把各詞幹在訓練資料中的分值相加。",
    ),
    "Nearest neighbours": Text(
        "Takes the mean rating of the most similar reviews.",
        "取最相似的几条评论的平均评分。",
        "取最相似的幾則評論的平均評分。",
    ),
    "Latin letters only": Text(
        "A lexicon that reads only Latin letters, so it skips Zorvan.",
        "只识别拉丁字母的词典，因此没有参加 Zorvan。",
        "只辨識拉丁字母的詞典，因此沒有參加 Zorvan。",
    ),
}
