"""Questions in a manifest, and answers in an archive."""

import json

import pytest

from scoring import Refusal
from submissions.domain.background.jobs import Progress
from submissions.exchange import importing, zips
from submissions.exchange.exports import Kind
from submissions.models import Answer, Bakeoff, Question
from submissions.publishing import export_files
from tests.bakeoffs import run_text
from tests.site.exchange.steps import refused
from tests.site.forms import upload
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


@pytest.fixture
def archive(bakeoff, organizer, ann):
    """Its files, under another slug."""
    ask(bakeoff, "signed", kind="file", required=True)
    ask(bakeoff, "code", "entry", kind="link", visibility="with_results")
    ask(bakeoff, "model", "run", kind="choice", choices=["CRF", "Tree"])
    ann.do(REGISTRATION, "save", **answers(signed=upload("a.pdf", "Signed.")))
    ann.do(ann.page + "answers/", "save", **answers(code="https://example.org/code"))
    ann.upload(run_text(), **answers(model="CRF"))
    edit(organizer, "model", visibility="as_column", choices="A CRF\nTree")
    files = dict(export_files.files(Kind.ARCHIVE, bakeoff, "http://testserver", Progress()))
    return files | {"bakeoff.toml": files["bakeoff.toml"].replace(b'"spring"', b'"copy"')}


def restore(files, folder):
    (folder / "archive.zip").write_bytes(zips.write(files.items()))
    return importing.load(folder / "archive.zip")[0]


def test_an_archive_restores_questions_and_answers_as_they_were(archive, bakeoff, tmp_path):
    def held_by(bakeoff):
        fields = [
            "question__key",
            "question__choices",
            "question__visibility",
            "value",
            "may_be_shown",
            "given_at",
        ]
        places = ["team__name", "entry__track", "run__label", "file__sha256"]
        return list(Answer.objects.filter(team__bakeoff=bakeoff).values_list(*fields, *places))

    assert held_by(restore(archive, tmp_path)) == held_by(bakeoff)
    assert len(held_by(bakeoff)) == 3


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"https://example.org/code", b"javascript:alert(1)", "answer 2: Give a link"),
        (b'"question": "signed"', b'"question": "model"', "answer 1: The archive lacks"),
    ],
)
def test_an_archive_with_a_faulty_answer_is_refused(archive, tmp_path, old, new, cause):
    with pytest.raises(Refusal, match=cause):
        restore(archive | {"archive.json": archive["archive.json"].replace(old, new)}, tmp_path)
    assert Bakeoff.objects.count() == 1
