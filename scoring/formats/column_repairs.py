"""Tag columns as a spreadsheet or another tool saved them, made plain."""

import csv
import re

from scoring.messages import gettext as _
from scoring.messages import gettext_noop
from scoring.refusal import Refusal

HEADER = re.compile(
    r"\s*+(?:token|word|char|character|form)s?(?:[ \t].*)?[ \t](?:\w+_)?(?:tags?|labels?|ner|pos|pred\w*)\s*$",
    re.I,
)
# A token may start with "#", so only the "# key = value" form is a comment.
COMMENT = re.compile(r"^# [\w. ]{1,40} = .*", re.M)
SPREADSHEET_ROW = re.compile(r'\s*+\S*([,;]|\t(?="\w))[\w"-]+\r?$', re.M)


def mend(text: str) -> tuple[str, tuple[str, ...]]:
    """The text, line for line, and a notice in English for each kind of change."""
    tabbed = _with_tabs(text)
    bare = _without_headings(tabbed)
    notices = []
    if tabbed != text:
        notices.append(
            gettext_noop("The file was read as a spreadsheet's, with its separators and quotation marks.")
        )
    if bare != tabbed:
        notices.append(gettext_noop("Column names or comments were left out."))
    return bare, tuple(notices)


def _with_tabs(text: str) -> str:
    """Turn a spreadsheet's commas, semicolons or quoted cells into plain tabs, line for line."""
    match = SPREADSHEET_ROW.match(text[:1000])
    if not match:
        return text
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            cells = next(csv.reader([line], delimiter=match[1], strict=True), [])
        except csv.Error:
            raise Refusal(
                _("This row has a stray quotation mark. Separate the columns with tabs, and quote nothing."),
                line=number,
            ) from None
        if len(cells) == 3 and cells[:2] == ["", ""] and cells[2]:
            cells = [match[1], cells[2]]  # The token is the separator itself, unquoted.
        rows.append("\t".join(cells))
    return "\n".join(rows)


def _without_headings(text: str) -> str:
    """Blank the column names and comments, so that line numbers stay true."""
    first_line = text[: text.find("\n") + 1]
    if len(first_line) < 200 and HEADER.match(first_line):
        text = text[len(first_line) - 1 :]
    return COMMENT.sub("", text) if " = " in text else text
