"""Adding, changing and removing a board."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction

from scoring import Refusal
from submissions.domain.datasets import parts
from submissions.domain.organizing import configuration
from submissions.domain.rules import audit_log, boards
from submissions.domain.rules.boards import Weights
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Board, BoardCorpus, Combine, Edition, Split


@transaction.atomic
def add(organizer: Viewer, slug: str, weights: Weights, **about: Any) -> Board:
    board, is_new = organizer.bakeoff.boards.get_or_create(slug=slug, defaults=about)
    if not is_new:
        raise Refusal(f"The bakeoff has a board {slug} already. Choose another short name.")
    _require_fit(board, weights)
    _store_corpora(board, weights)
    _align_shares(organizer, board)
    audit_log.record(organizer, f"Added the board “{board}”, of {_listed(weights)}.")
    return board


@transaction.atomic
def change(organizer: Viewer, board: Board, weights: Weights, **about: Any) -> None:
    Board.objects.select_for_update(no_key=True).filter(pk=board.pk).exists()  # Two changes take turns.
    configuration.change(organizer, board, f"the board “{board}”", about)
    _require_fit(board, weights)
    if list(weights.items()) != list(boards.weights_of(board).items()):
        _store_corpora(board, weights)
        audit_log.record(organizer, f"Changed the corpora of the board “{board}” to {_listed(weights)}.")
    _align_shares(organizer, board)


@transaction.atomic
def remove(organizer: Viewer, board: Board) -> None:
    audit_log.record(organizer, f"Removed the board “{board}”.")
    board.delete()


def misfit(board: Board, weights: Weights) -> str | None:
    """Why the board's settings do not fit these corpora, or None if they do."""
    if len(weights) < boards.FEWEST_CORPORA:
        return "A board needs at least two corpora."
    return _misfit_of_data(board, boards.editions_of(weights, Split.TEST))


def changed_by(bakeoff: Bakeoff, proposed: Iterable[Edition]) -> list[tuple[Board, str | None]]:
    """The boards that count this data, each with why its settings would not fit once all of it is in force."""
    by_corpus = {edition.corpus_id: edition for edition in proposed if edition.split == Split.TEST}
    changed = []
    for board in bakeoff.boards.filter(parts__corpus__in=by_corpus).distinct():
        editions = [
            by_corpus.get(corpus.pk) or corpus.edition(Split.TEST) for corpus in boards.weights_of(board)
        ]
        changed.append((board, _misfit_of_data(board, [edition for edition in editions if edition])))
    return changed


def _misfit_of_data(board: Board, editions: Sequence[Edition]) -> str | None:
    if board.combine == Combine.MEAN and (pair := boards.unlike_metrics(editions)):
        first, second = map(_ranked_by, pair)
        return (
            f"{first}, and {second}. These differ in direction or scale, so their mean would say nothing. "
            "Combine by the mean of the ranks (mean_rank)."
        )
    if board.parallel and (pair := boards.unlike_sizes(editions)):
        first, second = (f"{edition.corpus} has {edition.units:,} {edition.unit}s" for edition in pair)
        return f"{first}, and {second}, so they are not parallel, unit by unit. Turn parallel off."
    return None


def _require_fit(board: Board, weights: Weights) -> None:
    if cause := misfit(board, weights):
        raise Refusal(cause)


def _align_shares(organizer: Viewer, board: Board) -> None:
    """Parallel corpora get the same live units, unless runs have fixed others."""
    parts.renew(organizer.bakeoff)
    pair = boards.unlike_shares(boards.editions_of(boards.weights_of(board), Split.TEST))
    if not (board.parallel and pair):
        return
    for live in pair:
        if not live.share["by_position"]:
            raise Refusal(
                f"Parallel corpora need the same live units, and runs of {live.corpus} have been scored on "
                "others already. Turn parallel off."
            )
    first, second = (f"that of {live.corpus} has {live.units:,} {live.unit}s" for live in pair)
    raise Refusal(f"Parallel corpora need the same live share, but {first}, and {second}. Turn parallel off.")


def _ranked_by(edition: Edition) -> str:
    direction = ", where lower is better" if edition.ranking.lower_is_better else ""
    return f"{edition.corpus} is ranked by {edition.ranking.label}{direction}"


def _store_corpora(board: Board, weights: Weights) -> None:
    board.parts.all().delete()
    BoardCorpus.objects.bulk_create(
        BoardCorpus(board=board, corpus=corpus, weight=weight) for corpus, weight in weights.items()
    )


def _listed(weights: Weights) -> str:
    return ", ".join(
        str(corpus) if weight == 1 else f"{corpus} (weight {weight:.10g})"
        for corpus, weight in weights.items()
    )
