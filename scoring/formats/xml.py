"""Reading XML with line numbers, a limit on nesting, and no expansion of entities."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from xml.parsers import expat

import numpy as np

from scoring import limits
from scoring.arrays import Ints, bounds_of, intern
from scoring.formats.lines import CHUNK_CHARACTERS
from scoring.messages import gettext as _
from scoring.refusal import Refusal

TAG = re.compile(r"<(?P<end>/?)(?P<name>[^\s/>!?]+)")


class Reader:
    """Subclasses get each element's name in lower case."""

    def __init__(self) -> None:
        self.path: list[str] = []
        self._skipped_lines = 0
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = lambda _: self.end(self.path.pop())
        self._parser.CharacterDataHandler = self.characters

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        raise NotImplementedError

    def end(self, tag: str) -> None:
        raise NotImplementedError

    def characters(self, data: str) -> None:
        raise NotImplementedError

    @property
    def line(self) -> int:
        return self._skipped_lines + self._parser.CurrentLineNumber

    def parse(self, text: str) -> None:
        body, self._skipped_lines = _stripped(text)
        with _refusing_faults(self._parser, self._skipped_lines):
            self._parser.Parse(body, True)

    def refusal(self, cause: str) -> Refusal:
        return Refusal(cause, line=self.line)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.path.append(tag.lower())
        if len(self.path) > limits.NESTING:
            raise self.refusal(too_deep())
        self.start(self.path[-1], _lower_keys(attributes))


class Events:
    """Each tag and each piece of text, for files with so many that a call in Python for each would be slow.

    Events are numbered by their distinct spellings, and the lists and arrays below describe those.
    """

    def __init__(self, text: str) -> None:
        body, self._skipped_lines = _stripped(text)
        self.fault: Refusal | None = None  # The events stop there, and may show its cause.
        self.numbers, self._spellings = intern(chain.from_iterable(self._in_chunks(body)))
        tags = list(map(TAG.match, self._spellings))
        self.names = [tag["name"].lower() if tag else "" for tag in tags]
        self.opens = np.array([bool(tag and not tag["end"]) for tag in tags], dtype=bool)
        self.closes = np.array(
            [bool(tag and (tag["end"] or tag.string[-2] == "/")) for tag in tags], dtype=bool
        )
        self.texts = ["" if own[0] == "<" and own != "<" else own for own in self._spellings]

    def attributes(self, number: int) -> dict[str, str]:
        """Those of an opening tag, with their names in lower case."""
        found: dict[str, str] = {}
        parser = expat.ParserCreate()
        parser.StartElementHandler = lambda _tag, own: found.update(_lower_keys(own))
        parser.Parse(self._spellings[number].removesuffix(">").removesuffix("/") + "/>", True)
        return found

    def lines(self, places: Ints) -> Ints:
        breaks = np.array([own.count("\n") for own in self._spellings], dtype=np.int32)
        return bounds_of(breaks[self.numbers])[places] + (self._skipped_lines + 1)

    def _in_chunks(self, body: str) -> Iterator[list[str]]:
        events: list[str] = []
        parser = expat.ParserCreate()
        parser.DefaultHandler = parser.CharacterDataHandler = events.append
        # A CDATA section comes a character at a time, so that its text is never taken for a tag.
        parser.StartCdataSectionHandler = partial(setattr, parser, "CharacterDataHandler", events.extend)
        parser.EndCdataSectionHandler = partial(setattr, parser, "CharacterDataHandler", events.append)
        try:
            with _refusing_faults(parser, self._skipped_lines):
                for start in range(0, len(body), CHUNK_CHARACTERS):
                    parser.Parse(body[start : start + CHUNK_CHARACTERS], False)
                    yield events
                    events.clear()
                parser.Parse("", True)
        except Refusal as refusal:
            self.fault = refusal
        yield events


def too_deep() -> str:
    return _("Elements nest deeper than the limit of {limit}.").format(limit=limits.NESTING)


def _lower_keys(attributes: dict[str, str]) -> dict[str, str]:
    return {key.lower(): value for key, value in attributes.items()}


def _stripped(text: str) -> tuple[str, int]:
    """Without the white space that may not precede a declaration, and how many lines that was."""
    body = text.lstrip()
    return body, text.count("\n", 0, len(text) - len(body))


@contextmanager
def _refusing_faults(parser: expat.XMLParserType, skipped_lines: int) -> Iterator[None]:
    def refuse_entity(*_details: object) -> None:
        raise Refusal(
            _("XML entities are not expanded. Write the characters themselves."),
            line=skipped_lines + parser.CurrentLineNumber,
        )

    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        yield
    except expat.ExpatError as error:
        raise Refusal(
            _(
                "The XML is not well formed: {problem}. "
                "Look for a cut file, an unclosed tag, or a bare & or <."
            ).format(problem=expat.ErrorString(error.code)),
            line=skipped_lines + error.lineno,
        ) from None
