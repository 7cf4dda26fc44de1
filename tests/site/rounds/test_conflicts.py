"""Sets of rounds that are out of order or would leak. Numbers are days: the evaluation runs from 20 to 30."""

import pytest

from submissions.domain.rules import round_conflicts, shapes
from submissions.models import Bakeoff, Round
from tests.bakeoffs import DAYS
from tests.site.rounds.organizing import day

pytestmark = pytest.mark.no_database

BLIND = {"is_official": True, "opens": 20, "closes": 30, "scores": 40, "table": 50}
LIVE = BLIND | {"live_share": 0.3}
LATER = {"opens": 41, "closes": 45, "scores": 46, "table": 50}


def unsaved_bakeoff(truth_release=None):
    dates = {name: day(number) for name, number in DAYS.items()}
    return Bakeoff(**dates, truth_release=truth_release and day(truth_release))


def causes(*all_keys, truth_release=None):
    bakeoff = unsaved_bakeoff(truth_release)
    rounds = []
    for number, keys in enumerate(all_keys):
        times = {name: day(value).isoformat() for name, value in keys.items() if type(value) is int}
        fields = shapes.PLAIN | {"slug": str(number), "title": f"R{number}"} | keys | times
        rounds.append(Round(bakeoff=bakeoff, **fields))
    return " ".join(round_conflicts.causes(rounds))


@pytest.mark.parametrize("shape", shapes.SHAPES)
def test_no_shape_has_a_conflict(shape):
    assert list(round_conflicts.causes(shapes.rounds_of(unsaved_bakeoff(), shape))) == []


@pytest.mark.parametrize(
    "rounds",
    [
        [BLIND, {"opens": 40}],
        [BLIND, {"opens": 10, "data": "development"}],
        [BLIND, BLIND],
        [BLIND, BLIND | LATER],
        [BLIND | {"corpora": ["ws/a"]}, {"opens": 20, "corpora": ["ws/b"]}],
        [BLIND | {"scores": "at_once", "table": "at_once"}],
        [BLIND | {"table": "never"}],
        [LIVE, {"opens": 40, "live_share": 0.3}],
    ],
)
def test_harmless_rounds_are_accepted(rounds):
    assert causes(*rounds) == ""


@pytest.mark.parametrize(
    ("rounds", "reason"),
    [
        ([{"opens": 20}], "needs an official round"),
        ([BLIND | {"opens": "at_once"}], "Say when the R0 round opens"),
        ([BLIND | {"closes": "at_once"}], "close as it opens"),
        ([BLIND | {"scores": "never"}], "Say when teams see"),
        ([BLIND, BLIND | {"title": "r0"}], "could not tell them apart"),
        ([BLIND | {"closes": 19}], "close before it opens"),
        ([BLIND | {"scores": 29}], "still be open when its scores are released"),
        ([BLIND | {"closes": "never"}], "still be open when its scores are released"),
        ([BLIND | {"table": "at_once"}], "public before its teams see their scores"),
        ([BLIND, {"opens": 39}], "cannot open while the R0 round holds back"),
        ([BLIND | {"corpora": ["ws/a"]}, {"opens": 25}], "cannot open while"),
        ([BLIND, {"opens": 10, "closes": 15}], "would have shown scores on the units"),
        ([BLIND, BLIND | {"scores": 35}], "would give away the second's"),
        ([BLIND, LIVE], "cannot open while"),
        ([BLIND, LIVE | LATER], "would have shown scores on the units"),
        ([LIVE, {"opens": 40, "live_share": 0.5}], "different live shares"),
        ([LIVE | {"scores": "at_once"}], "nothing would be hidden"),
        ([LIVE | {"data": "development"}], "share of the test data"),
        ([LIVE | {"live_share": 0.99}], "must lie between"),
        ([BLIND] * 51, "can have 50 rounds"),
    ],
)
def test_a_conflict_is_named(rounds, reason):
    assert reason in causes(*rounds)


def test_the_truth_comes_after_the_official_rounds_and_the_held_scores():
    assert causes(BLIND, {"opens": 50}, truth_release=40) == ""
    assert "could send it to the official" in causes(BLIND, truth_release=29)
    assert "holds its scores back" in causes(BLIND, truth_release=35)
