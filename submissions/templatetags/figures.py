"""What a page repeats dozens of times. A template would take several times as long over each."""

from collections.abc import Iterable
from itertools import starmap
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import capfirst
from django.utils.translation import gettext

from scoring.tasks.base import Metric
from submissions.domain.results.overview import TrackPair
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules.visibility import Viewer
from submissions.exchange.scale import Bar, Plot
from submissions.models import Round, Run
from submissions.models.runs.run import round_name
from submissions.models.teams.entry import track_name
from submissions.templatetags.text import chinese, escaped, figure, interval

register = template.Library()


@register.simple_tag
def grid_lines(ticks: list[tuple[str, str]], marks: list[tuple[str, str]]) -> SafeString:
    """What lies behind each bar of a plot."""
    lines = [*(("tick", at) for at, _ in ticks), *((f"mark {name}", at) for name, at in marks)]
    return format_html_join("", '<line class="{0}" x1="{1}" x2="{1}" y2="100%"/>', lines)


@register.filter
def drawn_over(bar: Bar | None, lines: SafeString) -> SafeString:
    # A bar's places are numbers, so there is nothing to escape.
    spread = (
        f'<line class="range" x1="{bar.low}" x2="{bar.high}" y1="50%" y2="50%"/>' if bar and bar.low else ""
    )
    dot = f'<circle cx="{bar.at}" cy="50%" r="3.5"/>' if bar else ""
    return mark_safe(f'<svg aria-hidden="true">{lines}{spread}{dot}</svg>')


@register.simple_tag
def plot_rows(plot: Plot, metric: Metric, lines: SafeString, names_tracks: bool) -> SafeString:
    def name(row: TableRow) -> str:
        if not row.team:
            return escaped(capfirst(gettext(row.name)))
        detail = round_name(Round.POST) if row.would_rank else names_tracks and track_name(row.track or "")
        return chinese(row.name) + (f", {escaped(detail)}" if detail else "")

    def line(row: TableRow, bar: Bar | None) -> str:
        css = "" if row.rank else ' class="unranked"' if row.team else ' class="unranked reference"'
        return (
            f'<tr{css}><th scope="row" title="{escaped(row.name)}">{name(row)}</th><td>{drawn_over(bar, lines)}</td>'
            f'<td class="figure">{figure(row, metric)}</td>'
            f'<td class="figure bounds muted">{interval(row, metric)}</td></tr>'
        )

    return mark_safe("".join(starmap(line, plot.bars)))


@register.simple_tag
def matrix_cells(own: Any, cells: Iterable[Any], metric: Metric, compare: str) -> SafeString:
    """A row of `charts.matrix`."""
    wordings = {
        "better": ("▲ ", gettext("%(run)s against %(other)s: significantly better")),
        "worse": ("▼ ", gettext("%(run)s against %(other)s: significantly worse")),
        "": ("", gettext("%(run)s against %(other)s: not separated")),
    }
    start, html = escaped(f"{compare}?a={own.number}&b="), []
    for cell in cells:
        if cell is None:
            html.append("<td></td>")
            continue
        mark, title = wordings[cell.verdict]
        title = escaped(title % {"run": own.name, "other": cell.other.name})
        link = f'<a href="{start}{cell.other.number}" rel="nofollow" title="{title}">'
        html.append(
            f'<td class="{cell.verdict}">{link}{mark}{metric.format_change(cell.difference)}</a></td>'
        )
    return mark_safe("".join(html))


@register.simple_tag
def gain_items(pairs: list[TrackPair], metric: Metric, slug: str) -> SafeString:
    wording = gettext(
        '%(team)s: %(closed)s closed, %(open)s open, <a href="%(compare_url)s?a=%(open_run)s&amp;b=%(closed_run)s" '
        'rel="nofollow">a gain of %(gain)s</a>'
    )
    compare = escaped(reverse("compare", args=[slug]))
    items = (
        wording
        % {
            "team": chinese(pair.closed.team),
            "closed": metric.format(pair.closed.metrics[metric.key]),
            "open": metric.format(pair.open.metrics[metric.key]),
            "gain": metric.format_change(pair.gain),
            "compare_url": compare,
            "open_run": pair.open.number,
            "closed_run": pair.closed.number,
        }
        for pair in pairs
    )
    return mark_safe("".join(f"<li>{item}</li>" for item in items))


@register.simple_tag
def run_options(runs: list[Run], viewer: Viewer) -> SafeString:
    wording = gettext("%(team)s %(label)s, %(track)s track, %(round)s")
    tracks = {track: track_name(track) for track in {run.entry.track for run in runs}}
    rounds = {round: round_name(round) for round in {run.round for run in runs}}

    def option(run: Run) -> str:
        team, track = viewer.name_of(run.entry.team), tracks[run.entry.track]
        text = wording % {"team": team, "label": run.label, "track": track, "round": rounds[run.round]}
        return f'<option value="{run.pk}">{escaped(text)}</option>'

    return mark_safe("".join(map(option, runs)))
