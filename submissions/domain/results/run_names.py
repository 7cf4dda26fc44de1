"""How a run is named: by its team, and by its label only where that team has several."""

from collections import Counter
from collections.abc import Iterable

from django.utils.translation import gettext

from submissions.domain.results.table_rows import TableRow


def label_in_words(label: str) -> str:
    return gettext("run %(label)s") % {"label": label}


def name(team: str, label: str | None) -> str:
    """As plain text. The filter `with_run` sets the label apart on a page."""
    return gettext("%(team)s (%(run)s)") % {"team": team, "run": label_in_words(label)} if label else team


def teams_with_several(rows: Iterable[TableRow]) -> set[str]:
    """The teams whose runs need their labels to be told apart. An extra row is no other run."""
    runs = Counter(row.team for row in rows if row.team and not row.mapping)
    return {team for team, count in runs.items() if count > 1}
