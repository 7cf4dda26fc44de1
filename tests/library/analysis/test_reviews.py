import json
import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import File, make_task
from scoring.analysis import Analyst, frequent_mistakes
from tests.library.helpers import columns, file


def analyse(task, truth, run, **files):
    analyst = Analyst(make_task(task), file(truth), **{role: file(text) for role, text in files.items()})
    review = analyst.review(file(run))
    [result] = analyst.score([file(run)])
    return analyst, review, analyst.breakdown(review, result.tally), result


def kinds(breakdown):
    return {kind: number for kind, _, number in breakdown.kinds if number}


def groups(breakdown, title):
    [section] = [section for section in breakdown.sections if section.title.startswith(title)]
    return {group.name: (group.size, round(group.value, 3)) for group in section.groups}


def shown(review, row):
    def spell(piece):
        text = f"{piece.text}/{piece.tag}" if piece.tag else piece.text
        return f"[{text}]" if piece.differs else text

    return {line.label: "".join(map(spell, line.pieces)) for line in review.show(row)}


def test_words_are_split_merged_or_crossed():
    truth, run = "北京 大学 。\n研究 生命 起源\n天安门 好\n", "北京大学 。\n研究生 命 起源\n天安 门 好\n"
    _, review, breakdown, _ = analyse("ws", truth, run, training="北京 起源 好")
    assert kinds(breakdown) == {"merged": 2, "crossed": 2, "split": 1}
    assert shown(review, 1) == {"Truth": "[研究] [生命] 起源", "Run": "[研究生] [命] 起源"}
    assert groups(breakdown, "Word length") == {"1": (2, 0.667), "2": (5, 0.286), "3": (1, 0)}
    assert groups(breakdown, "Vocabulary") == {"In vocabulary": (3, 0.667), "Out of vocabulary": (5, 0.2)}


def test_a_word_with_a_changed_character_is_altered():
    truth = "甲乙 丙 丁\n" * 300
    _, review, breakdown, _ = analyse("ws", truth, truth.replace("丙", "两", 1))
    assert (kinds(breakdown), len(review.mistakes)) == ({"altered": 1}, 1)


@given(st.lists(st.tuples(st.sampled_from(["", " ", "\n"]), st.sampled_from(["", " ", "\n"])), max_size=30))
def test_the_kinds_account_for_every_word_that_is_missed(gaps):
    truth, run = ("甲 " + "".join("字" + gap[side] for gap in gaps) + "乙" for side in (0, 1))
    _, review, breakdown, result = analyse("ws", truth, run)
    true, _, right = result.tally.sum(axis=0)[:3]
    assert sum(kinds(breakdown).values()) == true - right
    for row, line in enumerate(filter(str.strip, truth.split("\n"))):
        bare = {re.sub(r"[ \[\]]", "", text) for text in shown(review, row).values()}
        assert bare == {line.replace(" ", "")}


def tagged(text):
    """One sentence as tag columns, from words written as "word:TAG". A bare word has the tag O."""
    pairs = [word.replace(":", "/") if ":" in word else f"{word}/O" for word in text.split()]
    return columns(" ".join(pairs))


def test_entities_have_a_wrong_boundary_or_type_or_are_missed_or_spurious():
    truth = tagged("New:B-LOC York:I-LOC and Ann:B-PER met Bo:B-PER in Rome:B-LOC")
    run = tagged("New York:B-LOC and Ann:B-loc met:B-ORG Bo in Rome:B-LOC")
    _, review, breakdown, _ = analyse("ner", truth, run, training=tagged("Rome:B-ORG York:B-LOC"))
    assert kinds(breakdown) == {"wrong boundary": 1, "wrong type": 1, "missed": 1, "spurious": 1}
    assert breakdown.confusions == [("PER", "LOC", 1)]
    assert shown(review, 0) == {
        "Truth": "[New York/LOC] and [Ann/PER] met [Bo/PER] in Rome/LOC",
        "Run": "New [York/LOC] and [Ann/LOC] [met/ORG] Bo in Rome/LOC",
    }
    assert groups(breakdown, "Entity type") == {"LOC": (2, 0.4), "PER": (2, 0)}
    assert groups(breakdown, "Entity length") == {"1": (3, 0.286), "2": (1, 0)}
    assert groups(breakdown, "Novelty") == {"Seen in training": (1, 0.667), "Unseen": (3, 0)}


@pytest.mark.parametrize(("truth", "run"), [("a b", "a b"), ("a b", "a:B-X b"), ("a:B-X b", "a b")])
def test_a_side_without_entities(truth, run):
    _, _, breakdown, _ = analyse("ner", tagged(truth), tagged(run), training=tagged("c"))
    assert sum(kinds(breakdown).values()) == (truth != run)


def test_the_joint_task_has_both_reviews():
    _, review, breakdown, _ = analyse("joint", tagged("北京:B-LOC 很 好"), tagged("北京:B-PER 很好"))
    assert kinds(breakdown) == {"merged": 2, "wrong type": 1}
    assert shown(review, 0)["Run, names"] == "[北京/PER]很好"


def test_confusions_name_only_the_truths_own_classes():
    truth = "id,text,label\n1,good film,pos\n2,bad,neg\n3,so so,neg\n4,fine,pos\n"
    _, review, breakdown, _ = analyse("label", truth, "id,label\n1,POS\n2,pos\n3,item-3\n4,pos\n")
    assert breakdown.confusions == [("neg", "pos", 1)]
    assert groups(breakdown, "Class") == {"neg": (2, 0), "pos": (2, 0.8)}
    assert shown(review, 1) == {"Item": "2: bad", "Truth": "[neg]", "Run": "[pos]"}


