"""What to do about each kind of file that is not plain text."""

from typing import NamedTuple

from scoring.messages import gettext as _
from scoring.messages import gettext_noop, paragraph
from scoring.refusal import Refusal

UNPACK = gettext_noop("Unpack it, and use the text files inside.")
REPACK = gettext_noop("Unpack it, and use the text files inside. An upload may also be a zip of them.")
SAVE_SHEET = gettext_noop("Save the sheet as “CSV UTF-8”, and use that file.")
SAVE_TEXT = gettext_noop("Save it as plain text in UTF-8, and use that file.")
EXPORT_TABLE = gettext_noop(
    "Write the table as CSV or JSON Lines, for example with pandas: table.to_csv(path, index=False)."
)
WRITE_VALUES = gettext_noop("Load it in the program that made it, and write its values to a text file.")
USE_ORIGINAL = gettext_noop("Use the plain text file that holds the data itself.")
PULL = gettext_noop("Run “git lfs pull” in its repository, and use the file that this fetches.")
DOWNLOAD = gettext_noop("Download the file itself, by the page's “Raw” or “Download” link.")
UNWRAP = gettext_noop("Delete the fence's lines and any text around them, and keep only what is inside.")


class Kind(NamedTuple):
    cause: str
    advice: str


class NotPlainText(Refusal):
    """No task could read the file, whatever its corpus or encoding."""

    def __init__(self, kind: Kind, line: int | None = None) -> None:
        super().__init__(paragraph(_(kind.cause), _(kind.advice)), line=line)
