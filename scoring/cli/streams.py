"""Printing where the output's encoding lacks some characters, as cp1252 lacks Chinese."""

import codecs
import io
import sys

ERRORS = "bakeoff-escape"
# The commands' own punctuation has plain forms. Any other character is escaped, so that names stay distinct.
PLAIN_FORMS = str.maketrans(
    {"–": "-", "—": "-", "−": "-", "“": '"', "”": '"', "‘": "'", "’": "'", "…": "...", "×": "x", "±": "+/-"}
)


def _escape(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return lacking.translate(PLAIN_FORMS).encode("ascii", "backslashreplace").decode(), error.end


codecs.register_error(ERRORS, _escape)


def escape_what_they_lack() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=ERRORS)


def as_printed(text: str) -> str:
    return text.encode(_encoding(), ERRORS).decode(_encoding())


def is_utf8() -> bool:
    return _encoding() == "utf-8"


def _encoding() -> str:
    return codecs.lookup(getattr(sys.stdout, "encoding", None) or "utf-8").name
