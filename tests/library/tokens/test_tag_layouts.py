import json

import pytest

from scoring import Checker, make_task
from scoring.formats.text import Text
from scoring.refusal import Unsettled
from scoring.tasks.base import TestSet
from tests.library.helpers import bakeoff, file, refusal, score, scorer
from tests.library.tokens.corpus import (
    CHUNKS,
    INPUT,
    NAMES,
    PARTS,
    PLAIN,
    TAGGED,
    WORDS,
    layouts,
    lines,
    records,
    spans,
)

BOTH_TASKS = pytest.mark.parametrize(
    ("task", "tags", "plain"), [("ner", NAMES, PLAIN), ("pos", PARTS, TAGGED)], ids=["ner", "pos"]
)
TWO_TAGS = lines("{word}\t{tag}\t{other}")
CONLL_2003 = lines("{word} {part} {chunk} {tag}", header="-DOCSTART- -X- -X- O\n\n")
TREEBANK = lines("{number}\t{word}\t_\tX\t{tag}\t_\t0\t_\t_\t_", PARTS)


def figure(task, truth, run, **settings):
    return score(task, truth, run, **settings).metrics[make_task(task).ranking]


def reading(task, truth, **options):
    made = make_task(task, "", options)
    return made.reading(TestSet([Text("truth", truth)], roles=made.roles))


@BOTH_TASKS
@pytest.mark.parametrize("layout", layouts(NAMES))
def test_each_layout_serves_as_truth_training_data_input_and_run(task, tags, plain, layout):
    text = layouts(tags)[layout]
    assert scorer(task, text).input == INPUT
    assert figure(task, text, plain) == figure(task, plain, text) == 1
    checker = scorer(task, plain).checker
    assert checker.baseline(file(text)) == checker.baseline(file(plain))
    many = (
        2 if layout in ("numbered without blank lines", "spaced comments", "keyword comments") else 1
    )  # Spaces need 20 rows.
    assert Checker(make_task(task), file(text * many)).check(file(plain * many)) == []
    shown = reading(task, text)
    by_role = {role: place for place, field in enumerate(shown.fields) for role in field.roles}
    assert [shown.rows[0][by_role[role]] for role in ("text", "answer")] == [WORDS[0][0], tags[0][0]]
    assert len(shown.rows) == 8


def test_two_columns_of_tags_are_refused_until_one_is_named(tmp_path):
    refused = refusal("ner", TWO_TAGS, PLAIN)
    assert isinstance(refused, Unsettled)
    assert (refused.option, refused.choices) == ("answer", ["2", "3"])
    assert [field.roles for field in reading("ner", TWO_TAGS).fields] == [["text", "release"], [], []]
    for run in (TWO_TAGS, PLAIN, CONLL_2003, layouts(NAMES)["numbered"], layouts(NAMES)["lists"]):
        assert figure("ner", TWO_TAGS, run, answer=2, training=run) == 1

    (tmp_path / "truth").write_text(TWO_TAGS)
    for target in ("ner", "spans", "input --task ner"):
        assert "option answer" in bakeoff("convert", tmp_path / "truth", "--to", *target.split()).stderr
    assert bakeoff("convert", tmp_path / "truth", "--to", "ner", "--option", "answer=2").stdout == PLAIN


def test_a_run_with_two_columns_of_tags_is_read_from_the_last_and_told_so():
    result = score("ner", PLAIN, lines("{word}\t{other}\t{tag}"))
    assert (result.metrics["f1"], result.notices) == (1, ["The tags were read from column 3."])


def test_the_conll_tasks_need_no_option_where_the_column_is_certain():
    assert figure("ner", CONLL_2003, PLAIN) == 1
    assert figure("ner", lines("{word} {part} {chunk}"), lines("{word} {tag}", CHUNKS)) == 1
    assert refusal("pos", CONLL_2003, TAGGED).choices == ["2", "3", "4"]
    assert figure("pos", CONLL_2003, TAGGED, answer=2) == 1


@pytest.mark.parametrize("answer", ["XPOS", "xpos", 5])
def test_options_choose_a_column_of_conllu(answer):
    for run in (TREEBANK, TAGGED, layouts(PARTS)["CoNLL-U"]):
        assert figure("pos", TREEBANK, run, answer=answer) == 1


def test_options_choose_fields_and_separators():
    assert figure("ner", records(a=NAMES, b=WORDS, c=NAMES), PLAIN, text="b", answer="C") == 1
    assert (
        figure("ner", spans().replace("spans", "gold").replace("text", "s"), PLAIN, text="s", answer="gold")
        == 1
    )
    assert figure("ner", lines("{word}||{tag}"), PLAIN, separator="||", training=PLAIN) == 1
    assert figure("ner", lines("{word}\t{tag}", header="Wort\tKlasse\n"), PLAIN, answer="Klasse") == 1
    assert figure("ner", lines("{tag}\t{word}"), PLAIN, text=2, answer=1, training=PLAIN) == 1


