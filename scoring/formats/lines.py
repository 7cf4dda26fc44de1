"""Plain text with one segment a line."""

from collections.abc import Iterator

from scoring import limits
from scoring.messages import gettext as _
from scoring.refusal import Refusal

CHUNK_CHARACTERS = 2**17  # Their arrays fit in the processor's cache.


def split(text: str) -> list[str]:
    """Only LF or CRLF ends a line. The last line needs no line end."""
    if "\r" in text:  # One character is found many times quicker than two.
        text = text.replace("\r\n", "\n")
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def chunks(text: str) -> Iterator[str]:
    """Whole lines at a time, so that a large file needs little memory beyond what is kept of it.

    Joined by line feeds, they are the text.
    """
    start = 0
    while (end := text.find("\n", start + CHUNK_CHARACTERS)) >= 0:
        yield text[start:end]
        start = end + 1
    yield text[start:]


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def without_blank_end(lines: list[str], keep: int = 0) -> list[str]:
    """Drop the blank lines at the end, but only those beyond the first `keep` lines."""
    end = len(lines)
    while end > keep and not lines[end - 1].strip():
        end -= 1
    return lines[:end]


def refuse_long_lines(lines: list[str]) -> list[str]:
    if max(map(len, lines), default=0) > limits.LINE_CHARACTERS:
        raise too_long(
            next(number for number, line in enumerate(lines, 1) if len(line) > limits.LINE_CHARACTERS)
        )
    return lines


def too_long(line: int) -> Refusal:
    return Refusal(
        _(
            "This line is longer than the limit of {limit:,} characters. Its line ends were probably lost."
        ).format(limit=limits.LINE_CHARACTERS),
        line=line,
    )
