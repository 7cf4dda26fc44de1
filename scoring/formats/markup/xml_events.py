"""XML as arrays of its tags and pieces of text, for files with too many to make a call in Python for each."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import count, islice, repeat
from xml.parsers import expat

import numpy as np

from scoring import limits
from scoring.arrays import Ints, Numbers, bounds_of, compact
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
        self._spellings: list[str] = []
        self.names: list[str] = []
        self._opens, self._closes = bytearray(), bytearray()
        self._number_of: dict[str, int] = defaultdict(count().__next__)
        self.numbers = np.concatenate(list(self._in_chunks(body)))
        self.opens, self.closes = np.frombuffer(self._opens, bool), np.frombuffer(self._closes, bool)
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

    def _in_chunks(self, body: str) -> Iterator[Numbers]:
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
                    yield (numbers := self._numbered(events))
                    events.clear()
                    depth += _flagged(self._opens, numbers) - _flagged(self._closes, numbers)
                    if depth > limits.NESTING:  # expat needs over a hundred bytes for each open element.
                        raise Refusal(too_deep(), line=self._skipped_lines + parser.CurrentLineNumber)
        except Refusal as refusal:
            self.fault = refusal
        yield self._numbered(events)

    def _numbered(self, events: list[str]) -> Numbers:
        """Each spelling is looked at only once, when it is new."""
        numbers = np.fromiter(map(self._number_of.__getitem__, events), np.intp, len(events))
        new = list(islice(reversed(self._number_of), len(self._number_of) - len(self._spellings)))
        for spelling in reversed(new):
            tag = TAG.match(spelling) if spelling[0] == "<" else None
            self._spellings.append(spelling)
            self.names.append(tag["name"].lower() if tag else "")
            self._opens.append(tag is not None and not tag["end"])
            self._closes.append(tag is not None and (bool(tag["end"]) or spelling[-2] == "/"))
        return compact(numbers)


def _flagged(flags: bytearray, numbers: Numbers) -> int:
    return int(np.count_nonzero(np.frombuffer(flags, bool).take(numbers)))


def _text_of(spelling: str) -> str:
    """An event's text without white space. A lone < is text, since it comes from an escape."""
    is_markup = spelling[0] == "<" and spelling != "<"
    return "" if is_markup else "".join(spelling.split())
