"""For an export of many runs' pages. A few queries for all of them replace as many for each."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from submissions.domain.caching.by_content import code_version
from submissions.models import Analysis, Bakeoff, Edition, Run, Score
from submissions.models.datasets.edition import IN_FORCE

KINDS = (Analysis.Kind.BREAKDOWN, Analysis.Kind.COMPARISON)

AnalysisKey = tuple[int, str, str, str]  # Its edition, kind and two hashes.


@dataclass
class Records:
    """It says nothing of who may see them. What it lacks is looked for in the database."""

    runs: dict[str, Run] = field(default_factory=dict)  # By number, as an address writes it.
    scores_by_run: dict[tuple[int, int], Score] = field(default_factory=dict)  # Both by edition first.
    scores_by_key: dict[tuple[int, str], Score] = field(default_factory=dict)
    analyses: dict[AnalysisKey, Analysis] = field(default_factory=dict)

    def covers(self, key: AnalysisKey) -> bool:
        """Whether that analysis would be here, if it were stored."""
        edition_id, kind, *hashes = key
        return kind in KINDS and all(
            (edition_id, sha256) in self.scores_by_key for sha256 in hashes if sha256
        )


_records: ContextVar[Records | None] = ContextVar("records", default=None)


def records() -> Records:
    return _records.get() or Records()


def key_of(analysis: Analysis) -> AnalysisKey:
    return analysis.edition_id, analysis.kind, analysis.run_sha256, analysis.other_sha256


@contextmanager
def of_runs(bakeoff: Bakeoff, numbers: Collection[int]) -> Iterator[None]:
    """The analyses that are added meanwhile are stored together at the end."""
    fetched = _fetch(bakeoff, numbers) if numbers else Records()
    token = _records.set(fetched)
    try:
        yield
    finally:
        _records.reset(token)
    unstored = [analysis for analysis in fetched.analyses.values() if analysis.pk is None]
    Analysis.objects.bulk_create(unstored, ignore_conflicts=True)


def _fetch(bakeoff: Bakeoff, numbers: Collection[int]) -> Records:
    runs = Run.objects.filter(entry__corpus__bakeoff=bakeoff).select_related("entry__team")
    by_id = runs.prefetch_related("notes").in_bulk(numbers)
    fetched = Records({str(number): run for number, run in by_id.items()})
    in_force = Edition.objects.filter(IN_FORCE, corpus__bakeoff=bakeoff)
    for score in Score.objects.filter(run__in=list(by_id), edition__in=in_force):
        assert score.run_id
        run = score.run = by_id[score.run_id]
        fetched.scores_by_run[score.edition_id, run.pk] = score
        if not score.awaits_interval:
            fetched.scores_by_key[score.edition_id, score.rated_sha256 or run.sha256] = score
    hashes = {sha256 for _, sha256 in fetched.scores_by_key}
    analyses = Analysis.objects.filter(
        edition__in={edition_id for edition_id, _ in fetched.scores_by_key},
        kind__in=KINDS,
        run_sha256__in=hashes,
        other_sha256__in={"", *hashes},
        code_version=code_version(),
    )
    fetched.analyses = {key_of(analysis): analysis for analysis in analyses}
    return fetched
