"""Comparing a manifest's boards with the site's, storing them, and writing the site's as a manifest's."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from scoring.refusal import naming
from submissions.domain.organizing import boards as board_changes
from submissions.domain.rules import boards as board_rules
from submissions.domain.rules.visibility import Viewer
from submissions.exchange.boards.section import ABOUT, BoardSection
from submissions.models import Bakeoff, Corpus, Split

Part = tuple[str, dict[str, Any]]  # What a conflict calls a part of the bakeoff, and its values.


def on_site(bakeoff: Bakeoff) -> Iterator[Part]:
    for board in bakeoff.boards.prefetch_related("parts__corpus"):
        weights = {str(part.corpus): part.weight for part in board.parts.all()}
        about = {key: getattr(board, key) for key in ABOUT}
        yield from _parts(board.slug, about | {"corpora": list(weights)}, weights)


def in_manifest(sections: list[BoardSection]) -> Iterator[Part]:
    for section in sections:
        yield from _parts(section.slug, section.given([*ABOUT, "corpora"]), section.given_weights)


def store(actor: Viewer, sections: list[BoardSection], corpora: dict[str, Corpus]) -> None:
    """Call it once the corpora's data are in force. Without `weights`, a corpus keeps the weight that it has."""
    for section in sections:
        board = actor.bakeoff.boards.filter(slug=section.slug).first()
        stored = board_rules.weights_of(board) if board else {}
        weights = {
            corpora[name]: section.given_weights.get(name, stored.get(corpora[name], 1))
            for name in section.corpora
        }
        with naming(f"board {section.slug}"):
            if board:
                board_changes.change(actor, board, weights, **section.given(ABOUT))
            else:
                board_changes.add(actor, section.slug, weights, **section.given(ABOUT))


def as_sections(organizer: Viewer) -> list[dict[str, Any]]:
    """For an archive: the boards whose corpora all have data, with the method by which they are really ranked."""
    sections = []
    for board in organizer.bakeoff.boards.all():
        weights = board_rules.weights_of(board)
        wholes = board_rules.editions_of(weights, Split.TEST)
        if len(wholes) == len(weights):
            method = board_rules.method(board, wholes)
            if board_rules.unlike_shares(wholes):
                method = replace(method, parallel=False)
            section = {"slug": board.slug, "title": board.title, "corpora": list(map(str, weights))}
            sections.append(section | {"weights": list(weights.values())} | asdict(method))
    return sections


def _parts(slug: str, about: dict[str, Any], weights: dict[str, float]) -> Iterator[Part]:
    """Each weight has a key of its own, so that it does not change with the list of corpora."""
    yield f"board {slug}", about
    for name, weight in weights.items():
        yield f"{name} on the board {slug}", {"weight": weight}
