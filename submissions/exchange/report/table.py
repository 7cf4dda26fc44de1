"""A table that is written once, and comes out in three formats. Every cell is plain text until it is written."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rich.cells import cell_len

from submissions.exchange import latex, spreadsheet

LINES_A_PAGE = 40
LONGEST_UNBROKEN = 24
MOST_COLUMNS = 18  # On paper. The CSV has them all.


@dataclass(frozen=True)
class Table:
    name: str
    caption: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int  # These come first, and the others hold figures.
    rules: Sequence[int] = ()  # Rows that have a line above them.
    notes: list[str] = field(default_factory=list)

    def files(self) -> Iterator[tuple[str, bytes]]:
        yield f"{self.name}.tex", self.as_latex().encode()
        yield f"{self.name}.md", self.as_markdown().encode()
        yield f"{self.name}.csv", self.as_csv()

    def as_latex(self) -> str:
        """A long one is cut into pages, since a table that is scaled to fit cannot break by itself."""
        columns = "".join(map(self._column, range(min(len(self.header), MOST_COLUMNS))))
        # A heading's words stand above each other, or the headings would set the width of the figures' columns.
        stacked = (r"\\".join(map(latex.escape, own.split())) for own in self.header[:MOST_COLUMNS])
        header = " & ".join(
            rf"\shortstack[{'lr'[n >= self.text_columns]}]{{{own}}}" for n, own in enumerate(stacked)
        )

        def line(cells: list[str]) -> str:
            return " & ".join(map(latex.escape, cells[:MOST_COLUMNS])) + r" \\"

        widest = max((cell_len(cell) for row in self.rows for cell in row), default=1)
        parts, a_page = [], max(1, LINES_A_PAGE // (1 + widest // LONGEST_UNBROKEN))
        for start in range(0, max(1, len(self.rows)), a_page):
            numbers = range(start, min(start + a_page, len(self.rows)))
            body = [r"\midrule " * (n in self.rules and n > start) + line(self.rows[n]) for n in numbers]
            caption = (
                rf"\caption{{{latex.escape(self.caption)}}}\label{{tab:{self.name}}}"
                if not start
                else r"\caption{Continued.}"
            )
            parts += [
                r"\begin{table}[htbp]\centering\small\setlength{\tabcolsep}{3pt}",
                rf"\sbox0{{\begin{{tabular}}{{{columns}}}",
                *(r"\toprule", header + r" \\", r"\midrule", *body, r"\bottomrule"),
                r"\end{tabular}}",
                r"\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi",
                caption,
                r"\end{table}" + r"\clearpage" * (len(numbers) == a_page),
            ]
        notes = [
            rf"{{\footnotesize\noindent Note to Table~\ref{{tab:{self.name}}}: {latex.escape(own)}\par}}"
            for own in self.notes
        ]
        return "\n".join([*parts, *notes, ""])

    def _column(self, number: int) -> str:
        if number >= self.text_columns:
            return "r"
        is_long = any(cell_len(row[number]) > LONGEST_UNBROKEN for row in self.rows)
        return r">{\raggedright\arraybackslash}p{36mm}" if is_long else "l"

    def as_markdown(self) -> str:
        alignment = [":--" if column < self.text_columns else "--:" for column in range(len(self.header))]
        lines = [f"| {' | '.join(map(markdown, row))} |" for row in [self.header, *self.rows]]
        lines.insert(1, f"|{'|'.join(alignment)}|")
        return "\n\n".join([markdown(self.caption), "\n".join(lines), *map(markdown, self.notes)]) + "\n"

    def as_csv(self) -> bytes:
        def figure(cell: str) -> str:
            return "" if cell == "–" else cell.replace(",", "").replace("−", "-")

        split = self.text_columns
        rows = ([*map(spreadsheet.text, row[:split]), *map(figure, row[split:])] for row in self.rows)
        return spreadsheet.write([list(map(spreadsheet.text, self.header)), *rows])


def markdown(text: str) -> str:
    """So that it stays text, on one line."""
    escaped = re.sub(r"([\\`*_{}\[\]<>|~&#$!])", r"\\\1", " ".join(text.split()))
    return re.sub(r"^(\d+(?=[.)] )|(?=[-+=]))", r"\1\\", escaped)
