"""The sentences that open a table."""

from dataclasses import replace

import pytest

from scoring.tasks.base import Metric
from submissions.domain.caching import lru
from submissions.domain.results.lineup import recipe
from submissions.domain.results.opening import Opening
from submissions.web import pages
from tests.bakeoffs import run_text
from tests.site.addresses import RESULTS
from tests.site.browser import texts

PLAIN = Opening(["Alder"], 1, 4, 7, 0.4186, True, Metric("f1", "F", ""), "F", is_live=False, is_official=True)


def opening(client, address=RESULTS):
    return texts(client.get(address), ".opening")


@pytest.mark.parametrize(
    ("wrong", "expected"),
    [
        ({}, None),
        ({"A": 0}, "A has the best F, 1.0000. No other team is ranked."),
        ({"A": 40, "B": 0}, "B has the best F, 1.0000. It is significantly better than every other team."),
        ({"A": 0, "B": 2, "C": 40}, "A has the best F, 1.0000. One other team cannot be separated from it."),
        (
            {"A": 0, "B": 0, "C": 40},
            "A and B share the best F, 1.0000. They are significantly better than every other team.",
        ),
        (
            {"A": 0, "B": 0, "C": 0, "D": 0, "E": 1, "F": 2},
            "A, B and two other teams share the best F, 1.0000. Two other teams cannot be separated from them.",
        ),
    ],
)
def test_a_table_and_the_overview_say_who_won(finished, client, wrong, expected):
    finished(wrong)
    assert opening(client) == opening(client, "/b/spring/results/") == ([expected] if expected else [])


def test_it_speaks_of_the_whole_table_however_that_is_listed(finished, client, monkeypatch):
    finished({"<b>Zelkova</b>": 0, "Birch": 2, "Alder": 40})
    expected = ["<b>Zelkova</b> has the best F, 1.0000. One other team cannot be separated from it."]
    monkeypatch.setattr(pages, "ROWS_A_PAGE", 1)
    for query in ("", "?sort=f1", "?sort=team&page=3", "?primary=1", "?post=1"):
        assert opening(client, RESULTS + query) == expected
    lru.clear_all()
    monkeypatch.setattr(recipe, "MOST_RUNS_IN_REQUEST", 0)
    assert opening(client) == expected


def test_with_tracks_together_it_counts_teams_and_is_not_official(finished, client):
    in_open = [
        {"team": team, "track": "open", "text": run_text(wrong)} for team, wrong in (("A", 0), ("B", 1))
    ]
    finished({"A": 0, "B": 2}, in_open)
    assert opening(client, RESULTS + "?all_tracks=1") == [
        "In this unofficial table, A has the best F, 1.0000. One other team cannot be separated from it."
    ]


@pytest.mark.no_database
def test_the_other_cases():
    assert str(PLAIN) == "Alder has the best F, 0.4186. Four other teams cannot be separated from it."
    assert replace(PLAIN, is_live=True).winner == "In this live table, Alder has the best F, 0.4186."
    assert replace(PLAIN, rivals=1200).evidence.startswith("1,200 other teams")
    assert "no interval" in replace(PLAIN, has_interval=False).evidence
    errors = replace(PLAIN, metric=Metric("wer", "WER", "", lower_is_better=True), measure="WER")
    assert errors.winner == "Alder has the best WER, 0.4186 (lower is better)."
