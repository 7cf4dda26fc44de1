"""Teams see the set of answers, and their runs are checked against it."""

import pytest

from submissions.models import Run
from tests.site.api.script import API, Script
from tests.site.browser import texts
from tests.site.datasets.tweets import ENTRY, load_tweets, perfect_run

ANSWERS = ["mixed", "negative", "neutral", "positive"]


@pytest.fixture
def bakeoff(load, tmp_path):
    (tmp_path / "practice.tsv").write_text("ID\ttweet\tlabel\nd1\tfine\tpositive\nd2\todd\tmixed\n")
    return load_tweets(load, development="practice.tsv")


def test_the_set_is_that_of_all_the_files_and_is_public(ann, client):
    assert texts(ann.get(ann.page), ".answer-set code") == ANSWERS
    splits = client.get(API + "corpora/label/news").json()["splits"]
    assert splits["test"]["answers"] == splits["development"]["answers"] == ANSWERS


def test_a_run_that_is_mostly_outside_the_set_is_refused_at_no_cost(ann):
    run = perfect_run(ann, {"positive": "POS", "negative": "NEG"})
    script = Script(ann)
    attempts = script("get", "entries").json()
    for response in (ann.upload(run), script.send(run, f"{ENTRY}/runs")):
        assert response.status_code == 400
        assert "not among the classes" in response.text
    assert not Run.objects.exists()
    assert script("get", "entries").json() == attempts


def test_fewer_strays_are_on_the_receipt_before_the_run_is_scored(ann):
    run = perfect_run(ann, {"positive": "POS"})
    assert "count as wrong: “POS”" in texts(ann.upload(run), "#receipt")[0]
    [notice] = Script(ann).send(run + "\n", f"{ENTRY}/runs").json()["notices"]
    assert "count as wrong: “POS”" in notice
    assert Run.objects.unfinished().count() == 2