@pytest.mark.parametrize("options", [{"text": 1, "answer": 3}, {"separator": "none"}])
def test_options_give_the_first_and_last_columns(options):
    truth = lines("{number}\t{word}\t{tag}")
    assert scorer("ner", truth, **options).input.split()[:3] == ["1", "2", "3"]
    assert (
        figure("ner", truth, truth, **options)
        == figure("ner", truth, lines("{number} {tag}"), **options)
        == 1
    )


@pytest.mark.parametrize(
    ("truth", "cause"),
    [
        (lines("{tag}\t{word}"), "swapped"),
        (records(tokens=WORDS, ner_tags=[[0] * 7, [1] * 5]), "int2str"),
        (records(tokens=WORDS, ner_tags=[NAMES[0], NAMES[1][1:]]), "one entry for each token"),
        (PLAIN * 2 + TWO_TAGS, "more columns"),
        (layouts(NAMES)["numbered"] + lines("{word}\t_\t{tag}"), "numbers some tokens"),
        ("tokens\ttags\n" + "Mira left\tB-PER O\n" * 3, "whole sentence"),
        (TREEBANK, "No column"),
        (records(text=["a", "b"], tags=NAMES), "both tokens and tags"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_doubtful_truth_is_refused_by_every_command(truth, cause, tmp_path):
    path = tmp_path / "truth"
    path.write_text(truth)
    commands = (f"score ner --truth {path}", "stats ner", "convert --to ner", "convert --to input --task ner")
    for command in commands:
        assert cause in bakeoff(*command.split(), path).stderr


def test_a_type_may_hold_a_space():
    truth = PLAIN.replace("LOC", "creative work")
    assert scorer("ner", truth).answer_set == ["ORG", "PER", "creative work"]
    assert figure("ner", truth, lines("{tag}").replace("LOC", "creative work")) == 1
    assert figure("ner", truth, PLAIN, map={"creative work": "LOC"}) == 1


@BOTH_TASKS
def test_a_run_of_tags_alone(task, tags, plain):
    runs = [
        lines("{tag}", tags),
        lines("{tag}", tags, below="", header="label\n"),
        lines("{tag}", tags, above="# id {sentence}\n"),
        "".join(" ".join(sentence) + "\n" for sentence in tags),
        records(id=[0, 1], predictions=tags),
        json.dumps(tags),
    ]
    assert [figure(task, plain, run) for run in runs] == [1] * len(runs)
    assert "Tags: 11; tokens: 12" in refusal(task, plain, "\n".join([*tags[0], *tags[1][1:]])).cause
    slipped = refusal(task, plain, "\n".join([*tags[0][1:], "", *tags[1], tags[0][0]]))
    assert (slipped.line, "not as long" in slipped.cause) == (1, True)
    assert "the input itself" in refusal(task, plain, INPUT).cause


def test_columns_and_spans_meet_over_the_same_text():
    assert figure("ner", spans(), PLAIN) == figure("ner", PLAIN, spans()) == 1
    assert figure("ner", spans(), PLAIN, map={"PER": "LOC", "LOC": "PER"}) == 1
    assert refusal("ner", spans(), PLAIN.replace("Tolsk", "Varn")).line == 4
    cut = score("ner", PLAIN, spans((0, 10, "PER"), (20, 24, "LOC")))
    assert (cut.metrics["precision"], len(cut.notices)) == (0.5, 1)


@pytest.mark.parametrize(
    ("task", "truth"), [("ner", spans()), ("ner", PLAIN), ("joint", PLAIN)], ids=range(3)
)
def test_spans_that_end_early_are_noticed_without_the_truth(task, truth):
    checker = scorer(task, truth).checker
    assert "one character before" in checker.check(file(spans((0, 9, "PER"), (19, 23, "LOC"))))[-1]
    assert checker.check(file(spans())) == []


@pytest.mark.parametrize(("task", "truth"), [("ner", PLAIN), ("joint", PLAIN), ("pos", TAGGED)], ids=range(3))
def test_runs_are_checked_against_the_set_of_answers(task, truth):
    prepared = scorer(task, truth, training="a\tB-NEW\nb\tO\n")
    assert any(name.endswith("NEW") for name in prepared.answer_set)
    assert not any(
        "not among" in notice for notice in prepared.checker.check(file(prepared.checker.sample()))
    )
    other_tags = [[f"B-X{number}" for number in range(len(sentence))] for sentence in WORDS]
    assert "Use these" in refusal(task, truth, lines("{word}\t{tag}", other_tags)).cause


def test_the_set_of_types_is_that_after_the_map():
    assert scorer("ner", PLAIN, map={"ORG": "LOC", "PER": "O"}).answer_set == ["LOC"]
