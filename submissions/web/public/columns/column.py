"""What every column of the standings has."""

from collections.abc import Callable
from typing import Any

import django_tables2 as tables
from django.utils.html import format_html

from submissions.domain.results.table_rows import TableRow


class StandingsColumn(tables.Column):  # type: ignore[misc]
    """A column that is given by two functions of a row: what it shows, and what it sorts by."""

    def __init__(
        self,
        label: str,
        *,
        css: str,
        show: Callable[[TableRow], str],
        sort_key: Callable[[TableRow], Any],
        meaning: str = "",
        highest_first: bool = False,
        over_two_lines: tuple[str, str] | None = None,
    ) -> None:
        super().__init__(label, initial_sort_descending=highest_first)
        self.css = css
        self.show = show
        self.sort_key = sort_key
        self.meaning = meaning
        self.heading, self.below_heading = over_two_lines or (label, "")

    def cell_pattern(self, *, is_labelled: bool) -> str:
        """A format string for one cell. A labelled cell can be printed away from its heading."""
        if self.css == "team":
            return '<th scope="row" class="team">{}</th>'
        if not is_labelled:
            return format_html('<td class="{}">{{}}</td>', self.css)
        label = self.header.replace("{", "{{").replace("}", "}}")
        return format_html('<td class="{}" data-label="{}">{{}}</td>', self.css, label)