def test_tags_by_vocabulary():
    truth, run = tagged("can:AUX fish:VERB swim:VERB"), tagged("can:AUX fish:AUX swim:VERB")
    _, review, breakdown, _ = analyse("pos", truth, run, training=tagged("can:AUX fish:NOUN fish:VERB"))
    assert groups(breakdown, "Vocabulary") == {
        "One tag in training": (1, 1),
        "Several tags": (1, 0),
        "Unknown": (1, 1),
    }
    assert shown(review, 0) == {"Truth": "can [fish/VERB] swim", "Run": "can [fish/AUX] swim"}


def test_answers_stand_beside_their_references():
    answers = {"q1": ["the red fox"], "q2": ["dog"], "q3": [], "q4": ["hen"], "q5": ["cat"]}
    questions = [
        {"id": id, "question": "Who?", "answers": [{"text": text} for text in texts]}
        for id, texts in answers.items()
    ]
    truth = json.dumps({"data": [{"title": "T", "paragraphs": [{"context": "C", "qas": questions}]}]})
    _, review, breakdown, _ = analyse(
        "qa", truth, json.dumps({"q1": "A fox", "q2": "cow", "q3": "owl", "q5": "Cat."})
    )
    assert kinds(breakdown) == {"partly right": 1, "wrong": 1, "spurious": 1, "unanswered": 1}
    assert shown(review, 0) == {"Question": "Who?", "Answer": "[the red] fox", "Run": "[A] fox"}


@pytest.mark.parametrize("task", ["mt", "sum"])
def test_output_stands_beside_its_reference(task):
    _, review, _, _ = analyse(
        task, "The dog barks loudly.\n我喜欢春天\n", "The dog is barking loudly.\n我喜欢秋天\n"
    )
    assert shown(review, 0) == {"Reference": "The dog [barks] loudly.", "Run": "The dog [is barking] loudly."}
    assert shown(review, 1) == {"Reference": "我喜欢[春]天", "Run": "我喜欢[秋]天"}


def test_the_worst_sentences_and_the_most_frequent_errors():
    truth = "甲乙 丙\n" * 2 + "甲乙 甲乙 甲乙 丙\n" + "丁 戊 己\n"
    run = "甲乙 丙\n甲 乙 丙\n甲 乙 甲 乙 甲 乙 丙\n丁戊 己\n"
    analyst, review, _, result = analyse("ws", truth, run)
    assert analyst.worst_rows(review, result.tally)[0] == 2
    assert sorted(analyst.worst_rows(review, result.tally)) == [1, 2, 3]
    assert analyst.worst_rows(review, result.tally, "merged") == [3]
    assert frequent_mistakes(review, 5) == [("split", "甲乙", "甲 乙", 4)]


def test_a_length_group_scores_as_its_sentences_alone_would():
    short, long = "甲乙 丙\n", "甲乙 甲乙 丙 丁\n"
    run = "甲 乙 丙\n" * 10 + short * 20 + long * 30
    _, _, breakdown, _ = analyse("ws", short * 30 + long * 30, run)
    alone = analyse("ws", short * 30, run.partition(long)[0])[3]
    first, second = breakdown.sections[0].groups
    assert (first.name, first.size, first.value, second.value) == ("3", 30, alone.metrics["f1"], 1)
    assert first.interval == pytest.approx(alone.intervals["f1"], abs=0.02)


@pytest.mark.parametrize("folder", ["sighan", "wnut17", "wmt22", "mixed"])
def test_on_real_runs_the_groups_agree_with_the_tables_own_figures(data, folder):
    manifest = tomllib.loads((data / folder / "bakeoff.toml").read_text())
    for corpus in manifest["corpus"]:
        names = corpus["truth"] if isinstance(corpus["truth"], list) else [corpus["truth"]]
        analyst = Analyst(
            make_task(corpus["task"], corpus.get("language", ""), corpus.get("options")),
            [File.read(data / folder / name) for name in names],
            encoding=corpus.get("encoding"),
            **{
                role: File.read(data / folder / corpus[role])
                for role in ("training", "input")
                if role in corpus
            },
        )
        place = (corpus["task"], corpus["slug"])
        listed = [run for run in manifest["run"] if (run["task"], run["corpus"]) == place]
        run = File.read(data / folder / listed[-1]["file"])
        review = analyst.review(run)
        [result] = analyst.score([run])
        breakdown = analyst.breakdown(review, result.tally)
        every_group = [group for section in breakdown.sections for group in section.groups]
        values = {group.name: group.value for group in every_group}
        same = {"Out of vocabulary": "oov_recall", "In vocabulary": "iv_recall", "Unknown": "oov_accuracy"}
        for name, value in values.items():
            key = same.get(name, f"f1_{name}")
            if key in result.metrics:
                assert value == pytest.approx(result.metrics[key])
        assert sum(group.size for group in breakdown.sections[0].groups) == len(result.tally)
        for group in every_group:
            if group.interval:
                low, high = group.interval
                assert low <= group.value <= high
        if "recall" in result.metrics:
            true, _, right = result.tally.sum(axis=0)[:3]
            assert sum(number for kind, _, number in breakdown.kinds if kind != "spurious") == true - right
        assert review.show(analyst.worst_rows(review, result.tally)[0])
