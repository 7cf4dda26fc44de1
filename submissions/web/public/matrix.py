"""The best runs in pairs: how far each is ahead of each other one, and whether that is significant."""

from typing import NamedTuple

from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from submissions.domain.results.significance import Verdicts
from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import TableRow
from submissions.templatetags.text import escaped_figure

MOST_RUNS = 10
BETTER, WORSE, NOT_SEPARATED = "better", "worse", ""
CELL_PATTERNS = {
    BETTER: '<td class="better"><a href="{}" rel="nofollow" title="{}">▲ {}</a></td>',
    WORSE: '<td class="worse"><a href="{}" rel="nofollow" title="{}">▼ {}</a></td>',
    NOT_SEPARATED: '<td class=""><a href="{}" rel="nofollow" title="{}">{}</a></td>',
}
EMPTY_CELL = "<td></td>"


class Cell(NamedTuple):
    other: TableRow
    difference: float
    verdict: str


Matrix = list[tuple[TableRow, list[Cell | None]]]  # None is on the diagonal.


def of(standings: Standings) -> Matrix:
    """It is empty unless at least two runs are ranked."""
    rows = standings.ranked_rows[:MOST_RUNS]
    if len(rows) < 2:
        return []
    key = standings.edition.ranking.key
    scores = [row.metrics[key] or 0 for row in rows]

    def cell(first: int, second: int) -> Cell | None:
        if first == second:
            return None
        return Cell(
            rows[second], scores[first] - scores[second], verdict_on(standings.verdicts, first, second)
        )

    places = range(len(rows))
    return [(rows[first], [cell(first, second) for second in places]) for first in places]


def verdict_on(verdicts: Verdicts, first: int, second: int) -> str:
    if verdicts.beats(first, second):
        return BETTER
    if verdicts.beats(second, first):
        return WORSE
    return NOT_SEPARATED


def drawn(standings: Standings, matrix: Matrix) -> list[tuple[str, SafeString]]:
    """Each row's name with the HTML of its cells, each of which leads to the comparison of its two runs."""
    ranking = standings.edition.ranking
    compare_url = reverse("compare", args=[standings.corpus.bakeoff.slug])
    names = {row.number: standings.name_of(row) for row, _ in matrix}
    titles = {
        BETTER: gettext("%(run)s against %(other)s: significantly better"),
        WORSE: gettext("%(run)s against %(other)s: significantly worse"),
        NOT_SEPARATED: gettext("%(run)s against %(other)s: not separated"),
    }

    def draw(row: TableRow, cells: list[Cell | None]) -> SafeString:
        pattern = "".join(CELL_PATTERNS[cell.verdict] if cell else EMPTY_CELL for cell in cells)
        values = []
        for other, difference, verdict in filter(None, cells):
            url = f"{compare_url}?a={row.number}&b={other.number}"
            title = titles[verdict] % {"run": names[row.number], "other": names[other.number]}
            values += [url, title, escaped_figure(ranking.format_change(difference))]
        return format_html(pattern, *values)

    return [(names[row.number], draw(row, cells)) for row, cells in matrix]
