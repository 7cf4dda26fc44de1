"""Records: CSV, TSV, JSON Lines and JSON lists, for every task that has items."""

from collections.abc import Collection

from scoring.formats.records import delimited, json_records
from scoring.formats.records.table import Records

__all__ = ["Records", "read", "write"]


def read(text: str, separator: str = "", names: Collection[str] = (), keeps_spaces: bool = False) -> Records:
    """`names` are those that a header may have, beside the usual ones of ids, labels and texts."""
    if not separator and json_records.recognises(text):
        return json_records.read(text)
    return delimited.read(text, separator, names, keeps_spaces)


def write(records: Records) -> str:
    return json_records.write(records) if records.is_json else delimited.write(records)
