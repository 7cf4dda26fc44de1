"""Answers about a team and its entries: giving them, changing them, and deleting their author."""

import base64
import json

import pytest

from submissions.domain.teams import members
from submissions.models import AnswerFile, Bakeoff
from tests.site.accounts.steps import PERSONAL_DATA, confirmed, delete
from tests.site.api.script import API, Script
from tests.site.browser import parse, statuses, texts
from tests.site.forms import upload
from tests.site.questions.steps import ANSWERS, HOME, REGISTRATION, TEAM, answers, ask, file_address, stored

BOTH_TRACKS = ["ws/news/closed", "ws/news/open"]


def test_a_refused_registration_keeps_its_answers_and_its_file(bakeoff, stranger):
    ask(bakeoff, "signed", kind="file", required=True)
    ask(bakeoff, "student", kind="yes_no", required=True)
    ask(bakeoff, "plan", "entry", required=True)
    form = {"name": "Elm", "entries": BOTH_TRACKS, "csrfmiddlewaretoken": "x" * 64} | answers(plan="A CRF")
    refused = stranger.do(TEAM, "enter", **form, **answers(signed=upload("a.pdf", "Signed.")))
    assert texts(refused, "#refusal p") == ["Student? : The organizers need an answer to this."]
    assert texts(refused, "[name=answer-plan]") == ["A CRF"]
    assert not bakeoff.teams.exists()

    held = {"held-answer-signed": parse(refused.text).select_one("[name=held-answer-signed]")["value"]}
    stranger.do(TEAM, "enter", **form | held, **answers(student="no"))
    assert stored(entry=None) == {"signed": "a.pdf", "student": "no"}
    assert stored(entry__track="closed") == stored(entry__track="open") == {"plan": "A CRF"}
    assert stranger.get(file_address("signed")).getvalue() == b"Signed."


def test_an_entrys_questions_apply_only_with_an_entry(bakeoff, stranger):
    ask(bakeoff, "plan", "entry", required=True)
    assert "Tick the corpora" in stranger.do(TEAM, "enter", name="Elm", **answers(plan="A CRF")).text
    assert "Your team is registered" in stranger.do(TEAM, "enter", name="Elm").text
    assert "need an answer" in stranger.do(TEAM, "enter", entries=BOTH_TRACKS).text
    assert not bakeoff.teams.get().entries.exists()


