"""Words parted by a sign, and spans under other keys."""

import json

import pytest

from scoring import Scorer, make_task
from scoring.tasks.base import TestSet
from tests.library.helpers import file, refusal, score, scorer

WORDS = "我们 喜欢 春天 。\n青河 银行 今天 开业 。\n"


@pytest.mark.parametrize("sign", ["|", "/", "/ ", "| |"])
def test_a_sign_between_words_is_no_part_of_the_input(sign):
    signed = WORDS.replace(" ", sign)
    assert scorer("ws", signed).input == WORDS.replace(" ", "")
    assert (
        make_task("ws").reading(TestSet([file(signed).decode()])).layout == "Words with a sign between them"
    )
    assert score("ws", WORDS, signed).metrics["f1"] == score("ws", signed, WORDS).metrics["f1"] == 1


def test_a_fenced_run_that_was_admitted_earlier_is_still_scored():
    truth = WORDS * 500
    fenced = f"```\n{truth}```\n"
    assert "Markdown" in refusal("ws", truth, fenced).cause
    assert (
        Scorer(make_task("ws"), file(truth), checks_answers=False).score([file(fenced)])[0].metrics["f1"]
        > 0.99
    )


def test_a_sign_that_is_a_word_stays_one():
    assert scorer("ws", WORDS.replace(" ", " | ")).input == WORDS.replace(" ", "|")


@pytest.mark.parametrize(
    "span", [{"span": [0, 2], "type": "LOC"}, {"start_offset": 0, "end_offset": 2, "label": "LOC"}]
)
def test_spans_under_other_usual_keys(span):
    truth = json.dumps([{"text": "青河开花", "entities": [span]}], indent=1)
    assert score("ner", truth, "青 B-LOC\n河 I-LOC\n开 O\n花 O\n").metrics["f1"] == 1


def test_segments_that_lie_within_records_are_named():
    truth = json.dumps([{"id": 1, "title": "t", "turns": [{"en": "Hello.", "ja": "こんにちは。"}]}] * 2)
    assert "“turns” holds records of its own" in refusal("mt", truth, truth).cause


def test_objects_that_follow_each_other_over_several_lines_are_named():
    truth = (json.dumps({"text": "青河", "spans": []}, indent=1) + "\n") * 2
    refused = refusal("ner", truth, truth)
    assert (refused.line, refused.cause[:19]) == (5, "Another JSON object")


@pytest.mark.parametrize(
    "table",
    [
        "id,text,label\n1,我们 喜欢 春天,pos\n",
        "".join(f"s{number}\t我们 喜欢 春天 。\n" for number in range(6)),
    ],
)
def test_a_table_is_not_taken_for_words(table):
    assert "is a table" in refusal("ws", table, table).cause
    assert score("ws", table, table, separator="none").metrics["f1"] == 1


def test_printed_lists_are_not_taken_for_translations():
    assert "as Python prints" in refusal("mt", "A cat.\nA dog.\n", "['A cat.']\n['A dog.']\n").cause


def test_token_lists_as_pandas_writes_a_table():
    columns = {
        "id": {"0": 7, "1": 8},
        "tokens": {"0": ["Ann"], "1": ["ran"]},
        "ner_tags": {"0": ["B-PER"], "1": ["O"]},
    }
    for kept in (columns, {name: columns[name] for name in ("tokens", "ner_tags")}):
        assert score("ner", json.dumps(kept), "Ann B-PER\n\nran O\n").metrics["f1"] == 1
