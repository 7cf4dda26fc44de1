"""Fragments that a page repeats up to a hundred times. A template's loop would take several times as long."""

import re

from django import template
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from scoring.tasks.base import Metric
from submissions.domain.results.table_rows import TableRow
from submissions.domain.results.track_gains import TrackPair
from submissions.exchange.interval_plot import IntervalPlot, LabelledBar
from submissions.exchange.scale import Bar, Mark, Tick
from submissions.templatetags.text import chinese, escaped_figure, figure, interval

register = template.Library()

PLOT_CELLS = (
    '<th scope="row" title="{}">{}</th>'
    "<td>{}</td>"
    '<td class="figure">{}</td>'
    '<td class="figure bounds muted">{}</td>'
)


@register.simple_tag
def grid_lines(ticks: list[Tick], marks: list[Mark]) -> SafeString:
    """The vertical lines behind each bar of a plot."""
    lines = [("tick", tick.at) for tick in ticks]
    lines += [(f"mark {mark.style}", mark.at) for mark in marks]
    return format_html_join("", '<line class="{0}" x1="{1}" x2="{1}" y2="100%"/>', lines)


@register.filter
def drawn_over(bar: Bar | LabelledBar, lines: SafeString) -> SafeString:
    drawing = '<svg aria-hidden="true">{0}'
    if bar.low:
        drawing += '<line class="range" x1="{1}" x2="{2}" y1="50%" y2="50%"/>'
    if bar.at:
        drawing += '<circle cx="{3}" cy="50%" r="3.5"/>'
    places = map(escaped_figure, (bar.low, bar.high, bar.at))
    return format_html(drawing + "</svg>", lines, *places)


@register.simple_tag
def plot_rows(plot: IntervalPlot, metric: Metric, lines: SafeString) -> SafeString:
    pattern = ""
    values = []
    for row, bar in plot.bars:
        pattern += _opening_tag(row) + PLOT_CELLS + "</tr>"
        values += [
            bar.label,
            chinese(bar.label),
            drawn_over(bar, lines),
            figure(row, metric),
            interval(row, metric),
        ]
    return format_html(pattern, *values)


def _opening_tag(row: TableRow) -> str:
    if not row.team:
        return '<tr class="unranked reference">'
    return "<tr>" if row.rank else '<tr class="unranked">'


@register.simple_tag
def gain_items(pairs: list[TrackPair], metric: Metric, slug: str) -> SafeString:
    """A list item for each team, with its scores in the two tracks."""
    message = gettext(
        '%(team)s: %(closed)s closed, %(open)s open, <a href="%(compare_url)s?a=%(open_run)s&amp;b=%(closed_run)s" '
        'rel="nofollow">a gain of %(gain)s</a>'
    )
    compare_url = reverse("compare", args=[slug])
    gains = [
        {
            "team": chinese(pair.closed.team),
            "closed": metric.format(pair.closed.metrics[metric.key]),
            "open": metric.format(pair.open.metrics[metric.key]),
            "gain": metric.format_change(pair.gain),
            "compare_url": compare_url,
            "open_run": pair.open.number,
            "closed_run": pair.closed.number,
        }
        for pair in pairs
    ]
    # The message has markup of its own, so it is the format string, with {name} for each %(name)s.
    sentence = re.sub(r"%\((\w+)\)s", r"{\1}", message)
    return format_html_join("", "<li>" + sentence + "</li>", gains)
