"""The columns of figures. Those of the metrics are as the task describes them."""

import math
from collections.abc import Callable
from operator import attrgetter

from django.utils.translation import gettext

from scoring.messages import paragraph
from scoring.tasks.base import Metric
from submissions.domain.results.table_rows import TableRow
from submissions.templatetags import text
from submissions.web.public.columns.column import StandingsColumn


def metric(shown: Metric, css: str = "figure") -> StandingsColumn:
    unexplained = "" if shown.meaning else gettext("From the organizers' own scorer.")
    # In the table's head, the usual "↓" would stand beside the opposite arrow of the sort order.
    in_words = (gettext(shown.label), gettext("lower is better")) if shown.lower_is_better else None
    return StandingsColumn(
        text.heading_of(shown),
        over_two_lines=in_words,
        meaning=paragraph(unexplained, text.meaning_of(shown)),
        css=css,
        show=lambda row: text.figure(row, shown),
        sort_key=lambda row: _worst_if_undefined(row.metrics[shown.key], shown.sign),
        highest_first=not shown.lower_is_better,
    )


def interval(ranking: Metric) -> StandingsColumn:
    def worse_end(row: TableRow) -> float:
        ends = row.intervals.get(ranking.key)
        return _worst_if_undefined(ends[ranking.lower_is_better] if ends else None, ranking.sign)

    return StandingsColumn(
        gettext("95%% interval") % (),  # The templates share this message, and double its per cent sign.
        meaning=gettext("The interval of %(metric)s.") % {"metric": gettext(ranking.label)},
        css="figure interval",
        show=lambda row: text.interval(row, ranking),
        sort_key=worse_end,
        highest_first=not ranking.lower_is_better,
    )


def of_topline(ranking: Metric) -> StandingsColumn:
    meaning = gettext("%(metric)s as a share of the topline's.") % {"metric": gettext(ranking.label)}
    return _share(attrgetter("of_topline"), gettext("Share of the topline's score"), meaning)


def of_gap() -> StandingsColumn:
    meaning = gettext("How far the run is on the way from the baseline to the topline.")
    return _share(attrgetter("of_gap"), gettext("Progress from baseline to topline"), meaning)


def _share(share_of: Callable[[TableRow], float | None], label: str, meaning: str) -> StandingsColumn:
    return StandingsColumn(
        label,
        meaning=paragraph(meaning, gettext("Unlike scores, it can be compared between corpora.")),
        css="figure share",
        show=lambda row: text.escaped_figure(text.percent(share_of(row))),
        sort_key=lambda row: _worst_if_undefined(share_of(row)),
        highest_first=True,
    )


def _worst_if_undefined(value: float | None, sign: int = 1) -> float:
    return -sign * math.inf if value is None else value
