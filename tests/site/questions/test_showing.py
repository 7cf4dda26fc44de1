"""Public answers beside the results, and in the exports."""

import csv
import io

import pytest

from submissions.domain.background.jobs import Progress
from submissions.exchange.exports import Kind
from submissions.models import Bakeoff, Run
from submissions.publishing import export_files
from tests.bakeoffs import run_text
from tests.site.api.script import API
from tests.site.browser import among, texts
from tests.site.forms import upload
from tests.site.questions.steps import HOME, REGISTRATION, answers, ask, edit, file_address
from tests.site.steps import table, work

TABLE = HOME + "results/ws/news/closed/"
WORDS = ["Onward", "Elm & co", "=BERT", "poster.html", "555-1234"]


@pytest.fixture
def run_page(bakeoff, ann, bo, clock):
    """Ann's run is the best and uses a language model, and Bo's does not."""
    ask(bakeoff, "motto", visibility="with_results")
    ask(bakeoff, "phone")
    ask(bakeoff, "lab", "entry", visibility="with_results")
    ask(bakeoff, "lm", "run", kind="yes_no", visibility="as_column", heading="LM")
    ask(bakeoff, "model", "run", visibility="as_column")
    ask(bakeoff, "poster", "run", kind="file", visibility="with_results")
    ann.do(REGISTRATION, "save", **answers(motto="Onward", phone="555-1234"))
    ann.do(ann.page + "answers/", "save", **answers(lab="Elm & co"))
    ann.upload(run_text(), **answers(lm="yes", model="=BERT", poster=upload("poster.html", "<script>")))
    bo.upload(run_text(30), **answers(lm="no"))
    work()
    clock.to("results_public")
    return Run.objects.get(entry=ann.entry).get_absolute_url()


def exported(kind):
    files = export_files.files(kind, Bakeoff.objects.get(), "http://testserver", Progress())
    return {name: content.decode(errors="replace") for name, content in files}


def test_public_answers_show_with_the_results_and_no_sooner(run_page, client, clock):
    assert texts(client.get(run_page), ".answers dd") == ["Onward", "Elm & co", "Yes", "=BERT", "poster.html"]
    assert texts(client.get(HOME + "teams/"), ".answers dd") == ["Onward"]
    assert client.get(file_address("poster")).getvalue() == b"<script>"
    clock.advance(seconds=-1)
    assert client.get(file_address("poster")).status_code == 404


def test_a_column_filters_the_page_the_csv_and_the_json(run_page, client):
    page = client.get(TABLE + "?sort=answer:lm")
    assert texts(page, "thead .answer") == ["LM", "Model?"]
    assert texts(page, "tbody .answer") == ["No", "", "Yes", "=BERT"]
    filtered = client.get(TABLE + "?answer=lm:no")
    assert texts(filtered, "tbody .team") == ["Team bo"]
    assert texts(filtered, "tbody .rank") == ["2"]
    assert texts(client.get(TABLE), "tbody .team") == ["Team ann", "Team bo"]

    sheet = client.get(TABLE + "?answer=lm:yes&format=csv").content.decode("utf-8-sig")
    [row] = [row for row in csv.DictReader(io.StringIO(sheet)) if row["run"]]
    assert (row["team"], row["answer:lm"], row["answer:model"]) == ("Team ann", "yes", "'=BERT")
    assert [row["answers"] for row in table()] == [{"lm": "yes", "model": "=BERT"}, {"lm": "no"}]
    as_json = client.get(API + "results/ws/news/closed?answer=lm:no").json()
    assert (as_json["count"], [row["rank"] for row in as_json["runs"]]) == (1, [2])
    assert "It has: lm:yes, lm:no." in client.get(API + "results/ws/news/closed?answer=phone:5").text
    assert client.get(TABLE + "?answer=phone:555-1234").status_code == 404


def test_an_answer_that_was_private_shows_only_once_its_team_lets_it(run_page, organizer, ann, client):
    edit(organizer, "phone", visibility="with_results")
    unchanged = answers(motto="Forward", phone="555-1234")
    ann.do(REGISTRATION, "save", **unchanged)
    assert texts(client.get(HOME + "teams/"), ".answers dd") == ["Forward"]
    ann.do(REGISTRATION, "save", **unchanged, **{"release-phone": "on"})
    assert texts(client.get(HOME + "teams/"), ".answers dd") == ["Forward", "555-1234"]


def test_a_kept_table_follows_answers_and_questions(run_page, organizer, bo):
    assert table()[1]["answers"] == {"lm": "no"}
    bo.do(f"{HOME}runs/{bo.entry.runs.get().pk}/answers/", "save", **answers(model="A CRF"))
    assert table()[1]["answers"] == {"lm": "no", "model": "A CRF"}
    edit(organizer, "model", visibility="private")
    assert table()[1]["answers"] == {"lm": "no"}


def test_an_anonymous_team_is_not_unmasked(run_page, client):
    Bakeoff.objects.update(anonymous=True)
    assert texts(client.get(run_page), ".answers dd") == ["Yes"]
    assert [row["answers"] for row in table()] == [{"lm": "yes"}, {"lm": "no"}]
    assert client.get(file_address("poster")).status_code == 404
    assert among("".join(exported(Kind.REPORT).values()), *WORDS) == []


def test_the_report_and_the_static_copy_have_the_public_answers_only(run_page):
    report = exported(Kind.REPORT)
    assert among(report["systems.tex"], *WORDS, r"Elm \& co") == [
        "Onward",
        "=BERT",
        "poster.html",
        r"Elm \& co",
    ]
    assert "Could rank,Team,Run,LM,Model?," in report["tables/results-ws-news-closed.csv"]
    copy = exported(Kind.STATIC)
    assert among("".join(copy.values()), *WORDS) == ["Onward", "=BERT", "poster.html"]
    assert any('id="filtered"' in content for content in copy.values())
    # A web host would serve a team's HTML as a page of the copy.
    [poster] = [name for name, content in copy.items() if content == "<script>"]
    assert poster.endswith(".bin")
