"""A table of plain text that can be written as LaTeX, Markdown and CSV."""

import math
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum

from rich.cells import cell_len

from submissions.exchange import latex, spreadsheet
from submissions.exchange.report.markup import LATEX, MARKDOWN, Paragraph, escape_markdown

LINES_A_PAGE = 40
LONGEST_UNBROKEN = 24  # A longer cell wraps. A Chinese character counts as two.
HEADING_WIDTH = 6  # In characters, as wide as a figure. A long heading grows to take about three lines.
HEADING_LINES = 3
MOST_COLUMNS = 18  # On paper. The CSV has them all.


class Emphasis(Enum):
    """Its patterns in LaTeX and in Markdown."""

    NONE = ("{}", "{}")
    BOLD = (r"\textbf{{{}}}", "**{}**")
    ITALIC = (r"\textit{{{}}}", "*{}*")

    def __init__(self, latex_pattern: str, markdown_pattern: str) -> None:
        self.in_latex = latex_pattern.format
        self.in_markdown = markdown_pattern.format


@dataclass(frozen=True)
class Table:
    name: str
    caption: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int  # These come first, and the others hold figures.
    lines_above: Sequence[int] = ()  # The indexes of the rows that have a line above them.
    notes: Sequence[Paragraph] = ()
    emphasis: Mapping[tuple[int, int], Emphasis] = field(default_factory=dict)  # By row and column.
    # A wider table is printed in parts, each with the columns of text. Its CSV stays whole.
    figures_a_part: int | None = None

    def files(self) -> Iterator[tuple[str, bytes]]:
        yield f"{self.name}.tex", self.as_latex().encode()
        yield f"{self.name}.md", self.as_markdown().encode()
        yield f"{self.name}.csv", self.as_csv()

    def as_latex(self) -> str:
        lines = []
        for number, part in enumerate(self._parts()):
            lines += part._latex_pages(is_continued=number > 0)
        for note in self.notes:
            text = rf"Note to Table~\ref{{tab:{self.name}}}: {LATEX.write(note)}"
            lines.append(rf"{{\footnotesize\noindent {text}\par\smallskip}}")
        return "\n".join(lines) + "\n"

    def _parts(self) -> list["Table"]:
        """They are as even as can be, so that no column is left over alone."""
        figures = range(self.text_columns, len(self.header))
        if not self.figures_a_part or len(figures) <= self.figures_a_part:
            return [self]
        parts = math.ceil(len(figures) / self.figures_a_part)
        width = math.ceil(len(figures) / parts)
        return [
            self._with_columns([*range(self.text_columns), *figures[start : start + width]])
            for start in range(0, len(figures), width)
        ]

    def _with_columns(self, columns: list[int]) -> "Table":
        places = {column: place for place, column in enumerate(columns)}
        return replace(
            self,
            header=[self.header[column] for column in columns],
            rows=[[row[column] for column in columns] for row in self.rows],
            emphasis={
                (row, places[column]): kind
                for (row, column), kind in self.emphasis.items()
                if column in places
            },
        )

    def _emphases(self, row: int) -> list[tuple[Emphasis, str]]:
        return [
            (self.emphasis.get((row, column), Emphasis.NONE), cell)
            for column, cell in enumerate(self.rows[row])
        ]

    def _latex_pages(self, is_continued: bool) -> list[str]:
        """A long table is cut into pages, since one that is scaled to fit cannot break by itself."""
        widest = max((cell_len(cell) for row in self.rows for cell in row), default=1)
        lines_a_row = 1 + widest // LONGEST_UNBROKEN
        rows_a_page = max(1, LINES_A_PAGE // lines_a_row)
        head = self._latex_head()
        lines = []
        for start in range(0, max(1, len(self.rows)), rows_a_page):
            lines += head
            lines += self._latex_page(start, rows_a_page, is_continued or start > 0)
        return lines

    def _latex_head(self) -> list[str]:
        columns = range(min(len(self.header), MOST_COLUMNS))
        formats = "".join(map(self._latex_column_format, columns))
        return [
            r"\begin{table}[htbp]\centering\small\setlength{\tabcolsep}{3pt}",
            rf"\sbox0{{\begin{{tabular}}{{{formats}}}",
            r"\toprule",
            " & ".join(map(self._latex_heading, columns)) + r" \\",
            r"\midrule",
        ]

    def _latex_column_format(self, column: int) -> str:
        if column >= self.text_columns:
            return "r"
        is_long = any(cell_len(row[column]) > LONGEST_UNBROKEN for row in self.rows)
        return r">{\raggedright\arraybackslash}p{36mm}" if is_long else "l"

    def _latex_heading(self, column: int) -> str:
        """It takes several lines, or the headings would set the width of the figures' columns."""
        heading = self.header[column]
        width = max(HEADING_WIDTH, len(heading) // HEADING_LINES + 1)
        lines = textwrap.wrap(heading, width, break_long_words=False, break_on_hyphens=False)
        stacked = r"\\".join(map(latex.escape, lines))
        alignment = "l" if column < self.text_columns else "r"
        return rf"\shortstack[{alignment}]{{{stacked}}}"

    def _latex_page(self, start: int, rows_a_page: int, is_continued: bool) -> list[str]:
        """What follows the head: the rows from `start` on that fit the page, and the caption."""
        rows = self.rows[start : start + rows_a_page]
        lines = []
        for index in range(start, start + len(rows)):
            rule = r"\midrule " if index in self.lines_above and index > start else ""
            cells = " & ".join(
                kind.in_latex(latex.escape(cell)) for kind, cell in self._emphases(index)[:MOST_COLUMNS]
            )
            lines.append(rf"{rule}{cells} \\")
        if is_continued:
            caption = r"\addtocounter{table}{-1}\caption{Continued.}"
        else:
            caption = rf"\caption{{{latex.escape(self.caption)}}}\label{{tab:{self.name}}}"
        page_break = r"\clearpage" if len(rows) == rows_a_page else ""
        return [
            *lines,
            r"\bottomrule",
            r"\end{tabular}}",
            r"\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi",
            caption,
            r"\end{table}" + page_break,
        ]

    def as_markdown(self) -> str:
        grids = [part._markdown_grid() for part in self._parts()]
        blocks = [escape_markdown(self.caption), *grids, *map(MARKDOWN.write, self.notes)]
        return "\n\n".join(blocks) + "\n"

    def _markdown_grid(self) -> str:
        alignments = [":--" if column < self.text_columns else "--:" for column in range(len(self.header))]
        lines = [_markdown_row(map(escape_markdown, self.header)), f"|{'|'.join(alignments)}|"]
        for index in range(len(self.rows)):
            cells = [kind.in_markdown(escape_markdown(cell)) for kind, cell in self._emphases(index)]
            lines.append(_markdown_row(cells))
        return "\n".join(lines)

    def as_csv(self) -> bytes:
        lines = [list(map(spreadsheet.text, self.header))]
        for row in self.rows:
            texts = map(spreadsheet.text, row[: self.text_columns])
            numbers = map(_csv_number, row[self.text_columns :])
            lines.append([*texts, *numbers])
        return spreadsheet.write(lines)


def _markdown_row(escaped_cells: Iterable[str]) -> str:
    return f"| {' | '.join(escaped_cells)} |"


def _csv_number(figure: str) -> str:
    return "" if figure == "–" else figure.replace(",", "").replace("−", "-").removeprefix("+")
