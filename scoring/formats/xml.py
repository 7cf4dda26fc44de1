"""Reading XML with line numbers, a limit on nesting, and no expansion of entities."""

from xml.parsers import expat

from scoring import limits
from scoring.messages import gettext as _
from scoring.refusal import Refusal


class Reader:
    """Subclasses get each element's name in lower case."""

    def __init__(self) -> None:
        self.path: list[str] = []
        self._skipped_lines = 0
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = lambda _: self.end(self.path.pop())
        self._parser.CharacterDataHandler = self.characters
        self._parser.EntityDeclHandler = self._parser.SkippedEntityHandler = self._refuse_entity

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
        body = text.lstrip()
        self._skipped_lines = text.count("\n", 0, len(text) - len(body))
        try:
            self._parser.Parse(body, True)
        except expat.ExpatError as error:
            raise Refusal(
                _(
                    "The XML is not well formed: {problem}. "
                    "Look for a cut file, an unclosed tag, or a bare & or <."
                ).format(problem=expat.ErrorString(error.code)),
                line=self._skipped_lines + error.lineno,
            ) from None

    def refusal(self, cause: str) -> Refusal:
        return Refusal(cause, line=self.line)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.path.append(tag.lower())
        if len(self.path) > limits.NESTING:
            raise self.refusal(
                _("Elements nest deeper than the limit of {limit}.").format(limit=limits.NESTING)
            )
        self.start(self.path[-1], attributes and {key.lower(): value for key, value in attributes.items()})

    def _refuse_entity(self, *_details: object) -> None:
        raise self.refusal(_("XML entities are not expanded. Write the characters themselves."))
