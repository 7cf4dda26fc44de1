"""A bakeoff's runs with their scores, as an archive records them."""

from collections import defaultdict
from typing import Any

from django.db.models import Q

from submissions.domain.rules import participation
from submissions.models import Bakeoff, ExtraRow, ExtraScore, Part, Score, StoredFile
from submissions.models.datasets.edition import IS_FINAL_SCORE
from submissions.models.runs.run import RunQuerySet

IS_LIVE_SCORE = Q(edition__whole__is_current=True, edition__part=Part.LIVE)


def scores(runs: RunQuerySet, condition: Q) -> dict[int | None, Score]:
    """By the run's number."""
    return {
        score.run_id: score for score in Score.objects.filter(condition, run__in=runs).defer(*Score.ARRAYS)
    }


def by_entry(bakeoff: Bakeoff, to_pack: dict[str, StoredFile]) -> dict[int, list[dict[str, Any]]]:
    """It adds the runs' files to those to pack."""
    runs = participation.runs_of(bakeoff)
    extra_rows = {extra_row.run_id: extra_row for extra_row in ExtraRow.objects.filter(run__in=runs)}
    final_scores = scores(runs, IS_FINAL_SCORE)
    live_scores = scores(runs, IS_LIVE_SCORE)
    final_extra_scores = _extra_scores(runs, IS_FINAL_SCORE)
    live_extra_scores = _extra_scores(runs, IS_LIVE_SCORE)

    records = defaultdict(list)
    for run in runs.prefetch_related("notes").order_by("pk"):
        path = f"runs/{run.sha256}"  # Runs with the same bytes share a file.
        to_pack[path] = run
        record = {
            "number": run.pk,
            "file": path,
            "fields": run,
            "has_failed": run.has_failed,
            "notes": list(run.notes.all()),
            "score": final_scores.get(run.pk),
            "live_score": live_scores.get(run.pk),
            "extra_row": extra_rows.get(run.pk),
            "extra_score": final_extra_scores.get(run.pk),
            "live_extra_score": live_extra_scores.get(run.pk),
        }
        records[run.entry_id].append(record)
    return records


def _extra_scores(runs: RunQuerySet, condition: Q) -> dict[int, ExtraScore]:
    found = ExtraScore.objects.filter(condition, row__run__in=runs).select_related("row")
    return {score.row.run_id: score for score in found}
