"""The layouts of speech, where only a space parts a text from its id: Kaldi's `id text` and sclite's `text (id)`."""

import re

from scoring.formats import lines as line_format
from scoring.formats.records import Records
from scoring.messages import gettext as _
from scoring.refusal import Refusal, Unsettled

# It has a digit, and is no number, date or time, as the first word of a text may be.
NO_WORD = (
    r"(?=\S*\d)(?![\d.,]+(?![^\s)])|\d{1,4}(?:[-/.:]\d{1,2}){1,2}(?:\d\d)?(?![^\s)]))[\w.:/#@+=-]{2,200}"
)
ID_FIRST = re.compile(rf"\s*({NO_WORD})(?:(?u:\s)(.*))?", re.ASCII)
ID_LAST = re.compile(rf"(?:(.*)(?u:\s))?\(({NO_WORD})\)\s*", re.ASCII)
NUMBER_FIRST = re.compile(r"\s*(\d+) .*")
# What an input has in the place of a text.
FILE_NAME = re.compile(r"\.(?:wav|flac|mp[34]|ogg|opus|m4a|sph|webm|png|jpe?g|tiff?|pdf)\b", re.I)
QUOTED = re.compile(r'"(?:[^"]|"")*+"')
USUAL_SHARE = 0.9
FEWEST_NUMBERED = 10


def recognise(text: str, first_lines: list[str]) -> Records | None:
    for pattern, id_group, origin in (
        (ID_LAST, 2, "A text, then its id"),
        (ID_FIRST, 1, "An id, then its text"),
    ):
        matches = [match for line in first_lines if (match := pattern.fullmatch(line))]
        is_usual = len({match[id_group] for match in matches}) >= max(2, USUAL_SHARE * len(first_lines))
        if is_usual and any(match[3 - id_group] for match in matches):
            return _read(text, pattern, id_group, origin)
    return None


def ids_of(lines: list[str], separator: str) -> list[str] | None:
    """Of a list of recordings. Where the option separator is a space, they need not look like ids."""
    is_named = separator == " " and all(len(line.split()) == 1 or FILE_NAME.search(line) for line in lines)
    if not (is_named or all(map(_is_id, lines))):
        return None
    ids = [line.split()[0] for line in lines]
    return ids if len(set(ids)) == len(ids) else None


def _is_id(line: str) -> bool:
    match = ID_FIRST.fullmatch(line.strip())
    return match is not None and not match[2]


def names_a_file(segment: str) -> bool:
    return bool(FILE_NAME.search(segment)) or _is_id(segment)


def refuse_numbered_lines(first_lines: list[str]) -> None:
    numbers = {match[1] for line in first_lines if (match := NUMBER_FIRST.fullmatch(line))}
    if len(numbers) >= max(FEWEST_NUMBERED, USUAL_SHARE * len(first_lines)):
        cause = _(
            "The lines open with numbers, which may be ids. "
            "Set the option separator to space if they are, and to none if they belong to the text."
        )
        raise Unsettled(cause, "separator", ["space", "none"], line=1)


def _read(text: str, pattern: re.Pattern[str], id_group: int, origin: str) -> Records:
    ids, texts, numbers = [], [], []
    for number, line in enumerate(line_format.split(text), 1):
        if match := pattern.fullmatch(line):
            ids.append(match[id_group])
            texts.append((match[3 - id_group] or "").strip())
            numbers.append(number)
        elif line.strip():
            raise Refusal(_("This row has no id. If it is a title or a note, delete it."), line=number)
    return Records(None, [ids, unquoted(texts)], numbers, " ", origin=origin)


def unquoted(texts: list[str]) -> list[str]:
    """pandas and csv put every text of several words in quotation marks, when a space is the separator."""
    phrases = [text for text in texts if " " in text]
    if len(phrases) < 2 or not all(map(QUOTED.fullmatch, phrases)):
        return texts
    return [text[1:-1].replace('""', '"') if QUOTED.fullmatch(text) else text for text in texts]
