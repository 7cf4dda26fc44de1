"""The organizers' page of questions."""

import csv
import io
import zipfile

import pytest

from submissions.models import AnswerFile
from tests.site.browser import texts
from tests.site.forms import upload
from tests.site.questions.steps import QUESTIONS, REGISTRATION, answers, ask, edit, stored

NEW = {"text": "Which?", "key": "which", "asked": "run", "kind": "choice", "visibility": "private"}


def test_questions_are_added_ordered_and_logged(bakeoff, organizer):
    organizer.do(QUESTIONS, "add", **NEW, choices="Rules\r\n\r\n A  tagger ")
    ask(bakeoff, "between")
    ask(bakeoff, "last", "run")
    page = organizer.do(QUESTIONS, "move_up", "last")
    assert texts(page, ".questions th a") == ["Between?", "Last?", "Which?"]
    assert bakeoff.questions.get(key="which").choices == ["Rules", "A tagger"]
    assert bakeoff.log.first().text == "Put questions in the order last, which."


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"choices": "One"}, "from 2 to 100 choices, one on each line"),
        ({"choices": "One\none"}, "listed twice"),
        ({"choices": "A\nB", "kind": "text"}, "Only a choice has choices"),
        ({"kind": "file", "visibility": "as_column"}, "A column needs"),
        ({"kind": "text", "asked": "entry", "visibility": "as_column"}, "A column needs"),
    ],
)
def test_a_question_that_cannot_work_is_refused(bakeoff, organizer, fields, cause):
    assert cause in organizer.do(QUESTIONS, "add", **NEW | fields).text
    assert not bakeoff.questions.exists()


def test_a_change_keeps_the_answers_and_says_so_first(bakeoff, organizer, ann):
    ask(bakeoff, "sector", kind="choice", choices=["Univ", "Firm"], required=True)
    ask(bakeoff, "motto")
    ann.do(REGISTRATION, "save", **answers(sector="Univ"))
    assert "It has 1 answer. Saving changes no answer." in organizer.get(QUESTIONS + "sector/").text
    assert "The question has answers" in edit(organizer, "sector", kind="text", choices="").text
    assert "The question has answers" in edit(organizer, "sector", asked="run").text
    edit(organizer, "sector", choices="University\nFirm")
    ann.do(REGISTRATION, "save", **answers(sector="Univ", motto="On!"))
    assert stored() == {"sector": "Univ", "motto": "On!"}


def test_removal_says_what_goes_and_takes_the_files_along(bakeoff, organizer, ann):
    ask(bakeoff, "signed", kind="file")
    ann.do(REGISTRATION, "save", **answers(signed=upload("a.pdf", "Signed.")))
    assert "This also deletes its 1 answer" in organizer.get(QUESTIONS + "signed/").text
    organizer.do(QUESTIONS + "signed/", "delete")
    assert not AnswerFile.objects.exists()
    assert bakeoff.log.first().text == "Removed the question signed, “Signed?”, with its 1 answer."


def test_the_sheets_have_every_team_and_file_and_no_formula(bakeoff, organizer, ann, bo):
    ask(bakeoff, "motto", visibility="with_results")
    ask(bakeoff, "signed", kind="file")
    ann.do(REGISTRATION, "save", **answers(motto="=1+1", signed=upload("..\\a b.pdf", "Signed.")))
    sheets = zipfile.ZipFile(io.BytesIO(organizer.get(QUESTIONS + "answers.zip").getvalue()))
    first, second = csv.DictReader(io.StringIO(sheets.read("teams.csv").decode("utf-8-sig")))
    assert (first["team"], first["answer:motto"], first["private"]) == ("Team ann", "'=1+1", "signed")
    assert sheets.read(first["answer:signed"]) == b"Signed."
    assert (second["team"], second["answer:motto"]) == ("Team bo", "")
