"""Any metric can rank, in either direction, and the organizers choose a table's columns."""

import csv
import io
import random
import re

import pytest

from scoring import Refusal
from submissions.exchange import loading
from submissions.models import Corpus, Revision, Run
from tests.bakeoffs import write_manifest
from tests.site.addresses import ORGANIZE
from tests.site.browser import texts
from tests.site.steps import work

PAGE = "/b/spring/results/number/news/closed/"
JSON = "/api/v1/bakeoffs/spring/results/number/news/closed"
DATA_PAGE = ORGANIZE + "corpora/number/news/"
SCORES = [random.Random(number).uniform(0, 5) for number in range(80)]
# Shifted has the order right and every value wrong.
OUTPUTS = {
    "Shifted": [score + 2 for score in SCORES],
    "Close": [score + random.Random(-score).gauss(0, 0.5) for score in SCORES],
    "Far": [score + random.Random(score).gauss(0, 1.2) for score in SCORES],
}


def table(values):
    return "id,score\n" + "".join(f"{number},{value}\n" for number, value in enumerate(values))


@pytest.fixture
def load_with(tmp_path, clock, db):
    def load(**keys):
        corpus = {
            "task": "number",
            "language": "",
            "encoding": "",
            "training": "",
            "development": None,
        } | keys
        runs = [{"task": "number", "team": team, "text": table(values)} for team, values in OUTPUTS.items()]
        loading.load(write_manifest(tmp_path / "numbers", truth=table(SCORES), corpus=corpus, runs=runs))
        work()

    clock.to("results_public")
    return load


def order(client):
    return [run["team"] for run in client.get(JSON).json()["runs"]]


def test_where_lower_is_better_the_lowest_comes_first_everywhere(load_with, client):
    load_with(rank_by="RMSE")
    results = client.get(JSON).json()
    assert (results["rank_by"], results["lower_is_better"]) == ("rmse", True)
    assert [(run["team"], run["rank_range"]) for run in results["runs"]] == [
        ("Close", [1, 1]),
        ("Far", [2, 2]),
        ("Shifted", [3, 3]),
    ]
    low, high = results["runs"][0]["intervals"]["rmse"]
    assert 0 < low < results["runs"][0]["metrics"]["rmse"] < high

    page = client.get(PAGE).text
    assert list(dict.fromkeys(re.findall("Close|Far|Shifted", page[page.index("<tbody") :]))) == order(client)
    assert "Lower is better." in page
    assert texts(client.get(PAGE), "#sorted") == ["RMSE lower is better"]
    assert not texts(client.get(PAGE), "#outscored")
    assert "The table in detail" in page
    assert "The table in detail" not in client.get(PAGE, {"round": "post"}).text
    rows = csv.DictReader(io.StringIO(client.get(PAGE + "?format=csv").content.decode("utf-8-sig")))
    assert [row["team"] for row in rows] == order(client)

    close, shifted = (Run.objects.get(entry__team__name=name).pk for name in ("Close", "Shifted"))
    work()
    compared = client.get(f"/b/spring/compare/?a={shifted}&b={close}").text
    assert re.search(
        r"Close is significantly better than Shifted\..* ahead by 1\.\d+ in RMSE.* lower is better", compared
    )
    assert "RMSE\u00a0↓</abbr>" in compared
    assert "RMSE 2.0000. Signature" in client.get(f"/b/spring/runs/{shifted}/").text


def test_changing_the_metric_after_the_release_is_a_previewed_correction(load_with, organizer, client):
    load_with()
    assert order(client) == ["Shifted", "Close", "Far"]

    organizer.do(DATA_PAGE, "rank", rank_by="mae")
    work()
    assert "would be ranked by <strong>MAE</strong> (lower is better)" in organizer.get(DATA_PAGE).text
    preview = organizer.get(DATA_PAGE)
    assert texts(preview, "#test-1 summary") == ["Closed track, evaluation round: 3 places would change"]
    assert texts(preview, "#test-1 thead .figure") == ["Spearman now", "New: MAE\u00a0↓"]
    assert texts(preview, "#test-1 tbody tr:last-child .figure") == ["1.0000", "2.0000"]
    assert order(client)[0] == "Shifted"

    organizer.do(DATA_PAGE, "apply", revision=Revision.objects.get().pk, note="The official metric.")
    work()
    assert order(client) == ["Close", "Far", "Shifted"]
    load_with()  # A manifest that leaves the key out keeps it.
    assert order(client)[0] == "Close"


def test_organizers_choose_the_columns(load_with, organizer, client):
    def headings():
        return re.findall(r"sort=-?(spearman|pearson|kendall|rmse|mae)\b", client.get(PAGE).text)

    load_with(columns=["mae", "kendall"])
    assert headings() == ["spearman", "mae", "kendall"]
    organizer.do(DATA_PAGE, "show", columns=["rmse"])
    assert headings() == ["spearman", "rmse"]
    assert "kendall" in client.get(JSON).json()["runs"][0]["metrics"]


@pytest.mark.parametrize("keys", [{"rank_by": "bleu"}, {"columns": ["bleu"]}])
def test_a_metric_that_the_corpus_lacks_is_refused_with_those_that_it_has(load_with, keys):
    with pytest.raises(Refusal, match=r"no metric “bleu”.*spearman, pearson"):
        load_with(**keys)
    assert not Corpus.objects.filter(task="number").exists()
