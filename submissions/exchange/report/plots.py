"""A table's intervals as a figure: TikZ for the paper, and SVG for anything else."""

from django.template.loader import render_to_string

from submissions.domain.results.standings import Standings
from submissions.exchange import zips
from submissions.exchange.interval_plot import IntervalPlot
from submissions.exchange.report import labels

MOST_RUNS = 40
LONGEST_LABEL = 28
ROW_HEIGHTS = {"svg": 20, "tex": 1}  # In pixels, and in the TikZ picture's unit.


def files(standings: Standings, name: str) -> zips.Files:
    rows = list(standings.ranked_rows[:MOST_RUNS])
    for suffix, row_height in ROW_HEIGHTS.items():
        plot = IntervalPlot(standings, rows, row_height, LONGEST_LABEL)
        context = {"plot": plot, "caption": _caption(standings), "name": name}
        drawing = render_to_string(f"report/plot.{suffix}", context)
        yield f"{name}.{suffix}", _without_blank_lines(drawing).encode()


def _caption(standings: Standings) -> str:
    which = f"best {MOST_RUNS}" if len(standings.ranked) > MOST_RUNS else "ranked"
    direction = " (lower is better)" if standings.edition.ranking.lower_is_better else ""
    caption = (
        f"{labels.title(standings)}: "
        f"{standings.edition.ranking.label}{direction} with its 95% interval, for the {which} runs."
    )
    return " ".join([caption, *labels.caveats(standings)])


def _without_blank_lines(drawing: str) -> str:
    """A template tag on a line of its own leaves one, and to TeX that ends a paragraph."""
    return "".join(f"{line}\n" for line in drawing.split("\n") if line.strip())
