"""Where the figures of a restored bakeoff differ from those in its archive."""

import math
from collections.abc import Iterator

from submissions.domain.runs import extra_rows
from submissions.exchange.archive import reading, records, run_records
from submissions.exchange.archive.run_records import IS_LIVE_SCORE
from submissions.models import Bakeoff, Edition, ExtraRow, ExtraScore, Run, Score
from submissions.models.datasets.edition import IN_FORCE, IS_FINAL_SCORE

TOLERANCE = 1e-9
INTERVAL_ENDS = ("lower end", "upper end")


def differences(bakeoff: Bakeoff, archive: records.Archive) -> Iterator[str]:
    """A sentence for each figure that differs. Call it once the restored runs are scored."""
    for edition in Edition.objects.filter(IN_FORCE, corpus__bakeoff=bakeoff).order_by("pk"):
        yield from _in_edition(edition, archive)
    yield from _in_runs(bakeoff, archive)


def rescored_corpora(bakeoff: Bakeoff, archive: records.Archive) -> list[str]:
    """Those that another version of the scorer had scored."""
    current = Edition.objects.filter(corpus__bakeoff=bakeoff, is_current=True).order_by("pk")
    names = [
        str(edition.corpus)
        for edition in current
        if _is_of_other_version(archive.signatures.get(records.edition_key(edition)), edition)
    ]
    return list(dict.fromkeys(names))


def _is_of_other_version(signature: str | None, edition: Edition) -> bool:
    return signature is not None and f"version:{edition.scorer_version}" not in signature.split("|")


def _in_edition(edition: Edition, archive: records.Archive) -> Iterator[str]:
    key = records.edition_key(edition)
    signature = archive.signatures.get(key)
    # Another version of the scorer has another signature anyway, and then only the figures can tell.
    if signature != edition.signature and not _is_of_other_version(signature, edition):
        yield f"{key}: the signature was {signature} and is {edition.signature}"
    scores = {score.reference: score for score in edition.scores.filter(run=None)}
    for reference, figures in archive.references.get(key, {}).items():
        yield from _in_figures(f"The {reference} of {key}", figures, scores.get(reference))


def _in_runs(bakeoff: Bakeoff, archive: records.Archive) -> Iterator[str]:
    runs = Run.objects.filter(entry__corpus__bakeoff=bakeoff).select_related("entry__corpus").order_by("pk")
    scores = run_records.scores(runs, IS_FINAL_SCORE)
    live_scores = run_records.scores(runs, IS_LIVE_SCORE)
    # Runs that were sent after the restore come last, and have no record.
    for archived, run in zip(reading.runs_in_order(archive), runs, strict=False):
        yield from _in_figures(f"The {archived}", archived.run.score, scores.get(run.pk))
        yield from _in_figures(
            f"The {archived}, on the live share", archived.run.live_score, live_scores.get(run.pk)
        )
        if archived.run.extra_row and run.pk in scores:
            yield from _in_extra_row(archived, run)


def _in_extra_row(archived: reading.ArchivedRun, run: Run) -> Iterator[str]:
    extra_row = ExtraRow.objects.filter(run=run).first()
    if extra_row is None:  # An organizer has removed it since the restore.
        return
    edition = run.entry.corpus.editions.get(split=run.in_round.data, is_current=True)
    extra_rows.score(extra_row, edition)
    score = extra_row.scores.get(IS_FINAL_SCORE)
    name = f"The extra row of the {archived}"
    yield from _in_figures(name, archived.run.extra_score, score)
    live_score = extra_row.scores.filter(IS_LIVE_SCORE).first()
    yield from _in_figures(f"{name}, on the live share", archived.run.live_extra_score, live_score)


def _in_figures(
    name: str, archived: records.Figures | None, score: Score | ExtraScore | None
) -> Iterator[str]:
    if archived is None:
        return
    if score is None:
        yield f"{name} had a score and has none"
        return
    old = _by_name(archived)
    new = _by_name(records.Figures.model_validate(score))
    added = score.metrics.keys() - archived.metrics.keys()  # By a later scorer. They contradict nothing.
    for key in old | new:
        if key not in added and not _is_same(old.get(key), new.get(key)):
            yield f"{name}: {key} was {old.get(key)} and is {new.get(key)}"


def _is_same(old: float | None, new: float | None) -> bool:
    if old is None or new is None:
        return old is new
    return math.isclose(old, new, abs_tol=TOLERANCE)


def _by_name(figures: records.Figures) -> dict[str, float | None]:
    named = dict(figures.metrics)
    for key, interval in figures.intervals.items():
        for end, value in zip(INTERVAL_ENDS, interval, strict=False):
            named[f"the {end} of {key}"] = value
    return named
