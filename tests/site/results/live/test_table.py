"""The live table, as a visitor sees it."""

import csv
import io
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from submissions.domain.results.live import activity
from submissions.domain.results.live.activity import Record, Timeline
from submissions.models import Run
from submissions.web.public.charts import TimePlot
from submissions.web.public.unchanged import VERSION
from tests.bakeoffs import START, run_text
from tests.site.addresses import RESULTS, RESULTS_API
from tests.site.browser import parse, texts
from tests.site.results.live.conftest import LIVE

BOARD = "/b/spring/results/closed/"
SECOND_CORPUS = '[[corpus]]\ntask = "ws"\nslug = "more"\ntitle = "More"\ntruth = "truth.txt"\n'


@pytest.fixture
def runs(ann, bo, clock):
    sent = []
    for team, wrong, label in [(ann, 60, "a"), (bo, 30, "a"), (ann, 45, "b"), (ann, 0, "c")]:
        clock.advance(hours=1)
        sent.append(team.submit(run_text(wrong), label=label))
    return sent


def poll(client, version, address=RESULTS):
    return client.get(address, headers={VERSION: version})


def test_it_says_that_it_is_live_and_opens_with_one_row_a_team(runs, client):
    page = client.get(RESULTS)
    [notice] = texts(page, "#live")
    assert "secret 40% of the test set" in notice and "20 Feb 2030" in notice
    assert "optimistic" in page.text
    assert texts(page, "tbody .team") == ["Team ann", "Team bo"]
    assert texts(page, "tbody .rank") == ["1", "2"]
    assert texts(page, "tbody .team-runs") == ["3", "1"]
    assert texts(page, "tbody .last-upload") == ["21 Jan 2030, 04:00 UTC", "21 Jan 2030, 02:00 UTC"]
    assert all("primary=1" in link["href"] for link in parse(page.text).select(".exports a"))
    everything = client.get(RESULTS + parse(page.text).select_one(".switches a")["href"])
    assert len(texts(everything, "tbody .team")) == 4
    assert texts(client.get(RESULTS, {"sort": "last_upload"}), "tbody .team") == ["Team bo", "Team ann"]


def test_the_exports_have_the_uploads_and_withdrawing_hides_no_try(runs, ann, client):
    ann.post(f"/b/spring/runs/{runs[3].pk}/withdraw")
    listed = client.get(RESULTS_API).json()["runs"][1]
    assert (listed["name"], listed["team_runs"], listed["last_upload"]) == (
        "Team ann b",
        3,
        "2030-01-21T04:00:00Z",
    )
    sheet = list(
        csv.DictReader(io.StringIO(client.get(RESULTS, {"format": "csv"}).content.decode("utf-8-sig")))
    )
    assert (sheet[1]["team_runs"], sheet[1]["last_upload"]) == ("3", "2030-01-21T04:00:00+00:00")
    assert texts(client.get(RESULTS), ".records tbody th") == ["Team ann", "Team bo"]


def test_the_plot_has_each_record_and_keeps_a_superseded_one(runs, bo, client):
    bo.submit(run_text(60), label="a")
    page = client.get(RESULTS)
    assert texts(page, ".records tbody th") == ["Team ann", "Team bo", "Team ann"]
    dots = parse(page.text).select(".over-time circle")
    assert [dot["cx"] for dot in dots] == ["0.00%", "33.33%", "100.00%"]
    heights = [float(dot["cy"][:-1]) for dot in dots]
    assert heights == sorted(heights, reverse=True)
    assert "is 1.0000 now" in parse(page.text).select_one(".over-time svg")["aria-label"]


@pytest.mark.no_database
@pytest.mark.parametrize("seconds_apart", [0, 1])
def test_the_plot_has_a_bounded_number_of_points(seconds_apart):
    records = [Record(START + timedelta(seconds=seconds_apart * n), n, "") for n in range(10_000)]
    kept = activity.thinned(records)
    assert len(TimePlot(Timeline(kept, kept[-1].at)).steps) <= activity.MOST_RECORDS
    assert (kept[0], kept[-1]) == (records[0], records[-1])


@pytest.mark.parametrize("address", [RESULTS, BOARD], ids=["table", "board"])
@pytest.mark.parametrize("is_signed_in", [False, True])
def test_a_poll_takes_one_query_until_the_table_changes(runs, bo, client, load, address, is_signed_in):
    if address == BOARD:
        load(more=LIVE + SECOND_CORPUS)
    reader = bo.client if is_signed_in else client
    page = reader.get(address)
    version = page[VERSION]
    assert version in parse(page.text).select_one("#refreshed")["hx-headers"]
    assert texts(page, "#live")
    assert poll(reader, version, address).status_code == 204
    with CaptureQueriesContext(connection) as queries:
        assert poll(reader, version, address).status_code == 204
    assert len(queries) == 1

    Run.objects.update(scoring_seconds=1)  # Nothing shows it, so no poll may tell of it.
    assert poll(reader, version, address).status_code == 204
    bo.submit(run_text(0), label="b")
    assert poll(reader, version, address)[VERSION] != version


def test_a_poll_brings_the_final_table_and_is_then_the_last(runs, client, clock):
    clock.to("results_public", seconds=-1)
    version = client.get(RESULTS)[VERSION]
    assert poll(client, version).status_code == 204
    clock.advance(seconds=1)
    final = poll(client, version)
    assert not texts(final, "#live, [hx-get], .team-runs, .over-time")
    assert texts(final, "[aria-label='Live or final'] [aria-current]") == ["Final table"]
    live = client.get(RESULTS, {"live": 1})
    assert "is the one that counts" in texts(live, "#live")[0]
    assert not texts(live, "[hx-get]")
    assert texts(client.get(RESULTS, {"round": "post"}), "[hx-get]")


def test_only_organizers_preview_the_final_table(runs, organizer, ann):
    assert "Final table" not in ann.get(RESULTS).text
    assert ann.get(RESULTS, {"live": 0}).status_code == 404
    link = parse(organizer.get(RESULTS).text).find("a", string="Final table (preview)")
    preview = organizer.get(link["href"])
    assert "Only organizers can see this table" in preview.text
    assert VERSION not in preview


def test_the_front_page_leads_to_it_while_it_is_live(runs, client, clock):
    def links():
        return [link["href"] for link in parse(client.get("/b/spring/").text).select(".box.live a")]

    assert links() == [RESULTS + "?round=evaluation"]
    for milestone in ("training_release", "results_public"):
        clock.to(milestone)
        assert links() == []


def test_a_live_figure_says_so_and_resources_wait_for_the_results(runs, ann, bo, clock):
    Run.objects.update(declaration="A secret lexicon.")
    page = runs[3].get_absolute_url()
    comparison = f"/b/spring/compare/?a={runs[3].pk}&b={runs[1].pk}"
    for address in (page, comparison, f"{ann.page}?receipt={runs[3].pk}"):
        assert "on the live 40% of the test set" in texts(ann.get(address), ".live-figure")[0]
    assert "secret lexicon" in ann.get(page).text
    assert "secret lexicon" not in bo.get(page).text
    assert "On the live share." in bo.get(page).text
    clock.to("results_public")
    assert "secret lexicon" in bo.get(page).text
    assert "the run scored 1.0000" in texts(bo.get(page), ".live-figure")[0]


def test_a_final_table_is_optimistic_only_if_teams_saw_its_scores_between_tries(runs, client, clock):
    clock.to("results_public")
    assert client.get(RESULTS_API).json()["optimistic"] is False
    assert client.get(RESULTS_API, {"round": "post"}).json()["optimistic"] is True
