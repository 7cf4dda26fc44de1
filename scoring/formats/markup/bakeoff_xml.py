"""The bakeoff's XML: <TEXT> holds <SENTENCE>, which holds <w>, and <NAMEX> marks names."""

import re
from collections.abc import Iterator
from operator import itemgetter

import numpy as np

from scoring import limits
from scoring.arrays import Bools, Ints, Numbers, bounds_of, to_codes
from scoring.formats.document import Document, Span
from scoring.formats.markup import xml
from scoring.formats.markup.xml_events import Events
from scoring.messages import gettext as _
from scoring.refusal import Refusal, quote

OPENING = re.compile(r"\s*+(?:<\?xml\s|<!DOCTYPE\s+text\b|(?:<!--[^>]*-->\s*+)*+<text\b[^>]*>\s*<)", re.I)
SHORT_TYPES = {"PERSON": "PER", "LOCATION": "LOC", "ORGANIZATION": "ORG"}


def recognises(text: str) -> bool:
    return OPENING.match(text) is not None


def read(text: str) -> Document:
    """Read the words as tokens, and the names as spans of characters."""
    events = Events(text)
    is_name = np.array([name == "namex" for name in events.names], dtype=bool)
    opening_names = np.flatnonzero(is_name & events.opens).tolist()
    labels = {number: events.attributes(number).get("type", "") for number in opening_names}
    sizes = np.fromiter(map(len, events.texts), np.intp, len(events.texts))
    has_text = (sizes > 0)[events.numbers]
    pieces, word_ends, sentence_ends = _structure(events, has_text, labels)

    spellings = events.numbers[pieces]
    name_tags = np.flatnonzero(is_name[events.numbers])
    chars = to_codes("".join(np.array(events.texts, dtype=object)[spellings]))
    offsets = bounds_of(sizes[spellings])  # Of each piece.
    spans = list(_spans(events, name_tags, offsets[np.searchsorted(pieces, name_tags)], labels))
    word_ends, offsets = _filled(word_ends, offsets[np.searchsorted(pieces, word_ends)])
    _ends, sentences = _filled(sentence_ends, np.searchsorted(word_ends, sentence_ends))
    return Document(chars, offsets, sentences, events.lines(word_ends), spans=spans)


def _structure(events: Events, has_text: Bools, labels: dict[int, str]) -> tuple[Ints, Ints, Ints]:
    """The events that are text in a word, that end a word, and that end a sentence."""
    words, names, sentences = (_Elements(events, name) for name in ("w", "namex", "sentence"))
    _refuse_faults(events, words, names, sentences, has_text, labels)
    return (
        np.flatnonzero(has_text & words.is_inside),
        np.flatnonzero(words.closes),
        np.flatnonzero(sentences.closes),
    )


class _Elements:
    """For each event, whether it opens, closes or lies inside an element of one name."""

    def __init__(self, events: Events, name: str) -> None:
        has_name = np.array([other == name for other in events.names], dtype=bool)
        self.opens = (has_name & events.opens)[events.numbers]
        self.closes = (has_name & events.closes)[events.numbers]
        self.is_inside = _depths(self.opens, self.closes) > 0


def _spans(events: Events, tags: Ints, offsets: Ints, labels: dict[int, str]) -> Iterator[Span]:
    types = {number: label.strip().upper() for number, label in labels.items()}
    types = {number: SHORT_TYPES.get(name, name) for number, name in types.items()}
    numbers = events.numbers[tags]
    fields = (numbers, offsets, events.opens[numbers], events.closes[numbers])
    open_names = []
    for number, offset, opens, closes in zip(*(field.tolist() for field in fields), strict=True):
        if opens:
            open_names.append((offset, types[number]))
        if closes:
            start, label = open_names.pop()
            if offset > start:
                yield Span(start, offset, label)


def _depths(opens: Bools, closes: Bools) -> Numbers:
    """How many elements are open before each event."""
    steps = np.subtract(opens, closes, dtype=np.int8)
    return np.cumsum(steps, dtype=np.int32) - steps


def _filled(ends: Ints, reached: Ints) -> tuple[Ints, Ints]:
    """The ends of the elements that hold something, and their bounds in what they hold."""
    is_filled = np.diff(reached, prepend=0) > 0
    return ends[is_filled], np.append(0, reached[is_filled])


def _refuse_faults(
    events: Events,
    words: _Elements,
    names: _Elements,
    sentences: _Elements,
    has_text: Bools,
    labels: dict[int, str],
) -> None:
    """Refuse the fault that comes first in the file."""
    opens = events.opens[events.numbers]
    closes = events.closes[events.numbers]
    is_untyped = np.zeros(len(events.names), dtype=bool)
    is_untyped[list(labels)] = [len(label.split()) != 1 for label in labels.values()]
    faults = {
        xml.too_deep(): opens & (_depths(opens, closes) >= limits.NESTING),
        _("A <w> must lie inside a <SENTENCE>, and not inside another <w>."): (
            words.opens & (words.is_inside | ~sentences.is_inside)
        ),
        _('A <NAMEX> needs a TYPE of one word, such as TYPE="PERSON".'): is_untyped[events.numbers],
        _("A <SENTENCE> cannot lie inside another, or inside a <NAMEX>."): (
            sentences.opens & (sentences.is_inside | names.is_inside)
        ),
        _("The text {text} lies outside any <w>."): has_text & sentences.is_inside & ~words.is_inside,
    }
    first_events = {cause: int(is_faulty.argmax()) for cause, is_faulty in faults.items() if is_faulty.any()}
    if first_events:
        cause, event = min(first_events.items(), key=itemgetter(1))
        text = events.texts[events.numbers[event]]
        line = events.lines(np.array([event])).item()
        raise Refusal(cause.format(text=quote(text)), line=line)
    if events.fault:
        raise events.fault
