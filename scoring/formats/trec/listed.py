"""Documents that are named in one cell of a table, as many data sets name them beside a query."""

import re
from collections.abc import Iterable, Sequence, Set
from itertools import chain

ID_IN_OBJECT = re.compile(r'id": "?([^",}]++)', re.IGNORECASE)
GRADED_ID = re.compile(r'"([^"]++)": [1-9]')
ID_IN_LIST = re.compile(r"""[^\s"',;\[\]]++""")


def ids_in(cell: str) -> Sequence[str]:
    """One id, a list of ids or of objects with ids, or an object from ids to grades."""
    if cell.startswith("[{"):
        return ID_IN_OBJECT.findall(cell)
    return (GRADED_ID if cell.startswith("{") else ID_IN_LIST).findall(cell)


def every_id_in(cells: Sequence[str]) -> Iterable[str]:
    """Quick for a column that has one id in each cell, as a run of a million lines has."""
    column = "".join(cells)
    has_lists = any(sign in column for sign in " \t\r\"',;[{")
    return chain.from_iterable(map(ids_in, cells)) if has_lists else cells


def is_answer(ids: Set[str], relevant: Set[str]) -> bool:
    """A list of candidates to rerank holds the relevant documents too, but among many others."""
    return relevant <= ids and len(ids) < 2 * len(relevant)