@pytest.mark.parametrize(
    ("kind", "given", "cause"),
    [
        ("link", "javascript:alert(1)", "starts with https://"),
        ("link", "ftp://example.org/a", "starts with https://"),
        ("yes_no", "maybe", "one of: yes | no"),
        ("text", "x" * 2001, "at most 2000"),
        ("text", "a\0b", "no text"),
        ("text", b"a", "takes no file"),
        ("file", "a.pdf", "takes a file"),
        ("file", b"", "is empty"),
        ("file", 10 * 2**20 + 1, "limit of 10 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_answer_that_does_not_fit_is_refused(bakeoff, ann, kind, given, cause):
    ask(bakeoff, "it", kind=kind)
    value = given if isinstance(given, str) else upload("a.pdf", bytes(given))
    refusal = Script(ann).client.post(API + "team/answers", answers(it=value))
    assert cause in refusal.json()["error"]["message"]
    assert stored() == {}


def test_a_team_is_told_of_a_later_question_and_can_answer_for_all_its_entries(bakeoff, ann):
    ann.enter("open")
    ask(bakeoff, "plan", "entry", required=True)
    ask(bakeoff, "motto")
    assert texts(ann.get(TEAM), "#unanswered li") == texts(ann.get(ann.page), "#unanswered li") == ["Plan?"]
    assert texts(ann.get(ANSWERS), ".card .warning") == ["“Plan?” needs an answer."] * 2
    ann.do(ann.page + "answers/", "save", fill="on", **answers(plan="A CRF"))
    assert stored(entry__track="open") == {"plan": "A CRF"}
    assert texts(ann.get(TEAM), "#unanswered") == []
    assert "need an answer" in ann.do(ann.page + "answers/", "save", **answers(plan="")).text


def test_a_file_is_kept_replaced_and_taken_back(bakeoff, organizer, ann, bo, client):
    ask(bakeoff, "signed", kind="file")
    ann.do(REGISTRATION, "save", **answers(signed=upload("a.html", "First.")))
    ann.do(REGISTRATION, "save", **{"keep-signed": "on"})
    assert statuses(file_address("signed"), ann, organizer, bo, client) == [200, 200, 404, 404]
    headers = ann.get(file_address("signed")).headers
    assert headers["Content-Disposition"] == 'attachment; filename="a.html"'
    assert headers["Content-Type"] == "application/octet-stream"
    ann.do(REGISTRATION, "save", **{"keep-signed": "on"}, **answers(signed=upload("a.html", "Second.")))
    assert AnswerFile.objects.get().read().data == b"Second."
    ann.do(REGISTRATION, "save")
    assert not AnswerFile.objects.exists()
    assert ann.team.log.first().text == "Took back its answer to “Signed?” for Team ann."


def test_approval_by_hand_shows_the_answers(bakeoff, organizer, stranger):
    Bakeoff.objects.update(approve_by_hand=True)
    ask(bakeoff, "signed", kind="file")
    ask(bakeoff, "plan", "entry")
    given = answers(signed=upload("a.pdf", "Signed."), plan="<b>A CRF</b>")
    stranger.do(TEAM, "enter", name="Elm", entries="ws/news/open", **given)
    assert texts(organizer.get(HOME + "organize/teams/"), ".answers dd") == ["a.pdf", "<b>A CRF</b>"]
    team_page = organizer.get(HOME + "organize/teams/1/")
    assert texts(team_page, ".answers dd") == ["a.pdf private", "<b>A CRF</b> private"]
    assert file_address("signed") in team_page.text


def test_a_program_registers_with_answers(bakeoff, organizer, stranger):
    ask(bakeoff, "signed", kind="file", required=True)
    ask(bakeoff, "student", kind="yes_no")
    script = Script(stranger)
    assert [question["key"] for question in script("get", "questions").json()["items"]] == [
        "signed",
        "student",
    ]
    assert script("post", "team", name="Elm").json()["error"]["message"] == (
        "A required answer is missing: signed. The organizers ask:\n"
        "signed = FILE: Signed?\nstudent = yes | no (optional): Student?"
    )
    signed = {"file_name": "a.pdf", "base64": base64.b64encode(b"Signed.").decode()}
    assert script("post", "team", name="Elm", answers={"signed": signed, "student": True}).status_code == 201
    file, student = Script(organizer)("get", "organize/answers").json()["items"]
    assert (student["value"], student["team"], student["is_public"]) == ("yes", 1, False)
    assert script("get", f"answers/{file['file']}/file").getvalue() == b"Signed."
    ask(bakeoff, "later", required=True)
    missing = script("get", "team/answers/missing").json()["items"]
    assert missing == [{"entry": None, "run": None, "questions": ["later"]}]


def test_a_person_gets_their_answers_and_deletion_takes_the_private_ones_and_all_files(
    bakeoff, ann, stranger
):
    ask(bakeoff, "phone", required=True)
    ask(bakeoff, "poster", kind="file", visibility="with_results")
    ask(bakeoff, "contact", visibility="with_results")
    ask(bakeoff, "plan", "entry")
    members.join(ann.team, stranger.user)
    stranger.do(ann.page + "answers/", "save", **answers(plan="Not Ann's"))
    given = answers(phone="555", poster=upload("a.pdf", "By Ann."), contact="Ask ann@example.org")
    ann.do(REGISTRATION, "save", **given)

    data = json.loads(confirmed(ann).get(PERSONAL_DATA).getvalue())
    assert [answer["answer"] for answer in data["answers"]] == ["555", "a.pdf", "Ask ann@example.org"]
    assert [base64.b64decode(file["base64"]) for file in data["answer_files"]] == [b"By Ann."]
    number = ann.user.pk
    delete(ann)
    assert stored() == {"contact": f"Ask deleted account {number}", "plan": "Not Ann's"}
    assert not AnswerFile.objects.exists()
    assert texts(stranger.get(TEAM), "#unanswered li") == ["Phone?"]
