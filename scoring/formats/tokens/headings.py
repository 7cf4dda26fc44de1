"""The names that people give to columns of tokens and tags."""

import re
from collections.abc import Collection, Sequence

TOKEN_NAME = re.compile(r"(?:token|word|char|character|form|text)s?|词|詞|字", re.I)
TAG_NAME = re.compile(
    r"(?:\w+_)?(?:tags?|labels?|ner|[ux]?pos|pred\w*|entity|bio|iob2?)|ne-[a-z-]+|标签|標籤|词性|詞性", re.I
)
ENTITY_NAME = re.compile(r"(?:ner|ne|entity)(?:[ _-]?(?:tags?|labels?))?", re.I)
POS_NAME = re.compile(r"u?pos(?:[ _-]?(?:tags?|labels?))?|词性|詞性", re.I)
SENTENCE_NAME = re.compile(r"(?:sentence|sent|doc|document)[ _.-]?(?:id|idx|index|no|num|number|#)?", re.I)


def is_header(cells: Sequence[str], names: Collection[str] = ()) -> bool:
    """It names both the tokens and the tags, or has a name that an option gives."""
    named = {name.casefold() for name in names if not name.isdecimal()}
    if len(cells) > 1 and any(cell.casefold() in named for cell in cells):
        return True
    short = [cell for cell in cells if len(cell) < 100]
    return any(map(TOKEN_NAME.fullmatch, short)) and any(map(TAG_NAME.fullmatch, short))
