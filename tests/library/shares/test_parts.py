"""A part scores as files cut down to its units would, and the live part knows nothing of the other answers."""

import pytest

from scoring import Share
from scoring.analysis import Analyst
from scoring.comparison import compare
from scoring.stats import tallies
from scoring.tasks import BUILT_IN
from tests.library.shares.corpora import CORPORA

UNITS = range(120)
every_corpus = pytest.mark.parametrize("corpus", CORPORA, ids=str)


def figures(scorer, results):
    """All that a table shows or stores, exactly."""
    of_runs = [
        (
            result.metrics,
            result.intervals,
            result.evidence.replicates.tobytes(),
            result.evidence.fingerprints.tobytes(),
            tallies.totals(result.tally).round(9).tolist(),
        )
        for result in results
    ]
    of_corpus = scorer.metrics, scorer.ranking, scorer.unit, scorer.units, scorer.rows, scorer.effective_units
    return of_corpus, of_runs, compare(scorer, results, [(0, 1)])


def analysis(analyst, run, result):
    review = analyst.review(run)
    shown = list(map(review.show, range(analyst.rows)))
    worst = analyst.worst_rows(review, result.tally)
    return analyst.breakdown(review, result.tally), review.mistakes, shown, worst


def test_every_task_has_a_corpus_here():
    assert {corpus.task for corpus in CORPORA} == set(BUILT_IN) - {"custom"}  # Its own tests cover that one.


@every_corpus
def test_a_part_scores_as_files_cut_down_to_its_units(corpus):
    """With so many documents that each part's own files would be resampled by document too."""
    all_units = range(360) if corpus.document_mark else UNITS
    live = Share(0.3, "secret", is_live=True)
    rest_units = corpus.scorer(all_units).part(live.rest).chosen_rows.tolist()
    whole = corpus.scorer(all_units, swapped=rest_units[::2], kind=Analyst)
    runs = [corpus.run(all_units, name=name) for name in ("first", "second")]
    by_side = zip(*(whole.score_parts(run, [live, live.rest]) for run in runs), strict=True)
    covered = []
    for share, results in zip([live, live.rest], by_side, strict=True):
        part = whole.part(share)
        units = part.chosen_rows.tolist()
        covered += units
        alone = corpus.scorer(units, swapped=rest_units[::2], kind=Analyst)
        short_runs = [corpus.run(units, name=run.name) for run in runs]
        expected = alone.score(short_runs)
        assert figures(part, results) == figures(alone, expected)
        assert analysis(part, runs[0], results[0]) == analysis(alone, short_runs[0], expected[0])
    assert sorted(covered) == list(all_units)


@every_corpus
@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 8))])
def test_the_live_part_is_the_same_whatever_the_other_answers(corpus, seed):
    share = Share(0.4, f"secret {seed}", is_live=True)
    first = corpus.scorer(UNITS, seed, kind=Analyst)
    twin = corpus.scorer(UNITS, seed, first.part(share.rest).chosen_rows.tolist(), kind=Analyst)
    runs = [corpus.run(UNITS, seed, name) for name in ("first", "second")]

    def seen(whole):
        part = whole.part(share)
        results = part.score(runs)
        return (
            part.chosen_rows.tolist(),
            figures(part, results),
            [result.notices for result in results],
            part.signature,
            part.warnings,
            analysis(part, runs[0], results[0]),
        )

    assert seen(first) == seen(twin)
    rests = [whole.part(share.rest) for whole in (first, twin)]
    assert rests[0].signature != rests[1].signature
    assert rests[0].score(runs[:1])[0].metrics != rests[1].score(runs[:1])[0].metrics


@every_corpus
def test_correcting_one_live_answer_changes_the_live_signature(corpus):
    share = Share(0.3, "secret", is_live=True)
    part = corpus.scorer(UNITS).part(share)
    corrected = corpus.scorer(UNITS, swapped=part.chosen_rows[:2].tolist()).part(share)
    assert corrected.signature != part.signature
