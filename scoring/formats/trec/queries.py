"""The organizers' file of queries: records, TREC topics, or an id and a text on each line."""

import re
from dataclasses import replace
from itertools import pairwise

from scoring.formats.records import Records
from scoring.formats.records.header import LABEL_NAME, TEXT_NAME
from scoring.formats.records.items import ItemReader, Items
from scoring.formats.records.roles import Roles
from scoring.formats.records.table import NO_SEPARATOR
from scoring.messages import gettext as _
from scoring.refusal import Refusal, Unsettled, quote

TOPIC = re.compile(r"<(?:top|topic)(?:\s[^<>]*+)?>", re.I)
NUMBER = re.compile(
    r"""\A<[^<>]*?\s(?:number|num|id)\s*+=\s*+["']([^"'<>]++)|<(?:num|identifier)>\s*+(?:Number:\s*+)?([^\s<]++)""",
    re.I,
)
TITLE = re.compile(r"<(?:[a-z]{2}-)?(?:title|query)(?:\s[^<>]*+)?>\s*+(?:Topic:)?([^<]*+)", re.I)
ID_AND_TEXT = re.compile(r"([^\s:,;|\"{\[]++)(?::| ++)([^\t]++)")
QUERY_NAME = re.compile(r"query|title", re.I)
HEADER_NAMES = ("_id", "query", "query-id", "topic", "title")


def read(text: str, roles: Roles) -> Items:
    """The options id and separator describe this file."""
    if text.lstrip().startswith("<") and TOPIC.search(text):
        queries = Items(_topics(text), 0, [])
    elif not roles.separator and (numbered := _numbered_lines(text)):
        queries = Items(numbered, 0, [])
    else:
        queries = ItemReader(roles, LABEL_NAME, HEADER_NAMES).input(text)
    if queries.ids is None and "_id" in (queries.records.header or []):
        queries = replace(queries, id_place=(queries.records.header or []).index("_id"))
    if queries.ids is None:
        cause = _("Each query needs an id and a text. If a field holds the ids, name it with the option id.")
        raise Unsettled(cause, "id", list(map(queries.records.name, queries.records.places)))
    for id, line in zip(queries.ids, queries.records.lines, strict=True):
        if id.split() != [id]:
            cause = _("The id {id} holds white space, which would part it in a run.")
            raise Refusal(cause.format(id=quote(id)), line=line)
    return queries


def texts_of(queries: Items) -> list[str]:
    headings = {place: queries.records.heading(place) for place in queries.other_places}
    named = [
        place for name in (TEXT_NAME, QUERY_NAME) for place in headings if name.fullmatch(headings[place])
    ]
    places = named or queries.other_places
    return queries.records.texts(places[0]) if places else [""] * len(queries)


def _topics(text: str) -> Records:
    """TREC's topics leave their tags open, so no XML parser reads them."""
    starts = [topic.start() for topic in TOPIC.finditer(text)]
    ids, titles, lines = [], [], []
    line = 1 + text.count("\n", 0, starts[0])
    for start, end in pairwise([*starts, len(text)]):
        topic = text[start:end]
        number, title = NUMBER.search(topic), TITLE.search(topic)
        if not number:
            raise Refusal(_("This topic has no number."), line=line)
        ids.append((number[1] or number[2]).strip())
        titles.append(" ".join(title[1].split()) if title else "")
        lines.append(line)
        line += topic.count("\n")
    return Records(["id", "title"], [ids, titles], lines, NO_SEPARATOR)


def _numbered_lines(text: str) -> Records | None:
    """As in "301 organized crime" and "301:organized crime"."""
    ids, titles, lines = [], [], []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            match = ID_AND_TEXT.fullmatch(line.strip())
            if not match or not any(map(str.isdigit, match[1])):
                return None
            ids.append(match[1])
            titles.append(match[2])
            lines.append(number)
    return Records(["id", "title"], [ids, titles], lines, NO_SEPARATOR) if ids else None
