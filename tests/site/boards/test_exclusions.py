"""Teams that are left out of the official ranking stay listed, and the others are ranked as if they were not."""

import csv
import io

import pytest
from django.core.management import call_command

from submissions.domain.teams import members
from submissions.models import Bakeoff, LogEntry, Run, Team
from tests.bakeoffs import run_text
from tests.site.addresses import without_run_addresses
from tests.site.boards.conftest import WRONG
from tests.site.browser import Browser, among, parse, texts
from tests.site.people import Participant, Person
from tests.site.steps import table

TEAMS = "/b/spring/organize/teams/"
API = "/api/v1/bakeoffs/spring/"
NOTE = "No paper & no <code>."
SHOWN = f"The organizers have left this team out of the official ranking: {NOTE}"
LEFT_OUT = ["Alder", "Dogwood"]


def organizer_of(bakeoff):
    person = Person("organizer")
    bakeoff.organizers.add(person.user)
    return person


def decide(organizer, action, names=LEFT_OUT, note=NOTE):
    numbers = Team.objects.filter(name__in=names).values_list("number", flat=True)
    return organizer.do(TEAMS, action, teams=list(numbers), note=note)


def all_rows(slug="spring"):
    """Of a corpus's table, the board and the teams by corpus."""
    api = API.replace("spring", slug)
    return [
        without_run_addresses(Browser().get(api + "results/ws/news/closed").json())["runs"],
        Browser().get(api + "boards/all/closed").json()["teams"],
        Browser().get(api + "results/closed").json()["teams"],
    ]


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


@pytest.mark.parametrize("board", [{"missing": "worst"}, {"combine": "mean_rank"}])
def test_the_others_stand_as_if_the_teams_had_not_come_until_it_is_undone(three, board):
    three(board, wrong={team: wrong for team, wrong in WRONG.items() if team not in LEFT_OUT})
    without_them = all_rows()
    organizer = organizer_of(three(board))
    with_them = all_rows()

    assert "Left out of the official ranking: 2 teams." in decide(organizer, "exclude").text
    for rows, expected, before in zip(all_rows(), without_them, with_them, strict=True):
        assert rows[:2] == expected
        assert [(row["team"], row["rank"], row["notes"]) for row in rows[2:]] == [
            (team, None, [SHOWN]) for team in LEFT_OUT
        ]
        scores = {row["team"]: row.get("metrics") or row["scores"] for row in before}
        assert {row["team"]: row.get("metrics") or row["scores"] for row in rows} == scores
    assert [(row["overlaps_previous"], row["excluded"]) for row in table()[2:]] == [(False, True)] * 2

    assert "Ranked again: 2 teams." in decide(organizer, "include", note="").text
    assert all_rows() == with_them


def test_every_page_and_spreadsheet_says_so(three, client):
    decide(organizer_of(three({})), "exclude")
    for page in ("/b/spring/results/ws/news/closed/", "/b/spring/boards/all/closed/"):
        shown = client.get(page)
        assert texts(shown, "#notes li")[0].endswith(SHOWN)
        assert texts(shown, ".standings .why") == ["Not ranked: the organizers left this team out"] * 2
        lines = csv_rows(client.get(page + "?format=csv").content.decode())
        assert [(line["team"], line["rank"], line["notes"]) for line in lines[1:3]] == [
            ("Cedar", "2", ""),
            ("Alder", "", SHOWN),
        ]
    by_name = client.get("/b/spring/results/ws/news/closed/?sort=team")
    assert texts(by_name, "tbody .team > :first-child") == ["Birch", "Cedar", "Alder", "Dogwood"]
    best = " ".join(texts(client.get("/b/spring/results/"), "table:has(strong)"))
    assert among(best, "Alder", "Birch", "Dogwood") == ["Birch"]
    run_page = client.get(Run.objects.filter(entry__team__name="Alder").first().get_absolute_url())
    assert SHOWN in texts(run_page, "p.box")
    assert "Left out of the official ranking" in texts(run_page, "pre.box")[0]


@pytest.mark.django_db(transaction=True)
def test_the_report_the_static_copy_and_the_archive_keep_it(three, tmp_path):
    decide(organizer_of(three({})), "exclude")
    call_command("report", "spring", tmp_path / "report")
    for name in ("results-ws-news-closed", "board-all-closed"):
        path = tmp_path / "report" / "tables" / name
        lines = csv_rows(path.with_suffix(".csv").read_text())
        assert [(line["Team"][:5], line["Place"]) for line in lines[1:3]] == [("Cedar", "2"), ("Alder", "–")]
        for part in ("(team left out)", r"No paper \& no"):
            assert part in path.with_suffix(".tex").read_text()

    call_command("static", "spring", tmp_path / "copy")
    for name in ("results-ws-news-closed", "board-all-closed"):
        assert SHOWN in parse((tmp_path / "copy" / f"{name}.html").read_text()).text

    rows = all_rows()
    call_command("archive", "spring", tmp_path / "spring.zip")
    Bakeoff.objects.update(slug="old")
    call_command("load", tmp_path / "spring.zip")
    assert all_rows() == rows


def test_the_team_is_told_and_the_log_has_each_change(ann, bo, organizer):
    members.join(ann.team, Person("lin").user)
    assert "Tick at least one team" in decide(organizer, "exclude", []).text
    assert "has been deleted" in organizer.do(TEAMS, "exclude", teams="9" * 5000, note=NOTE).text
    refused = decide(organizer, "exclude", ["Team ann"], note=" ")
    assert [box["value"] for box in parse(refused.text).select("[name=teams][checked]")] == ["1"]
    assert "None of these teams is left out" in decide(organizer, "include", ["Team ann"]).text

    decide(organizer, "exclude", ["Team ann"])
    assert SHOWN in texts(ann.get("/b/spring/team/"), ".box")
    assert "have this note already" in decide(organizer, "exclude", ["Team ann"]).text
    decide(organizer, "exclude", ["Team ann"], note="Late.")
    assert "Ranked again: 1 team." in decide(organizer, "include", ["Team ann", "Team bo"]).text
    log = [entry.text for entry in LogEntry.objects.filter(team=ann.team).order_by("pk")]
    assert [text.rpartition(": ")[2] for text in log] == [
        NOTE,
        "Late.",
        "Team ann is in the official ranking again.",
    ]
    assert [text in mail.body for text, mail in zip(log, ann.mail[1:], strict=True)] == [True] * 3
    assert bo.mail == []


def test_later_runs_are_left_out_too_and_tables_that_are_not_official_stay(bakeoff, organizer, clock):
    ann, bo = Participant("ann", bakeoff), Participant("bo", bakeoff)
    decide(organizer, "exclude", ["Team ann"])
    ann.submit(run_text(0))
    bo.submit(run_text(20))
    clock.to("results_public")
    bo.submit(run_text(30), "post")
    ann.submit(run_text(10), "post")
    assert [(row["team"], row["rank"]) for row in table(round="post")] == [("Team ann", 1), ("Team bo", 2)]
    together = Browser().get(API + "results/ws/news/closed?post=1&primary=1").json()["runs"]
    assert [(row["team"], row["round"], row["rank"]) for row in together] == [
        ("Team ann", "post", None),
        ("Team bo", "evaluation", 1),
        ("Team bo", "post", None),
        ("Team ann", "evaluation", None),
    ]
