"""The heavy work, which reads the truth. No request of the web server comes here."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from django.db.models import Case, When
from django.utils import translation

from scoring import comparison
from scoring.arrays import Floats
from submissions.domain.caching.lru import MB, LruCache
from submissions.domain.common.languages import ENGLISH
from submissions.domain.datasets import scorers
from submissions.domain.results.analyses import blocks, error_lists, read_ahead
from submissions.models import Analysis, Score
from submissions.models.runs.score import score_key

MOST_CONFUSIONS = 12
BYTES_PER_KEY = 200

_score_ids = LruCache[dict[str, int]](16 * MB)  # By edition, and then by key.
_swapped_sums = LruCache[Floats](24 * MB)  # A table's top runs are each compared with all the others.


def content_of(analysis: Analysis) -> bytes:
    """It is the same for every viewer, so it is made in English."""
    with translation.override(ENGLISH):
        return blocks.pack(MAKERS[analysis.kind](analysis))


def _breakdown(analysis: Analysis) -> Any:
    score = _score(analysis, analysis.run_sha256)
    assert score.run
    analyst = scorers.analyst(analysis.edition)
    whole = analyst.breakdown(analyst.review(score.run.read()), score.read_tally())
    return asdict(replace(whole, confusions=whole.confusions[:MOST_CONFUSIONS]))


def _errors(analysis: Analysis) -> Any:
    score = _score(analysis, analysis.run_sha256)
    assert score.run
    analyst = scorers.analyst(analysis.edition)
    review = analyst.review(score.run.read())
    return error_lists.write(analysis, review, analyst.worst_rows(review, score.read_tally()))


def _comparison(analysis: Analysis) -> Any:
    edition = analysis.edition
    scores = [_score(analysis, sha256) for sha256 in (analysis.run_sha256, analysis.other_sha256)]
    results = [score.result(edition) for score in scores]
    # The analyst is a scorer too, so the worker holds each truth once.
    [figures] = comparison.compare(scorers.analyst(edition), results, [(0, 1)], _swapped_sums)
    return asdict(figures) if figures else None


def _score(analysis: Analysis, sha256: str) -> Score:
    """Runs with the same key have the same score, so any of them will do, once it has its interval."""
    edition = analysis.edition
    if fetched := read_ahead.records().scores_by_key.get((edition.pk, sha256)):
        return fetched
    scores = edition.scores.select_related("run")
    # Looking for a key goes through all the edition's scores, so that is done once for all keys.
    if known_id := (_score_ids.get(edition.pk) or {}).get(sha256):
        for score in scores.filter(pk=known_id):
            if score.run and sha256 == (score.rated_sha256 or score.run.sha256) and not score.awaits_interval:
                return score
    keyed = edition.scores.values_list(score_key("rated_sha256", "run__sha256"), "pk")
    score_ids = dict(keyed.order_by(Case(When(intervals={}, then=0), default=1), "-pk"))
    _score_ids.put(edition.pk, score_ids, BYTES_PER_KEY * len(score_ids))
    return scores.get(pk=score_ids[sha256])


MAKERS: dict[str, Callable[[Analysis], Any]] = {
    Analysis.Kind.BREAKDOWN: _breakdown,
    Analysis.Kind.ERRORS: _errors,
    Analysis.Kind.COMPARISON: _comparison,
}
