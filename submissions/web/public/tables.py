"""The standings as a django-tables2 table, which sorts and pages them."""

from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

import django_tables2 as tables
from django.utils.html import format_html
from django_tables2.data import TableListData
from django_tables2.utils import OrderByTuple

from scoring.messages import listed
from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import TableRow
from submissions.web.public.columns import choice
from submissions.web.public.columns.choice import View

# How many columns a sheet of paper holds. With more still, each row is printed as a block of labelled figures.
MOST_COLUMNS_UPRIGHT = 11
MOST_COLUMNS_ACROSS = 18
MOST_HEADINGS_A_MEANING = 8  # In the legend.
MOST_KEPT_ORDERS = 16  # A table may have thousands of columns.


def by_score(standings: Standings) -> str:
    """The order that has the best first."""
    ranking = standings.edition.ranking
    return ranking.key if ranking.lower_is_better else f"-{ranking.key}"


class SortedRows(TableListData):  # type: ignore[misc]
    """All readers share the standings' rows, so they are not sorted in place. Some orders are kept with them."""

    def __init__(self, standings: Standings) -> None:
        super().__init__(standings.rows)
        self.standings = standings

    def order_by(self, aliases: OrderByTuple) -> None:
        [alias] = aliases
        if alias == by_score(self.standings):
            return  # They come in this order, which the JSON and the report have too.

        def sort() -> list[TableRow]:
            column = self.table.columns[alias.bare].column
            every_row = list(self.standings.rows)
            extra_rows = {row.number: row for row in every_row if row.mapping}
            runs = [row for row in every_row if not row.mapping]
            runs.sort(key=column.sort_key, reverse=alias.is_descending)
            runs.sort(key=attrgetter("disqualified", "excluded"))  # These come last in every order.
            return [row for run in runs for row in (run, extra_rows.get(run.number)) if row]

        self.data = self.standings.derived(sort, f"order {hash(alias) % MOST_KEPT_ORDERS}", alias)


class StandingsTable(tables.Table):  # type: ignore[misc]
    class Meta:
        template_name = "public/results/table.html"

    def __init__(self, standings: Standings, sort: str, view: View = View.MAIN) -> None:
        self.view = view
        self.is_of_2006 = view == View.SIGHAN_2006
        self.references = standings.references
        is_known = sort.removeprefix("-") in choice.every_column(standings, view, True)
        order = sort if is_known else by_score(standings)
        self.is_sorted = order != by_score(standings)
        self.is_by_score = order == "rank" or not self.is_sorted

        # Under an answer's filter, the run that a flag speaks of may not be listed.
        makers = choice.every_column(standings, view, self.is_by_score and not standings.wanted_answer)
        names = [*choice.names_in(view, standings, makers), order.removeprefix("-")]
        self._columns = {name: makers[name]() for name in dict.fromkeys(names)}
        self.sorted_column = self._columns[order.removeprefix("-")]
        super().__init__(SortedRows(standings), extra_columns=list(self._columns.items()), order_by=[order])

    @property
    def on_paper(self) -> str:
        """A class for the style sheet."""
        if len(self._columns) > MOST_COLUMNS_ACROSS:
            return "in-blocks"
        return "sideways" if len(self._columns) > MOST_COLUMNS_UPRIGHT else ""

    def rows_on_page(self) -> list[TableRow]:
        return list(self.page.object_list.data)

    def headings(self) -> Iterator[dict[str, str]]:
        """Each with the order that a click on it asks for, and with its direction if the table is sorted by it."""
        [order] = self.order_by
        for name, column in self._columns.items():
            heading = {
                "label": column.heading,
                "below": column.below_heading,
                "meaning": column.meaning,
                "css": column.css,
                "direction": "",
            }
            if name == order.bare:
                heading["direction"] = "descending" if order.is_descending else "ascending"
                heading["next_order"] = order.opposite
            else:
                heading["next_order"] = f"-{name}" if column.initial_sort_descending else name
            yield heading

    def legend(self) -> Iterator[tuple[str, str]]:
        """The headings of the figures, with their meanings. Those that share a meaning stand together."""
        headings_by_meaning = defaultdict(list)
        for column in self._columns.values():
            if column.css in ("figure", "figure ranking", "figure share"):
                headings_by_meaning[column.meaning].append(column.header)
        for meaning, headings in headings_by_meaning.items():
            if len(headings) > MOST_HEADINGS_A_MEANING:
                headings = [*headings[: MOST_HEADINGS_A_MEANING - 1], "…", headings[-1]]
            yield listed(headings), meaning

    def body(self) -> str:
        rows = self.rows_on_page()
        return self._draw(rows, [self._opening_tag(row) for row in rows])

    def foot(self) -> str:
        return self._draw(self.references, ["<tr>" for _ in self.references])

    def _opening_tag(self, row: TableRow) -> str:
        if not row.rank:
            return '<tr class="unranked">'
        if row.below_a_line and self.is_by_score and not self.is_of_2006:
            return '<tr class="below-a-line">'
        return "<tr>"

    def _draw(self, rows: list[TableRow], opening_tags: list[str]) -> str:
        """One format string holds all the cells. django-tables2 would inspect a function's signature for each."""
        if not rows:
            return ""
        shown = self._columns.values()
        cells = "".join(column.cell_pattern(is_labelled=len(shown) > MOST_COLUMNS_ACROSS) for column in shown)
        pattern = "".join(f"{opening_tag}{cells}</tr>\n" for opening_tag in opening_tags)
        values = [column.show(row) for row in rows for column in shown]
        return format_html(pattern, *values)
