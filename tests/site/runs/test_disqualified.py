"""A team cannot get rid of a disqualification, and it shows wherever the run does."""

import pytest

from submissions.models import Run
from tests.bakeoffs import run_text
from tests.site.browser import texts
from tests.site.organizing.steps import rule, team_page
from tests.site.steps import table, work

ESCAPES = {
    "the same id": lambda team, run: team.upload(run_text(5), label="a"),
    "the same file": lambda team, run: team.upload(run_text(), label="b"),
    "the file saved anew": lambda team, run: team.upload(
        run_text().replace("\n", "\r\n").encode("gb18030") + b"\n", label="b"
    ),
    "withdrawing": lambda team, run: team.post(f"/b/spring/runs/{run.pk}/withdraw"),
    "another track": lambda team, run: team.do(f"/b/spring/runs/{run.pk}/edit/", "move", track="open"),
    "earlier use": lambda team, run: team.do(f"{team.page}terms", "declare", earlier_use="We used it."),
    "leaving": lambda team, run: team.do(f"{team.page}terms", "leave"),
}


@pytest.mark.parametrize("escape", ESCAPES.values(), ids=ESCAPES)
def test_the_disqualified_row_and_its_note_stay(organizer, ann, clock, client, escape):
    run = ann.submit()
    Run.objects.update(declaration="None.")
    rule(organizer, run, "disqualify")
    escape(ann, run)
    work()
    clock.to("results_public")
    [row] = table()
    assert (row["name"], row["disqualified"]) == ("Team ann a", True)
    assert row["notes"][0].startswith("Disqualified by the organizers")
    assert client.get(run.get_absolute_url()).status_code == 200


def test_the_file_can_go_to_another_track_but_cannot_come_back_from_there(organizer, ann):
    rule(organizer, ann.submit(), "disqualify")
    ann.page = ann.enter("open").get_absolute_url()
    ann.upload(run_text(), declaration="A lexicon.")
    twin = Run.objects.get(entry__track="open")
    refusal = ann.do(f"/b/spring/runs/{twin.pk}/edit/", "move", track="closed")
    assert "which is disqualified in this track" in refusal.text


def test_a_declined_teams_run_is_not_reinstated(organizer, ann):
    run = ann.submit()
    rule(organizer, run, "disqualify")
    organizer.do(team_page(ann), "decline", reason="Not eligible.")
    assert "Approve it first" in rule(organizer, run, "reinstate").text
    assert Run.objects.get().is_disqualified


def test_the_comparison_the_chooser_and_the_citation_say_so(organizer, ann, bo, clock, client):
    cheat = ann.submit()
    honest = bo.submit(run_text(20))
    clock.to("results_public")
    rule(organizer, cheat, "disqualify")

    comparison = client.get("/b/spring/compare/", {"a": cheat.pk, "b": honest.pk})
    assert texts(comparison, "h1") == ["Team ann (disqualified) against Team bo"]
    by_api = client.get("/api/v1/bakeoffs/spring/comparison", {"a": cheat.pk, "b": honest.pk})
    assert by_api.json()["disqualified"] == [cheat.pk]
    [option] = texts(client.get(honest.get_absolute_url()), "#opponent option")
    assert option.endswith("(disqualified)")
    for citation in texts(client.get(cheat.get_absolute_url()), "#cite + p, #cite ~ pre"):
        assert "Disqualified by the organizers" in citation


def test_a_withdrawn_post_runs_address_says_so_and_an_evaluation_runs_says_nothing(ann, clock, client):
    unseen = ann.submit()
    ann.post(f"/b/spring/runs/{unseen.pk}/withdraw")
    clock.to("results_public")
    cited = ann.submit(run_text(7), round="post")
    score = f"{cited.scores.get().value:.4f}"
    assert score in client.get(cited.get_absolute_url()).text

    ann.post(f"/b/spring/runs/{cited.pk}/withdraw")
    page = client.get(cited.get_absolute_url()).text
    assert "This run was withdrawn by its team" in page
    assert score not in page
    assert client.get(unseen.get_absolute_url()).status_code == 404
