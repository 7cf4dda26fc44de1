"""Documents that are named in one cell of a table, as many data sets name them beside a query."""

import re
from collections.abc import Sequence, Set

ID_IN_OBJECT = re.compile(r'id": "?([^",}]++)', re.IGNORECASE)
GRADED_ID = re.compile(r'"([^"]++)": [1-9]')
ID_IN_LIST = re.compile(r"""[^\s"',;\[\]]++""")


def ids_in(cell: str) -> Sequence[str]:
    """One id, a list of ids or of objects with ids, or an object from ids to grades."""
    if cell.startswith("[{"):
        return ID_IN_OBJECT.findall(cell)
    return (GRADED_ID if cell.startswith("{") else ID_IN_LIST).findall(cell)


def is_answer(ids: Set[str], relevant: Set[str]) -> bool:
    """A list of candidates to rerank holds the relevant documents too, but among many others."""
    return relevant <= ids and len(ids) < 2 * len(relevant)
