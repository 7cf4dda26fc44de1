import numpy as np
import pytest
from scipy import stats

from scoring import Result, Scorer, ScorerFailed, Share, make_task, rank_ranges
from scoring.analysis import Analyst
from scoring.comparison import compare
from scoring.programs import sandbox
from scoring.stats import boards, ranks, tallies
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.jackknife import Jackknife
from tests.library.custom.scorers import (
    ACCURACY,
    BY_LINE,
    METRICS,
    function,
    labels,
    lines,
    prepared,
    program,
    scored,
    table,
    with_errors,
)
from tests.library.helpers import file

TRUE = labels(400)
ERRORS = [range(40), range(20, 62), range(150), range(43)]


@pytest.fixture(scope="module")
def scorer():
    return prepared(function(metrics=METRICS), table(TRUE), kind=Analyst)


@pytest.fixture(scope="module")
def results(scorer):
    return scorer.score([file(table(with_errors(TRUE, wrong))) for wrong in ERRORS])


def scores_without(scorer, wrong):
    is_right = ~np.isin(np.arange(400), wrong)
    return np.array([is_right[scorer.bootstrap.group_of_row != group].mean() for group in range(40)])


def standard_error(values):
    return np.sqrt(39 * values.var())


def test_the_interval_is_the_jackknifes_with_students_t(scorer, results):
    error = standard_error(scores_without(scorer, ERRORS[0]))
    assert np.bincount(scorer.bootstrap.group_of_row).tolist() == [10] * 40
    assert results[0].evidence.effective_units == 40
    assert results[0].evidence.replicates.std(ddof=1) == pytest.approx(error)
    margin = stats.t.ppf(0.975, 39) * error
    assert results[0].intervals["accuracy"] == pytest.approx((0.9 - margin, 0.9 + margin), abs=0.05 * margin)


def test_stored_results_are_ranked_and_compared_without_the_scorer(scorer, results, monkeypatch):
    monkeypatch.setattr(sandbox, "run", None)
    stored = [
        Result(
            "",
            result.metrics,
            result.intervals,
            [],
            tallies.unpack(tallies.pack(result.tally)),
            result.evidence,
        )
        for result in results
    ]
    assert rank_ranges(stored) == [(1, 3), (1, 3), (4, 4), (1, 3)]
    near, far, few = compare(scorer, stored, [(0, 1), (0, 2), (0, 3)])
    gaps = scores_without(scorer, ERRORS[0]) - scores_without(scorer, ERRORS[1])
    assert near.p == pytest.approx(2 * stats.t.sf(0.005 / standard_error(gaps), 39), abs=0.15)
    assert near.interval[1] - near.difference == pytest.approx(2.03 * standard_error(gaps), rel=0.05)
    assert (far.is_significant, far.lost, far.won + far.tied) == (True, 0, 40)
    assert (few.p, few.won) == (pytest.approx(0.25, abs=0.02), 3)
    assert scorer.breakdown(scorer.review(file(table(TRUE))), stored[0].tally).sections == []


def test_a_board_combines_the_evidence(results):
    columns = [boards.Column(name, 1, [result.evidence for result in results]) for name in "ab"]
    combined = boards.combine(columns)[0]
    assert combined.score == 0.9
    assert combined.replicates.std() == pytest.approx(results[0].evidence.replicates.std() / 2**0.5, rel=0.05)


@pytest.mark.parametrize("by_rank", [False, True])
def test_a_board_separates_nobody_by_scores_that_have_no_interval(results, by_rank):
    unknown = np.full(2000, np.nan)
    runs = [results[place].evidence._replace(replicates=unknown) for place in (0, 2)]
    combined = boards.combine([boards.Column(name, 1, runs) for name in "ab"], by_rank=by_rank)
    assert combined[0].score > combined[1].score
    assert ranks.rank_ranges(combined) == [(1, 2), (1, 2)]


def test_the_score_can_come_before_its_interval(scorer, results):
    first = scored(scorer, table(with_errors(TRUE, ERRORS[0])))
    assert (first.metrics, first.intervals, first.notices) == (results[0].metrics, {}, [])
    assert rank_ranges([first, results[2]]) == [(1, 2), (1, 2)]


def test_where_lower_is_better():
    source = ACCURACY.replace("==", "!=").replace("accuracy", "errors") + "LOWER_IS_BETTER = {'errors'}"
    scorer = prepared(function(source), table(TRUE))
    results = scorer.score([file(table(with_errors(TRUE, wrong))) for wrong in (ERRORS[2], ERRORS[0])])
    [comparison] = compare(scorer, results, [(0, 1)])
    assert rank_ranges(results) == [(2, 2), (1, 1)]
    assert (comparison.difference, comparison.won) == (0.275, 0)


def test_groups_hold_whole_documents_and_are_fewer_for_a_tiny_set():
    documents = file(lines(f"d{row // 8}" for row in range(400)))
    scorer = Scorer(
        make_task("custom"), file(table(TRUE)), scorer=function(metrics=METRICS), documents=documents
    )
    assert np.ptp(scorer.bootstrap.group_of_row.reshape(50, 8), axis=1).max() == 0
    assert 30 < scorer.effective_units < 40
    assert sorted(Jackknife(Bootstrap(3)).group_of_row) == [0, 1, 2]


@pytest.mark.parametrize("kind", ["function", "program"])
def test_a_part_gives_the_scorer_only_its_units(kind):
    crash = "assert 'boom' not in run"
    given = function(ACCURACY.replace("    return", f"    {crash}\n    return"), metrics=METRICS)
    if kind == "program":
        given = program(BY_LINE + crash, metrics=METRICS)
    scorer = prepared(given, lines(TRUE), lines(f"text {row}" for row in range(400)), run_name="answer.txt")
    share = Share(0.3, "seed", is_live=True)
    live_rows = scorer.part(share).chosen_rows.tolist()
    run = with_errors(TRUE, live_rows[:12])
    run[scorer.part(share.rest).chosen_rows[0]] = "boom"
    live, rest = scorer.score_parts(file(lines(run)), [share, share.rest])
    assert live.metrics["accuracy"] == pytest.approx(1 - 12 / len(live_rows)) and live.intervals
    assert isinstance(rest, ScorerFailed)
    first = scored(scorer.without_intervals().part(share), lines(run), at_once=False)
    assert (first.metrics, first.intervals) == (live.metrics, {})
    assert scorer.part(share).task.gives_intervals
