"""XML as arrays of its tags and pieces of text, for files with too many to make a call in Python for each."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, repeat
from xml.parsers import expat

import numpy as np

from scoring import limits
from scoring.arrays import Ints, bounds_of, compact, intern
from scoring.formats.markup.xml import feed, lower_keys, refusing_faults, stripped, too_deep
from scoring.refusal import Refusal

TAG = re.compile(r"<(?P<end>/?)(?P<name>[^\s/>!?]+)")


class Events:
    """An event is a tag or a piece of text. Events that are spelled alike share a number.

    `numbers` has each event's number, in the file's order. `names`, `opens`, `closes` and `texts` are by number.
    """

    def __init__(self, text: str) -> None:
        body, self._skipped_lines = stripped(text)
        self.fault: Refusal | None = None  # Raised later, since an earlier event may show a better cause.
        numbers, self._spellings = intern(chain.from_iterable(self._in_chunks(body)))
        self.numbers = compact(numbers)
        self.names = [""] * len(self._spellings)
        self.opens, self.closes = np.zeros((2, len(self._spellings)), dtype=bool)
        for number, spelling in enumerate(self._spellings):
            if spelling[0] == "<" and (tag := TAG.match(spelling)):
                self.names[number] = tag["name"].lower()
                self.opens[number] = not tag["end"]
                self.closes[number] = bool(tag["end"]) or spelling[-2] == "/"
        self.texts = list(map(_text_of, self._spellings))

    def attributes(self, number: int) -> dict[str, str]:
        """Those of an opening tag, with their names in lower case."""
        attributes: dict[str, str] = {}
        parser = expat.ParserCreate()
        parser.StartElementHandler = lambda _tag, written: attributes.update(lower_keys(written))
        parser.Parse(self._spellings[number].removesuffix(">").removesuffix("/") + "/>", True)
        return attributes

    def lines(self, places: Ints) -> Ints:
        breaks = np.fromiter(map(str.count, self._spellings, repeat("\n")), np.int32)
        with_breaks = np.flatnonzero((breaks > 0)[self.numbers])
        before = bounds_of(breaks[self.numbers[with_breaks]])
        return np.asarray(before[np.searchsorted(with_breaks, places)] + self._skipped_lines + 1)

    def _in_chunks(self, body: str) -> Iterator[list[str]]:
        events: list[str] = []
        parser = expat.ParserCreate()
        parser.DefaultHandler = parser.CharacterDataHandler = events.append
        # A CDATA section comes a character at a time, so that its text is never taken for a tag.
        parser.StartCdataSectionHandler = partial(setattr, parser, "CharacterDataHandler", events.extend)
        parser.EndCdataSectionHandler = partial(setattr, parser, "CharacterDataHandler", events.append)
        depth = 0
        try:
            with refusing_faults(parser, self._skipped_lines):
                for _chunk in feed(parser, body, self._skipped_lines):
                    depth += _deepening(events)
                    if depth > limits.NESTING:  # expat needs over a hundred bytes for each open element.
                        raise Refusal(too_deep(), line=self._skipped_lines + parser.CurrentLineNumber)
                    yield events
                    events.clear()
        except Refusal as refusal:
            self.fault = refusal
        yield events


def _deepening(events: list[str]) -> int:
    """How many more elements they open than they close."""
    change = 0
    for spelling, times in Counter(events).items():
        if spelling[0] == "<" and spelling[-2:] != "/>" and (tag := TAG.match(spelling)):
            change += -times if tag["end"] else times
    return change


def _text_of(spelling: str) -> str:
    """An event's text without white space. A lone < is text, since it comes from an escape."""
    is_markup = spelling[0] == "<" and spelling != "<"
    return "" if is_markup else "".join(spelling.split())
