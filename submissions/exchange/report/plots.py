"""A table's intervals as a figure: TikZ for the paper, and SVG for anything else."""

from collections.abc import Iterator

from django.template.loader import render_to_string

from submissions.domain.results.standings import Standings
from submissions.exchange import latex
from submissions.exchange.scale import Plot

MOST_RUNS = 40
LONGEST_LABEL = 28
ROW_PIXELS = 20


def files(table: Standings, name: str) -> Iterator[tuple[str, bytes]]:
    plot = Plot(table.ranked_rows[:MOST_RUNS], table.references, table.edition.ranking.key)
    labels = [row.name if row.team else row.name.capitalize() for row, _ in plot.bars]
    labels = [own if len(own) <= LONGEST_LABEL else f"{own[: LONGEST_LABEL - 1]}…" for own in labels]
    caption = (
        f"{table.corpus.full_title}, {table.track} track: {table.edition.ranking.label} with its 95% interval, "
        f"for the {f'best {MOST_RUNS}' if len(table.ranked) > MOST_RUNS else 'ranked'} runs."
    )
    rows = [
        (label, bar, (place + 1) * ROW_PIXELS)
        for place, (label, (_, bar)) in enumerate(zip(labels, plot.bars, strict=True))
    ]
    bottom = (len(rows) + 1) * ROW_PIXELS
    context = {
        "plot": plot,
        "rows": rows,
        "caption": caption,
        "bottom": bottom,
        "height": bottom + 2 * ROW_PIXELS,
    }
    yield f"{name}.svg", render_to_string("report/plot.svg", context).encode()
    yield f"{name}.tex", _tikz(plot, labels, caption, name).encode()


def _tikz(plot: Plot, labels: list[str], caption: str, name: str) -> str:
    def x(place: str | None) -> str:
        return str(place).removesuffix("%")

    bottom = len(labels) + 1
    lines = [
        rf"\draw[black!20] ({x(at)},0) -- ({x(at)},{bottom}) node[below,black] {{{text}}};"
        for at, text in plot.scale.ticks
    ]
    lines += [
        rf"\draw[{'dashed' if own == 'baseline' else 'dotted'}] ({x(at)},0) -- ({x(at)},{bottom});"
        for own, at in plot.marks
    ]
    for y, (label, (_, bar)) in enumerate(zip(labels, plot.bars, strict=True), 1):
        lines.append(rf"\node[left] at (0,{y}) {{{latex.escape(label)}}};")
        if bar and bar.low:
            lines.append(rf"\draw[thick] ({x(bar.low)},{y}) -- ({x(bar.high)},{y});")
        if bar:
            lines.append(rf"\fill ({x(bar.at)},{y}) circle[radius=1.6pt];")
    return "\n".join(
        [
            r"\begin{figure}[htbp]\centering\footnotesize",
            r"\begin{tikzpicture}[x=0.005\linewidth,y=-4mm]",
            *lines,
            r"\end{tikzpicture}",
            rf"\caption{{{latex.escape(caption)}}}\label{{fig:{name}}}",
            "\\end{figure}\n",
        ]
    )
