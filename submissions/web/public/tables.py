"""The standings as a django-tables2 table, which sorts and pages them."""

from collections.abc import Iterator
from operator import attrgetter

import django_tables2 as tables
from django.utils.html import format_html
from django_tables2.data import TableListData
from django_tables2.utils import OrderByTuple

from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import TableRow
from submissions.web.public import columns
from submissions.web.public.columns import StandingsColumn


def by_score(standings: Standings) -> str:
    """The order that has the best first."""
    ranking = standings.edition.ranking
    return ranking.key if ranking.lower_is_better else f"-{ranking.key}"


class SortedRows(TableListData):  # type: ignore[misc]
    """All readers share the standings' rows, so they are not sorted in place. Each order is kept with them."""

    def __init__(self, standings: Standings) -> None:
        super().__init__(standings.rows)
        self.standings = standings

    def order_by(self, aliases: OrderByTuple) -> None:
        [alias] = aliases
        if alias == by_score(self.standings) and self.standings.is_large and self.standings.is_in_score_order:
            return  # Sorting would make every row, and a page needs only its own.

        def sort() -> list[TableRow]:
            column = self.table.columns[alias.bare].column
            rows = sorted(self.standings.rows, key=column.sort_key, reverse=alias.is_descending)
            rows.sort(key=attrgetter("disqualified", "excluded"))  # These come last in every order.
            return rows

        self.data = self.standings.derived(sort, f"order {alias}")


class StandingsTable(tables.Table):  # type: ignore[misc]
    class Meta:
        template_name = "public/results/table.html"

    def __init__(self, standings: Standings, sort: str) -> None:
        self._columns = columns.of(standings)
        order = sort if sort.removeprefix("-") in self._columns else by_score(standings)
        self.is_by_score = order in ("rank", by_score(standings))
        self.references = standings.references
        super().__init__(SortedRows(standings), extra_columns=list(self._columns.items()), order_by=[order])

    def rows_on_page(self) -> list[TableRow]:
        return list(self.page.object_list.data)

    def headings(self) -> Iterator[dict[str, str]]:
        """Each with the order that a click on it asks for, and with its direction if the table is sorted by it."""
        [order] = self.order_by
        for name, column in self._columns.items():
            heading = {"label": column.header, "meaning": column.meaning, "css": column.css, "direction": ""}
            if name == order.bare:
                heading["direction"] = "descending" if order.is_descending else "ascending"
                heading["next_order"] = order.opposite
            else:
                heading["next_order"] = f"-{name}" if column.initial_sort_descending else name
            yield heading

    def share_columns(self) -> list[StandingsColumn]:
        return [column for name, column in self._columns.items() if name in ("of_topline", "of_gap")]

    def body(self) -> str:
        rows = self.rows_on_page()
        return self._draw(rows, [self._opening_tag(row) for row in rows])

    def foot(self) -> str:
        return self._draw(self.references, ["<tr>" for _ in self.references])

    def _opening_tag(self, row: TableRow) -> str:
        if not row.rank:
            return '<tr class="unranked">'
        if row.below_a_line and self.is_by_score:
            return '<tr class="below-a-line">'
        return "<tr>"

    def _draw(self, rows: list[TableRow], opening_tags: list[str]) -> str:
        """One format string holds all the cells. django-tables2 would inspect a function's signature for each."""
        if not rows:
            return ""
        shown = self._columns.values()
        cells = "".join(column.cell_pattern for column in shown)
        pattern = "".join(f"{opening_tag}{cells}</tr>\n" for opening_tag in opening_tags)
        values = [column.show(row) for row in rows for column in shown]
        return format_html(pattern, *values)
