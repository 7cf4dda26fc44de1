"""The heavy work, which reads the truth. No request of the web server comes here."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from django.db.models import Q
from django.utils import translation

from scoring import comparison
from submissions.domain.common.languages import ENGLISH
from submissions.domain.datasets import scorers
from submissions.domain.results.analyses import blocks, error_lists
from submissions.models import Analysis, Score

MOST_CONFUSIONS = 12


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
    [figures] = comparison.compare(scorers.analyst(edition), results, [(0, 1)])
    return asdict(figures) if figures else None


def _score(analysis: Analysis, sha256: str) -> Score:
    """Runs with the same key have the same score, so any of them will do, once it has its interval."""
    has_key = Q(rated_sha256=sha256) | Q(rated_sha256="", run__sha256=sha256)
    scores = analysis.edition.scores.filter(has_key).select_related("run").order_by("awaits_interval", "pk")
    first = scores[0]
    return first if first.intervals else scores.exclude(intervals={}).first() or first


MAKERS: dict[str, Callable[[Analysis], Any]] = {
    Analysis.Kind.BREAKDOWN: _breakdown,
    Analysis.Kind.ERRORS: _errors,
    Analysis.Kind.COMPARISON: _comparison,
}
