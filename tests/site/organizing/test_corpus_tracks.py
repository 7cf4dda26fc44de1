"""A corpus with other tracks than its bakeoff's."""

import pytest

from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import file_names
from submissions.models import Corpus
from tests.bakeoffs import run_text
from tests.site.browser import statuses, texts
from tests.site.exchange.steps import refused
from tests.site.steps import table

ABOUT = "/b/spring/organize/corpora/ws/news/about/"
SETTINGS = "/b/spring/organize/settings/"
SMALL = {"tracks": ["closed", "small"]}


def set_tracks(organizer, tracks):
    return organizer.do(ABOUT, "save", title="News", special_tracks=tracks)


def test_entries_names_and_moves_follow_them(organizer, ann, clock):
    set_tracks(organizer, "closed, small")
    assert ann.do("/b/spring/team/", "enter", entries="ws/news/open").status_code == 400
    entry = ann.enter("small")
    viewer = Viewer.of_team(ann.team, clock.now)
    assert file_names.parse(viewer, "news_test_result_small.txt").entry == entry
    assert "no task and track" in file_names.parse(viewer, "news_test_result_O.txt").doubt

    run = ann.submit()
    assert texts(ann.get(f"/b/spring/runs/{run.pk}/edit/"), "select[name=track] option") == ["Small"]
    assert "Track and resources" in ann.get(ann.page).text
    quota = {"corpus": "ws/news", "round": "post", "total": 1}
    assert organizer.do("/b/spring/organize/quotas/", "add", track="small", **quota).status_code == 200
    assert organizer.do("/b/spring/organize/quotas/", "add", track="open", **quota).status_code == 400


def test_tables_and_the_api_follow_them(load, clock, client):
    load(corpus=SMALL, runs=[{"team": "Alder", "text": run_text(), "track": "small"}])
    clock.to("results_public")
    assert len(table("small")) == 1
    assert statuses("/b/spring/results/ws/news/open/", client) == [404]
    assert client.get("/api/v1/bakeoffs/spring/corpora/ws/news").json()["tracks"] == SMALL["tracks"]
    for page in ["", "results/", "corpora/ws/news/", "results/ws/news/closed/"]:
        text = client.get(f"/b/spring/{page}").text
        assert "/ws/news/small/" in text, page
        assert "/ws/news/open/" not in text, page


def test_a_track_with_an_entry_stays(organizer, ann):
    assert "so ws/news must still list it" in set_tracks(organizer, "small").text
    set_tracks(organizer, "closed, small")
    ann.enter("small")
    assert "so ws/news must still list it" in set_tracks(organizer, "").text
    assert organizer.do(SETTINGS, "save", title="Spring", tracks="other").status_code == 200
    assert Corpus.objects.get().tracks == SMALL["tracks"]


def test_a_load_may_hand_a_track_from_the_bakeoff_to_the_corpus_and_back(load, ann):
    load(more='tracks = ["open"]', corpus=SMALL)
    load()
    assert Corpus.objects.get().tracks == SMALL["tracks"]
    assert "Teams have entered the closed track" in refused(load, corpus={"tracks": []})
    load(more='tracks = ["closed"]', corpus={"tracks": []})
    assert Corpus.objects.get().tracks == ["closed"]


@pytest.mark.parametrize(
    "manifest",
    [
        {"runs": [{"team": "Alder", "text": run_text(), "track": "open"}]},
        {"more": 'quota = [{round = "post", task = "ws", corpus = "news", track = "open", total = 1}]'},
    ],
)
def test_a_manifest_names_only_the_corpus_tracks(load, manifest):
    assert "1: There is no track open in ws/news." in refused(load, corpus=SMALL, **manifest)
