"""Questions in a manifest, and answers in an archive."""

import json

import pytest

from submissions.models import Question
from tests.site.exchange.steps import refused
from tests.site.questions.steps import QUESTIONS, REGISTRATION, answers, ask, edit


def section(key, **more):
    keys = {"key": key, "text": "Why?", "asked": "registration"} | more
    return "[[question]]\n" + "".join(f"{name} = {json.dumps(value)}\n" for name, value in keys.items())


def order():
    return list(Question.objects.values_list("key", flat=True))


def test_a_load_adds_changes_and_orders_questions_and_removes_none(load):
    bakeoff = load(more=section("a", required=True) + section("c")).bakeoff
    ask(bakeoff, "mine")
    load(more=section("c") + section("b", kind="choice", choices=["X", "Y"]) + section("a", text="How?"))
    assert order() == ["c", "b", "mine", "a"]
    assert bakeoff.questions.values_list("text", "required").get(key="a") == ("How?", True)
    load()
    assert len(order()) == 4


def test_a_load_does_not_undo_what_was_done_on_the_site(load, organizer, ann):
    manifest = section("a", visibility="with_results") + section("b")
    load(more=manifest)
    edit(organizer, "a", visibility="private")
    assert "question a: visibility" in refused(load, more=manifest)
    organizer.do(QUESTIONS, "move_up", "b")
    assert "order of the questions a and b" in refused(load, more=section("a") + section("b"))
    ann.do(REGISTRATION, "save", **answers(b="So."))
    assert "The question has answers" in refused(load, more=section("b", kind="file"))
    organizer.do(QUESTIONS + "b/", "delete")
    assert "question b" in refused(load, more=section("b"))


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        (section("a") + section("a"), "The question a is listed twice"),
        (section("a", kind="number"), "question 1 kind"),
        (section("a", kind="choice"), "question a: A choice needs"),
    ],
    ids=["twice", "kind", "choices"],
)
def test_a_faulty_question_is_refused(load, manifest, cause):
    assert cause in refused(load, more=manifest)
