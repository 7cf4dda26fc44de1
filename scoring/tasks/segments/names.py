"""What the fields of parallel texts and of summaries are usually called."""

import re
from functools import cache

from scoring import languages
from scoring.formats.records import Records
from scoring.formats.records.header import ID_NAME

NUMBERED = r"(?:[ _.-]?\d{1,2}|[ _.-][a-z]|)"
OF_TEXT = r"(?:[ _-]?(?:text|sentence|summary|translation)|)"
GIVEN = re.compile(rf"(?:src|source|input){OF_TEXT}", re.IGNORECASE)
SOURCE = re.compile(
    rf"{GIVEN.pattern}|original{OF_TEXT}|text|sentence|article|document|dialogue|question|原文|源文|正文",
    re.IGNORECASE,
)
REFERENCE = re.compile(
    rf"(?P<stem>(?:refs?|references?|tgt|trg|targets?|gold){OF_TEXT}|translations?|summary|summaries|highlights"
    rf"|abstract|transcript|transcription|参考译文|參考譯文|译文|譯文|摘要){NUMBERED}",
    re.IGNORECASE,
)
OUTPUT = re.compile(
    rf"(?:hyps?|hypothesis|hypotheses|preds?|predictions?|predicted|outputs?|mt|generated|decoded){OF_TEXT}"
    rf"{NUMBERED}|translation_text|summary_text",
    re.IGNORECASE,
)
KNOWN = re.compile("|".join(name.pattern for name in (ID_NAME, SOURCE, REFERENCE, OUTPUT)), re.IGNORECASE)
MOST_SPACES = (
    2  # In any of these, as in "reference text 1". Prose is told quicker by this than by the pattern.
)
# What a list in a field of such a name holds.
SEVERAL_TEXTS = re.compile(r"refs|references|targets|translations|summaries", re.IGNORECASE)
SENTENCES = re.compile(r".*(?:summary|highlights|abstract|sentences)", re.IGNORECASE)
LANGUAGE_FIELD = re.compile(
    r"(?:(?:translation|text|sentence)[._])?([a-z]{2,3})(?:[_-][a-z]{2,4})?", re.IGNORECASE
)


def is_known(name: str) -> bool:
    return name.count(" ") <= MOST_SPACES and KNOWN.fullmatch(name) is not None


def are_languages(names: list[str]) -> bool:
    """As in the headers de,en and English,German."""
    if len(set(names)) < 2:
        return False
    if set(names) <= languages.PLAIN_CODES:
        return True
    return all(map(str.isalpha, names)) and {name.title() for name in names} <= set(_english_names().values())


def matching(records: Records, places: list[int], pattern: re.Pattern[str]) -> list[int]:
    return [place for place in places if pattern.fullmatch(records.heading(place))]


def in_language(records: Records, places: list[int], code: str) -> list[int]:
    """The fields that are named for a language, as translation.de and German are."""
    language = code.partition("-")[0]

    def is_in_language(heading: str) -> bool:
        if field := LANGUAGE_FIELD.fullmatch(heading):
            return field[1].lower() == language
        return (
            heading.isalpha() and not is_known(heading) and heading.title() == _english_names().get(language)
        )

    return [place for place in places if language and is_in_language(records.heading(place))]


@cache
def _english_names() -> dict[str, str]:
    return dict(languages.choices())
