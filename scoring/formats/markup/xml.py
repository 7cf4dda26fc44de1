"""Reading XML with line numbers, a limit on nesting, and no expansion of entities."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from xml.parsers import expat

from scoring import limits
from scoring.formats.lines import CHUNK_CHARACTERS
from scoring.messages import gettext as _
from scoring.refusal import Refusal

USUAL_PROLOG = 2**10  # Characters. Most files reach their first element within so many.


class Reader:
    """Subclasses get each element's name in lower case."""

    def __init__(self) -> None:
        self.path: list[str] = []
        self._skipped_lines = 0
        self._parser = expat.ParserCreate()
        self._parser.specified_attributes = True  # A declared default would be copied for every element.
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
        body, self._skipped_lines = stripped(text)
        with refusing_faults(self._parser, self._skipped_lines):
            for _chunk in feed(self._parser, body, self._skipped_lines):
                pass

    def refusal(self, cause: str) -> Refusal:
        return Refusal(cause, line=self.line)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.path.append(tag.lower())
        if len(self.path) > limits.NESTING:
            raise self.refusal(too_deep())
        self.start(self.path[-1], lower_keys(attributes))


class _FirstElement(Exception):
    pass


def feed(parser: expat.XMLParserType, body: str, skipped_lines: int) -> Iterator[None]:
    """Parse, and yield after each chunk. expat holds an unfinished tag whole, at many times its size."""
    _refuse_long_prolog(body, skipped_lines)
    unfinished = 0
    for start in range(0, len(body), CHUNK_CHARACTERS):
        reached = parser.CurrentByteIndex
        parser.Parse(body[start : start + CHUNK_CHARACTERS], False)
        unfinished = unfinished + CHUNK_CHARACTERS if parser.CurrentByteIndex == reached else 0
        # expat tries such a tag again only once it has twice as much of it.
        if unfinished > 2 * limits.MARKUP_CHARACTERS:
            raise _too_long(skipped_lines + parser.CurrentLineNumber)
        yield
    parser.Parse("", True)


def _refuse_long_prolog(body: str, skipped_lines: int) -> None:
    """A document type can nest without limit, and each attribute that it declares slows every element."""
    declared: list[object] = []

    def stop(*_details: object) -> None:
        raise _FirstElement

    def count_attribute(*details: object) -> None:
        declared.append(details)
        if len(declared) > limits.DECLARED_ATTRIBUTES:
            cause = _("The document type declares more attributes than the limit of {limit}.")
            raise Refusal(cause.format(limit=limits.DECLARED_ATTRIBUTES), line=skipped_lines + 1)

    parser = expat.ParserCreate()
    parser.StartElementHandler = stop
    parser.AttlistDeclHandler = count_attribute
    with refusing_faults(parser, skipped_lines), suppress(_FirstElement, expat.ExpatError):
        parser.Parse(body[:USUAL_PROLOG], False)
        parser.Parse(body[USUAL_PROLOG : limits.MARKUP_CHARACTERS], False)
        if len(body) > limits.MARKUP_CHARACTERS:
            raise _too_long(skipped_lines + 1)


def _too_long(line: int) -> Refusal:
    cause = _("A tag, comment or document type is longer than the limit of {limit:,} characters.")
    return Refusal(cause.format(limit=limits.MARKUP_CHARACTERS), line=line)


def too_deep() -> str:
    return _("Elements nest deeper than the limit of {limit}.").format(limit=limits.NESTING)


def lower_keys(attributes: dict[str, str]) -> dict[str, str]:
    return {key.lower(): value for key, value in attributes.items()}


def stripped(text: str) -> tuple[str, int]:
    """Without the white space that may not precede a declaration, and how many lines that was."""
    body = text.lstrip()
    return body, text.count("\n", 0, len(text) - len(body))


@contextmanager
def refusing_faults(parser: expat.XMLParserType, skipped_lines: int) -> Iterator[None]:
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
