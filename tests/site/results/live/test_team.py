"""A team's progress on the live share, and its choice of a primary run."""

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from submissions.domain.caching import lru
from submissions.domain.results import team_runs
from submissions.domain.rules.visibility import Viewer
from submissions.models import Score
from tests.bakeoffs import run_text
from tests.site.addresses import RESULTS, RESULTS_API
from tests.site.browser import texts


def test_each_gain_is_told_from_noise(ann):
    for label, wrong in zip("abcd", [60, 54, 60, 0], strict=True):
        ann.submit(run_text(wrong), label=label)
    page = ann.get(ann.page)
    assert texts(page, ".progress tbody th") == list("abcd")
    verdicts = [cell.partition(", ")[2] for cell in texts(page, ".progress tbody .gain")]
    assert verdicts == ["", "within the noise", "no gain", "beyond the noise"]


def test_a_team_chooses_its_final_run_and_takes_the_choice_back(ann, client, clock):
    weak = ann.submit(run_text(30))
    best = ann.submit(run_text(0), label="b")

    def press(run, action):
        return ann.post(f"/b/spring/runs/{run.pk}/{action}", follow=True)

    def ranked():
        return [run["run"] for run in client.get(RESULTS_API).json()["runs"] if run["rank"]]

    [standing] = texts(ann.get(ann.page), ".counting")
    assert "Run b is your primary run" in standing and "your best live score" in standing
    [standing] = texts(press(weak, "primary"), ".counting")
    assert "Run a is your primary run" in standing and "Take the choice back" in standing
    assert "not the chosen one" in press(best, "unchoose").text
    assert ranked() == ["a"]
    assert "Run b is your primary run" in press(weak, "unchoose").text
    assert ranked() == ["b"]

    press(weak, "primary")
    clock.to("deadline", seconds=1)
    refused = press(weak, "unchoose")
    assert "The deadline has passed" in refused.text
    assert "Take the choice back" not in refused.text
    assert ranked() == ["a"]


def test_the_entrys_page_leads_to_the_live_table(ann):
    ann.submit(run_text())
    assert f'href="{RESULTS}?round=evaluation"' in ann.get(ann.page).text


def test_both_scores_show_only_after_their_release(ann, clock):
    run = ann.submit(run_text(25))
    live, final = (
        f"{Score.objects.get(run=run, edition__part=part).value:.4f}" for part in ("live", "final")
    )
    assert live != final
    clock.to("scores_release", seconds=-1)
    assert texts(ann.get(ann.page), ".runs td.figure") == [f"F {live} live"]
    assert final not in ann.get(ann.page, {"receipt": run.pk}).text
    clock.advance(seconds=1)
    assert texts(ann.get(ann.page), ".runs td.figure") == [f"F {final} final {live} live"]


def test_pages_make_as_many_queries_for_one_run_as_for_many(ann, bo, clock):
    def count_queries():
        lru.clear_all()
        client = ann.client
        with CaptureQueriesContext(connection) as queries:
            client.get(ann.page)
            client.get(RESULTS, {"primary": 1})
        return len(queries)

    ann.submit(run_text(60))
    for_one = count_queries()
    for label, wrong in zip("bcd", [40, 20, 0], strict=True):
        ann.submit(run_text(wrong), label=label)
        bo.submit(run_text(wrong + 1), label=label)
    assert count_queries() == for_one


def test_each_rounds_editions_are_worked_out_once_for_all_entries(ann, bo, organizer, monkeypatch):
    asked = []
    team_edition = Viewer.team_edition
    monkeypatch.setattr(Viewer, "team_edition", lambda *given: asked.append(given[2]) or team_edition(*given))
    bakeoff = ann.team.bakeoff
    team_runs.of_entries(Viewer(bakeoff, organizer.user, timezone.now()), [ann.entry, bo.entry])
    assert asked == bakeoff.rounds
