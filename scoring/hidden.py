"""What a truth hides, in the few shapes that `exposure` can look for in other files."""

from collections.abc import Sequence
from dataclasses import dataclass

from scoring.formats.document import Document, Span
from scoring.formats.records import items as item_format


@dataclass(frozen=True)
class Words:
    """Where the words of each sentence end."""

    document: Document


@dataclass(frozen=True)
class Tags:
    """A tag for every token."""

    document: Document


@dataclass(frozen=True)
class Names:
    """Labelled stretches of tokens."""

    document: Document
    spans: Sequence[Span]  # Their offsets count tokens.


@dataclass(frozen=True)
class Texts:
    """Answers that are given away by being shown at all, as translations are."""

    references: Sequence[Sequence[str]]  # Each has a text for every unit.
    sources: Sequence[str] | None = None


@dataclass(frozen=True)
class Items:
    """Answers that are given away beside an item's id or text, as labels are."""

    truth: item_format.Items
    provided: item_format.Items | None = None  # An input that the organizers gave.
    accepted: Sequence[Sequence[str]] | None = (
        None  # Each item's right answers, if not the truth's own cells.
    )
    may_be_marked_up: bool = False  # An answer may be the item's text with other spaces, signs or case.


@dataclass(frozen=True)
class Sets:
    """Answers that are sets of ids, which a file may spread over many rows, as relevant documents are."""

    members: Sequence[Sequence[str]]
    keys: Sequence[Sequence[str]]  # Each has an id or a text for every unit.


Hidden = Words | Tags | Names | Texts | Items | Sets
