import numpy as np
import pytest

from scoring import File, Scorer, make_task
from scoring.comparison import compare
from scoring.ratings import means
from scoring.ratings.scorer import RatedAnalyst, RatedScorer
from scoring.ratings.stored import Measure, RatedFile, Ratings, RunRatings
from scoring.scorer import rank_ranges
from scoring.stats.permutation import Permutations
from scoring.stats.shares import Share

LINES = 120
TRUTH = File("truth", "".join(f"the {'big ' * (n % 9)}cat sat on mat {n}\n" for n in range(LINES)).encode())
SOURCE = File("source", "".join(f"die Katze sitzt auf Matte {n}\n" for n in range(LINES)).encode())
RUN = TRUTH.data.replace(b"big cat", b"big dog")
NOISE = np.random.default_rng(0).normal(size=(3, LINES))


def scorer_of(by_run, rank_by="da", lower_is_better=False, kind=RatedScorer):
    """A run's ratings are of its first lines."""
    runs = {
        key: RunRatings([str(n + 1) for n in range(len(values))], np.array(values, float)[:, None])
        for key, values in by_run.items()
    }
    ratings = Ratings("", "", False, [Measure("da", lower_is_better)], runs)
    return kind(make_task("mt", "en", {"rank_by": rank_by}), TRUTH, input=SOURCE, ratings=ratings)


def score(scorer, keys):
    return scorer.score([RatedFile(key, RUN, key) for key in keys])


@pytest.mark.parametrize(("lower_is_better", "ranks"), [(False, [(1, 1), (2, 2)]), (True, [(2, 2), (1, 1)])])
def test_equal_files_rank_by_their_own_ratings(lower_is_better, ranks):
    scorer = scorer_of({"a": NOISE[0] + 1, "b": NOISE[1, :60]}, lower_is_better=lower_is_better)
    results = a, b, unrated = score(scorer, "abc")
    assert (a.metrics["da"], b.metrics["da"]) == pytest.approx((NOISE[0].mean() + 1, NOISE[1, :60].mean()))
    assert [result.metrics["rated_items"] for result in results] == [120, 60, None]
    assert a.metrics["bleu"] == unrated.metrics["bleu"] > 0
    assert rank_ranges(results) == [*ranks, None]
    low, high = b.intervals["da"]
    assert high - low == pytest.approx(4 * NOISE[1, :60].std() / 60**0.5, rel=0.1)

    tested, untested = compare(scorer, results, [(0, 1), (0, 2)])
    assert tested.is_significant
    assert untested is None
    higher = int((NOISE[0, :60] + 1 > NOISE[1, :60]).sum())
    assert (tested.lost if lower_is_better else tested.won, tested.won + tested.lost) == (higher, 60)


@pytest.mark.parametrize("rank_by", ["", "chrf"])
def test_ratings_that_do_not_rank_change_no_other_figure(rank_by):
    [plain] = Scorer(make_task("mt", "en", {"rank_by": rank_by}), TRUTH, input=SOURCE).score([File("a", RUN)])
    [rated] = score(scorer_of({"a": [1, 2]}, rank_by), "a")
    assert rated.metrics == plain.metrics | {"da": 1.5, "rated_items": 2}
    assert rated.intervals == plain.intervals
    assert (rated.evidence.fingerprints == plain.evidence.fingerprints).all()


def test_a_run_with_very_few_ratings_is_never_separated_and_widens_no_interval():
    by_run = {"a": NOISE[0] + 1, "b": NOISE[1]}
    results = score(scorer_of(by_run | {"c": [9, 9, 9]}), "abc")
    assert rank_ranges(results) == [(1, 2), (2, 3), (1, 3)]
    assert results[2].intervals == {}
    assert results[0].intervals == score(scorer_of(by_run), "a")[0].intervals


def test_on_the_same_items_the_test_is_the_plain_permutation_test():
    tallies = [means.tally_of(NOISE[0] + 0.1), means.tally_of(NOISE[1])]
    assert means.p_value(*tallies) == Permutations(tallies, means.mean).p_value(0, 1)


def test_equal_runs_with_unequally_many_ratings_are_seldom_separated():
    """Swapping the ratings themselves would separate about a quarter of them."""
    random = np.random.default_rng(1)
    p_values = []
    for _ in range(150):
        first, second = 70 + random.normal(size=(2, 200))
        second[20:] = np.nan
        p_values.append(means.p_value(means.tally_of(first), means.tally_of(second)))
    assert np.mean(np.array(p_values) <= 0.05) < 0.1


def test_nothing_of_a_live_part_depends_on_the_other_ratings():
    share = Share(0.4, "seed", is_live=True)
    scorer = scorer_of({"a": NOISE[0]})
    is_live = np.isin(np.arange(LINES), scorer.part(share).chosen_rows)
    twin = scorer_of({"a": np.where(is_live, NOISE[0], 99), "b": np.where(is_live, np.nan, 1)})

    def seen(whole, side):
        part = whole.part(side)
        [result] = whole.score_parts(RatedFile("a", RUN, "a"), [side])
        return part.signature, part.metrics, part.effective_units, result.metrics, result.intervals

    assert seen(scorer, share) == seen(twin, share)
    assert seen(scorer, share)[3]["da"] == pytest.approx(NOISE[0, is_live].mean())
    assert seen(twin, share.rest)[3]["da"] == 99


def test_a_breakdown_counts_only_rated_items():
    analyst = scorer_of({"a": NOISE[0, :70]}, kind=RatedAnalyst)
    review = analyst.review(File("a", RUN))
    rated, unrated = (analyst.breakdown(review, result.tally) for result in score(analyst, "ab"))
    assert sum(group.size for group in rated.sections[0].groups) == 70
    assert unrated.sections == []
