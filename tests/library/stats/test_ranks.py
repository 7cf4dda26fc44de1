import itertools

import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

from scoring import rank_ranges
from scoring.stats import ranks, student
from tests.library.helpers import scorer
from tests.library.stats.runs import TRUTH, evidence, run_wrong_in


def test_rank_ranges_and_their_independence_of_order():
    runs = [
        run_wrong_in(range(20)),
        run_wrong_in(range(100, 200)),
        run_wrong_in(range(150, 252)),
        run_wrong_in(range(300)),
    ]
    prepared = scorer("ws", TRUTH)
    assert rank_ranges(prepared.score(runs)) == [(1, 1), (2, 3), (2, 3), (4, 4)]
    assert rank_ranges([prepared.score([run])[0] for run in runs[::-1]]) == [(4, 4), (2, 3), (2, 3), (1, 1)]


def test_identical_runs_have_p_one():
    results = scorer("ws", TRUTH).score([run_wrong_in(range(50))] * 2)
    p, _ = ranks._paired_tests([result.evidence for result in results])
    assert p.tolist() == [[1, 1], [1, 1]]
    assert rank_ranges(results) == [(1, 2), (1, 2)]


@pytest.mark.parametrize(("differing", "expected"), [(5, [(1, 2), (1, 2)]), (6, [(1, 1), (2, 2)])])
def test_runs_that_differ_in_five_units_are_never_separated(differing, expected):
    runs = [run_wrong_in([]), run_wrong_in(range(0, 70 * differing, 70))]
    assert rank_ranges(scorer("ws", TRUTH).score(runs)) == expected


def test_holm_steps_down_and_stops_at_the_first_failure():
    noise = np.random.default_rng(1).normal(size=(3, 2000)) / np.sqrt(2)

    def ranges(*scores):
        return ranks.rank_ranges([evidence(score, noise[run], run) for run, score in enumerate(scores)])

    # z = 2.1 passes alone (p = 0.036) and as Holm's last step, but not as its second (0.025).
    assert ranges(2.1, 0) == [(1, 1), (2, 2)]
    assert ranges(9, 2.1, 0) == [(1, 1), (2, 2), (3, 3)]
    assert ranges(4.2, 2.1, 0) == [(1, 2), (1, 3), (2, 3)]


def test_many_runs_can_still_be_separated():
    noise = np.random.default_rng(1).normal(size=(60, 2000))
    runs = [evidence(-20 * run, noise[run], run) for run in range(60)]
    assert ranks.rank_ranges(runs) == [(rank, rank) for rank in range(1, 61)]


@pytest.mark.parametrize("units", [10, 30, 1000])
@pytest.mark.parametrize("level", [0.05, 1e-5])
def test_the_approximation_to_students_t(units, level):
    exact = scipy.stats.t.isf(level / 2, units - 1) * np.sqrt(units / (units - 1))
    ours = student.from_normal(scipy.stats.norm.isf(level / 2), units)
    assert exact * 0.995 <= ours <= exact * 1.04
    assert student.as_normal(np.array(ours), units) == pytest.approx(scipy.stats.norm.isf(level / 2))


NOISE = np.random.default_rng(1).normal(size=(7, 2000)) * np.linspace(0.2, 2, 7)[:, None]


@given(st.lists(st.integers(0, 30), max_size=7))
def test_a_line_is_drawn_just_where_every_run_above_beats_every_run_below(scores):
    ranking = ranks.Ranking([evidence(score, NOISE[run], run) for run, score in enumerate(scores)])
    order = sorted(range(len(scores)), key=lambda run: -scores[run])
    assert ranking.below_a_line == [
        order[cut]
        for cut in range(1, len(order))
        if all(ranking.beats[pair] for pair in itertools.product(order[:cut], order[cut:]))
    ]


def test_the_margin_is_the_gap_at_which_a_pair_separates():
    alone, _ = ranks.Ranking([evidence(0, NOISE[run], run) for run in (0, 1)]).margins
    for factor, expected in ((0.99, [(1, 2)] * 2), (1.01, [(1, 1), (2, 2)])):
        assert (
            ranks.rank_ranges([evidence(alone * factor, NOISE[0], 0), evidence(0, NOISE[1], 1)]) == expected
        )


def test_an_unranked_run_is_placed_among_the_ranked_ones():
    ranked = [evidence(score, NOISE[0] * (-1) ** run, run) for run, score in enumerate((30, 20, 10))]
    unranked = [evidence(score, NOISE[1], 9) for score in (40, 20, 0)]
    assert ranks.places_among(ranked, unranked) == [
        ((1, 1), False, False),
        ((2, 3), True, False),
        ((4, 4), False, False),
    ]
    copies = ranks.places_among(ranked, [ranked[0], *[unranked[2]] * 40])
    assert copies == [((1, 2), True, True), ((4, 4), False, False), *[((4, 4), True, False)] * 39]


def test_building_on_earlier_tests_gives_the_same_verdicts_and_tests_only_new_pairs(monkeypatch):
    random = np.random.default_rng(0)
    runs = [evidence(random.uniform(0, 20), random.normal(size=2000), run) for run in range(40)]
    earlier = ranks.Ranking(runs[:36])
    later = [runs[36], *runs[35:1:-1], runs[37], runs[5]._replace()]
    afresh = ranks.Ranking(later)
    assert 0 < afresh.beats.sum() < len(later) * (len(later) - 1) / 2

    tested = []
    test = ranks._paired_tests
    monkeypatch.setattr(
        ranks, "_paired_tests", lambda new, *others: tested.append(len(new)) or test(new, *others)
    )
    built_on = ranks.Ranking(later, earlier.tests)
    assert tested == [3]
    assert (built_on.beats == afresh.beats).all()
    assert built_on.tests.p == pytest.approx(afresh.tests.p)
    assert built_on.margins == pytest.approx(afresh.margins)


def test_a_copy_of_a_ranked_run_has_that_runs_range_and_one_more_place():
    random = np.random.default_rng(0)
    ranked = [evidence(60 - run, random.normal(size=2000), run) for run in range(60)]
    ranking = ranks.Ranking(ranked)
    places = ranks.places_among(ranked, ranked, ranking.level)
    assert [place.rank_range for place in places] == [(best, worst + 1) for best, worst in ranking.ranges]
