"""A row of a table: a run, a run's extra row, the baseline or the topline."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Annotated

from django.utils.translation import gettext, gettext_noop, ngettext
from pydantic import PlainSerializer

from scoring.tasks.base import Metric
from submissions.domain.results.lineup.packed_figures import Figures, PackedFigures
from submissions.domain.results.run_query import ListedRun
from submissions.domain.rules.visibility import Viewer
from submissions.models import Edition, ExtraScore, Reference, Run, Score

EARLIER_USE = gettext_noop("The team declared earlier use of this corpus.")


class Unranked(StrEnum):
    """Why a run's row has no place."""

    EXTRA_ROW = "extra_row"
    DISQUALIFIED = "disqualified"
    EXCLUDED = "excluded"
    NO_SCORE = "no_score"
    LATER_ROUND = "later_round"
    OTHER_RUN_COUNTS = "other_run_counts"


UNRANKED_IN_WORDS = {
    Unranked.EXTRA_ROW: gettext_noop("Not ranked: the same run with its labels mapped"),
    Unranked.DISQUALIFIED: gettext_noop("Not ranked: disqualified"),
    Unranked.EXCLUDED: gettext_noop("Not ranked: the organizers left this team out"),
    Unranked.NO_SCORE: gettext_noop("Not ranked: it has no score"),
    Unranked.LATER_ROUND: gettext_noop("Not ranked: sent after the deadline"),
    Unranked.OTHER_RUN_COUNTS: gettext_noop("Not ranked: another run of the team counts"),
}


@dataclass(slots=True)
class TableRow:
    name: str
    metrics: Annotated[Figures, PlainSerializer(dict, dict[str, float | None])]
    intervals: dict[str, list[float]]
    notices: list[str]
    team: str | None = None  # None for the baseline and the topline.
    run: str | None = None
    number: int | None = None
    url: str | None = None  # The path of the run's page.
    track: str | None = None
    round: str | None = None
    primary: bool = False
    rank: int | None = None  # The place by score. Equal scores share one.
    rank_range: tuple[int, int] | None = None
    would_rank: tuple[int, int] | None = None  # Of a post run that is set against the official ones.
    below_a_line: bool = False  # Every ranked run above beats this one and every one below.
    unranked_because: Unranked | None = None
    # These two are by the paired test. The one above is the next better run that has a rank range.
    not_separated_from_above: bool = False
    not_separated_from_best: bool = False
    # These two are by the 2006 bakeoff's rule.
    overlaps_previous: bool = False
    overlaps_leader: bool = False
    of_topline: float | None = None
    of_gap: float | None = None  # The share of the way from the baseline to the topline.
    disqualified: bool = False
    excluded: bool = False  # The organizers have left its team out of the official ranking.
    mapping: dict[str, str] | None = None  # Of a run's extra row.
    notes: list[str] = field(default_factory=list)
    team_runs: int | None = None  # In a live table: how many runs its team has sent to this track and round.
    last_upload: datetime | None = None  # When the latest of them came.
    answers: dict[str, str] = field(default_factory=dict)  # By the key of each question that is a column.


def reference_rows(edition: Edition) -> list[TableRow]:
    scores = edition.scores.filter(run=None).defer(*Score.ARRAYS).order_by("reference")
    return [
        TableRow(score.reference, _in_column_order(edition, score.metrics), score.intervals, [])
        for score in scores
    ]


def row_of_run(viewer: Viewer, edition: Edition, run: Run, score: Score) -> TableRow:
    row = public_row(viewer.name_of(run.entry.team), edition, run, score)
    return replace(row, notices=list(score.notices)) if viewer.may_see_run(run) else row


def public_row(team: str, edition: Edition, run: Run | ListedRun, score: Score | ListedRun) -> TableRow:
    """As everyone may see it: its notices, which quote the run, are only counted."""
    return TableRow(
        f"{team} {run.label}",
        _in_column_order(edition, score.metrics),
        score.intervals,
        _notice_count(len(score.notices)) if score.notices else [],
        team=team,
        run=run.label,
        number=run.pk,
        url=f"{edition.corpus.bakeoff.get_absolute_url()}runs/{run.pk}/",
        track=run.entry.track,
        round=run.round,
        disqualified=run.is_disqualified,
    )


def extra_row(edition: Edition, run_row: TableRow, score: ExtraScore) -> TableRow:
    """Made from the run's own row, before that is ranked."""
    return replace(
        run_row,
        primary=False,
        name=gettext("%(run)s (mapped)") % {"run": run_row.name},
        metrics=_in_column_order(edition, score.metrics),
        intervals=score.intervals,
        notices=[],
        mapping=score.row.mapping,
        notes=[
            gettext("An extra row, not ranked, with %(mapping)s: %(reason)s")
            % {"mapping": score.row, "reason": score.row.reason}
        ],
    )


def why_unranked(row: TableRow, ranking: Metric, round: str) -> Unranked | None:
    """For a run's row in that round's table."""
    if row.rank:
        return None
    if row.mapping:
        return Unranked.EXTRA_ROW
    if row.disqualified:
        return Unranked.DISQUALIFIED
    if row.excluded:
        return Unranked.EXCLUDED
    if row.metrics[ranking.key] is None:
        return Unranked.NO_SCORE
    return Unranked.OTHER_RUN_COUNTS if row.round == round else Unranked.LATER_ROUND


def add_shares(rows: list[TableRow], references: list[TableRow], ranking: Metric) -> None:
    """For the rows and for the references."""
    set_shares(rows + references, references, ranking)


def set_shares(rows: list[TableRow], references: list[TableRow], ranking: Metric) -> None:
    """Set `of_topline` and `of_gap`. Unlike scores, these can be compared between corpora."""
    key = ranking.key
    values = {row.name: row.metrics[key] for row in references}
    baseline = values.get(Reference.BASELINE)
    topline = values.get(Reference.TOPLINE)
    if topline is None:
        return
    for row in rows:
        value = row.metrics[key]
        if value is None:
            continue
        if topline > 0 and not ranking.lower_is_better:  # A share of the topline's errors would say nothing.
            row.of_topline = round(value / topline, 6)
        if baseline is not None and ranking.sign * (topline - baseline) > 0:
            row.of_gap = round((value - baseline) / (topline - baseline), 6)


def _in_column_order(edition: Edition, metrics: Figures) -> Figures:
    if isinstance(metrics, PackedFigures):
        return metrics
    # PostgreSQL does not keep the order of a JSON object's keys.
    return {column["key"]: metrics.get(column["key"]) for column in edition.columns}


def _notice_count(number: int) -> list[str]:
    summary = ngettext(
        "Scored with %(number)s notice, which the team and the organizers can read.",
        "Scored with %(number)s notices, which the team and the organizers can read.",
        number,
    )
    return [summary % {"number": f"{number:,}"}]
