"""What organizers do to a run, and what the public then reads."""

import pytest

from scoring import Scorer
from submissions.domain.runs import scoring_queue
from submissions.models import LogEntry, Run
from tests.bakeoffs import run_text
from tests.site.addresses import ORGANIZE, RESULTS
from tests.site.forms import upload
from tests.site.mishaps import failing
from tests.site.people import Participant
from tests.site.steps import table, work

TEAM = "/b/spring/organize/teams/1/"


def page(run):
    return f"/b/spring/organize/runs/{run.pk}/"


def upload_for(organizer, received_at="", **fields):
    form = {
        "place": "ws/news/closed",
        "round": "evaluation",
        "is_automatic": "on",
        "reason": "It came by mail.",
    }
    form |= {"file": upload("run.txt", run_text()), "received_at": received_at, "received_at_zone": "UTC"}
    return organizer.do(TEAM, "upload", **form | fields).text


def test_a_disqualified_run_stays_in_view_unranked_and_leads_nobody(organizer, ann, bo, clock, client):
    ann.submit(run_text(40), label="a")
    best = ann.submit(label="b")
    bo.submit(run_text(20))
    clock.to("results_public")
    organizer.do(page(best), "disqualify", reason="Edited by <b>hand</b>.")
    rows = table()
    assert [(row["name"], row["rank"], row["disqualified"]) for row in rows] == [
        ("Team bo a", 1, False),
        ("Team ann a", 2, False),
        ("Team ann b", None, True),
    ]
    note = "Disqualified by the organizers on 20 Feb 2030: Edited by <b>hand</b>."
    assert rows[2]["notes"] == [note]
    assert note in ann.mail[-1].body
    assert note in client.get("/b/spring/results/ws/news/closed/?format=csv").text
    assert "Edited by &lt;b&gt;hand" in client.get(RESULTS).text

    organizer.do(page(best), "reinstate", reason="Our mistake.")
    assert table()[0]["name"] == "Team ann b"
    assert len(table()[0]["notes"]) == 2


def test_a_moved_run_replaces_nothing_and_revives_nothing(organizer, ann, clock):
    ann.enter("open")
    form = {"round": "evaluation", "automatic": "on", "declaration": "A lexicon."}
    ann.post("/b/spring/entries/ws/news/open/", form | {"file": upload("run.txt", run_text(30))})
    clock.advance(hours=1)
    ann.submit(run_text(20))
    moved = ann.submit(run_text(10))
    work()
    clock.to("results_public")
    organizer.do(page(moved), "move", track="open", reason="It used a dictionary.")
    assert table() == []
    rows = table(track="open")
    assert [(row["run"], row["primary"]) for row in rows] == [("b", False), ("a", True)]
    assert rows[0]["notes"][0].startswith(
        "Moved from the closed track, where it was run a, by the organizers"
    )
    assert list(organizer.get(ORGANIZE).context["undeclared"]) == [moved]

    edit = f"/b/spring/runs/{moved.pk}/edit/"
    for declaration in ("A dictionary.", "Nothing at all."):
        ann.do(edit, "declare", declaration=declaration)
    assert Run.objects.get(pk=moved.pk).declaration == "A dictionary."


def test_a_team_cannot_move_back_what_the_organizers_moved(organizer, ann):
    run = ann.admit()
    organizer.do(page(run), "move", track="open", reason="It used a dictionary.")
    ann.do(f"/b/spring/runs/{run.pk}/edit/", "move", track="closed")
    assert Run.objects.get().entry.track == "open"


def test_loading_again_does_not_undo_a_move(organizer, load):
    runs = [{"team": "Alder", "text": run_text()}]
    load(runs=runs)
    organizer.do(page(Run.objects.get()), "move", track="open", reason="It used a dictionary.")
    assert load(runs=runs).new_runs == 0


def test_an_upload_for_a_team_goes_by_when_the_file_came(organizer, ann, clock):
    clock.to("deadline", days=1)
    assert "round closed" in upload_for(organizer)
    assert "round closed" in upload_for(organizer, "2030-01-31T00:00:01")
    assert "in the future" in upload_for(organizer, "2030-02-02T00:00")
    assert "The run is received" in upload_for(organizer, "2030-01-30T23:59:59")
    assert ann.subjects == ["Receipt for evaluation run a: Word segmentation: News, closed track"]
    work()
    clock.to("results_public")
    assert table()[0]["notes"] == [
        "Uploaded by the organizers on 1 Feb 2030, as received on 30 Jan 2030, 23:59:59 UTC: It came by mail."
    ]


def test_an_approval_after_the_deadline_shows_on_the_teams_runs(organizer, load, clock):
    ann = Participant("ann", load(more="approve_by_hand = true").bakeoff)
    clock.to("deadline", hours=1)
    organizer.do(TEAM, "approve")
    upload_for(organizer, "2030-01-30T00:00")
    assert "approved this team after the deadline" in ann.entry.runs.get().notes.last().text


def test_a_run_that_failed_can_be_scored_again_after_the_deadline(organizer, ann, clock, monkeypatch):
    run = ann.admit()
    with monkeypatch.context() as patch:
        patch.setattr(Scorer, "score", failing(KeyError("a secret word")))
        for _ in range(3):
            scoring_queue.score(run.pk)
    assert ann.subjects[-1] == "We could not score evaluation run a"
    assert organizer.subjects == ["A run could not be scored"]
    assert "secret" not in ann.mail[-1].body
    clock.to("results_public")
    organizer.do(page(run), "again")
    work()
    assert [row["rank"] for row in table()] == [1]


@pytest.mark.parametrize("action", ["disqualify", "move"])
def test_a_ruling_needs_a_reason_and_is_logged(organizer, ann, action):
    run = ann.admit()
    assert organizer.do(page(run), action, track="open").status_code == 400
    organizer.do(page(run), action, track="open", reason="Because.")
    logged = LogEntry.objects.first()
    assert logged.actor == "organizer@example.org"
    assert logged.team == ann.team
    assert logged.text[-8:] == "Because."
