"""A leaderboard's columns as the options of the task `custom`."""

from collections import Counter
from collections.abc import Sequence

from scoring.refusal import quote
from submissions.exchange.codabench.converting import words
from submissions.exchange.codabench.reading.bundle import Column

LONGEST_TITLE = 60


def kept(columns: Sequence[Column], notes: list[str]) -> list[Column]:
    by_key: dict[str, Column] = {}
    for column in columns:
        name = quote(column.title or column.key, 60)
        if column.is_computed:
            notes.append(
                f"The column {name} is computed from others. Have the scoring program write it instead."
            )
        elif column.is_hidden and not column.is_primary:
            notes.append(f"The hidden column {name} was left out, since teams see every figure that is kept.")
        elif not column.key or "," in column.key:
            notes.append(f"The column {name} was left out, since its key is empty or has a comma.")
        else:
            by_key.setdefault(column.key, column)
    return list(by_key.values())


def ranking(columns: Sequence[Column]) -> Column | None:
    return next((column for column in columns if column.is_primary), columns[0] if columns else None)


def options(columns: Sequence[Column]) -> dict[str, str]:
    """Without columns, the table has all the scorer's figures."""
    primary = ranking(columns)
    if primary is None:
        return {}
    uses = Counter(column.title for column in columns)
    titles = [column.title if uses[column.title] == 1 else "" for column in columns]
    titles = [words.title(title.replace(",", " "), LONGEST_TITLE) if title else "" for title in titles]
    given = {
        "figures": ",".join(column.key for column in columns),
        "titles": ",".join(titles) if any(titles) else "",
        "lower_is_better": ",".join(column.key for column in columns if column.lower_is_better),
        "rank_by": primary.key,
    }
    return {name: value for name, value in given.items() if value}
