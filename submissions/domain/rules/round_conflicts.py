"""Which sets of rounds cannot be had: those that are out of order, and those that would leak."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import combinations, permutations

from submissions.domain.rules.schedule import format_time
from submissions.models import Round, Split
from submissions.models.bakeoffs.round import AT_ONCE, NEVER

MOST_ROUNDS = 50
SMALLEST_SHARE = 0.05
LARGEST_SHARE = 0.95


def causes(rounds: Sequence[Round]) -> Iterator[str]:
    """A sentence or two for each conflict. The rounds need not be saved."""
    if len(rounds) > MOST_ROUNDS:
        yield f"A bakeoff can have {MOST_ROUNDS} rounds."
        return
    if senseless := [cause for round in rounds for cause in _without_time(round)]:
        yield from senseless
        return
    for first, second in combinations(rounds, 2):
        if first.title.casefold() == second.title.casefold():
            yield f"Two rounds would have the title “{second.title}”, and teams could not tell them apart."
    if not any(round.is_official for round in rounds):
        yield "A bakeoff needs an official round, whose tables are its results."
    for round in rounds:
        yield from _out_of_order(round)
        yield from _against_live_share(round)
        yield from _against_truth_release(round)
    for first, second in combinations(rounds, 2):
        shares = {first.live_share, second.live_share} - {None}
        if len(shares) > 1 and first.shares_truth_with(second):
            yield (
                f"The {first.name} and {second.name} rounds have different live shares of the same data, so one's "
                "live table would show the other's hidden units. Give them the same share."
            )
    for holding, other in permutations(rounds, 2):
        if holding.holds_scores and holding.shares_truth_with(other):
            yield from _undoing(holding, other)


def _without_time(round: Round) -> Iterator[str]:
    if round.opens in (AT_ONCE, NEVER):
        yield f"Say when the {round.name} round opens."
    if round.closes == AT_ONCE:
        yield f"The {round.name} round would close as it opens."
    if round.scores == NEVER:
        yield f"Say when teams see their {round.name} scores."


def _out_of_order(round: Round) -> Iterator[str]:
    closes = round.closes_at
    if closes and closes < round.opens_at:
        yield f"The {round.name} round would close before it opens."
    if round.holds_scores and (closes is None or round.scores_at < closes):
        yield (
            f"The {round.name} round would still be open when its scores are released, on "
            f"{format_time(round.scores_at)}, so late teams could use theirs. Close it by then, or show scores at once."
        )
    if round.table_at and round.table_at < round.scores_at:
        yield (
            f"The table of the {round.name} round would be public before its teams see their scores, on "
            f"{format_time(round.scores_at)}, and would give them away. Publish it then or later."
        )


def _against_live_share(round: Round) -> Iterator[str]:
    if round.live_share is None:
        return
    if not SMALLEST_SHARE <= round.live_share <= LARGEST_SHARE:
        yield f"The live share of the {round.name} round must lie between {SMALLEST_SHARE} and {LARGEST_SHARE}."
    if round.data != Split.TEST:
        yield f"A live share is a share of the test data, and the {round.name} round uses the development data."
    if round.is_official and not round.holds_scores:
        yield (
            f"The {round.name} round has a live share, but would show scores on the other units at once too, so "
            "nothing would be hidden. Hold its scores back until it has closed."
        )


def _against_truth_release(round: Round) -> Iterator[str]:
    released = round.bakeoff.truth_release
    if released is None or round.data != Split.TEST:
        return
    when = f"Teams would get the test truth on {format_time(released)}"
    if round.is_official and (round.closes_at is None or released < round.closes_at):
        yield f"{when}, and could send it to the official {round.name} round. Release it after that has closed."
    elif round.holds_scores and released < round.scores_at:
        yield f"{when}, while the {round.name} round holds its scores back. Release it later."


def _undoing(holding: Round, other: Round) -> Iterator[str]:
    """A team could send its run to the other round too, and learn the score that is held back."""
    shows_held_units = other.live_share is not None and holding.live_share is None
    if not _is_open_after(other, holding.opens_at):
        # Blind rounds may follow each other. But scores that came at once have let teams tune their systems.
        has_shown_units = not other.holds_scores or shows_held_units or holding.live_share is not None
        if has_shown_units and other.scores_at < holding.scores_at:
            yield (
                f"The {other.name} round would have shown scores on the units that the {holding.name} round then "
                "hides. Give one of them other data or other corpora."
            )
            return
    if not other.holds_scores or shows_held_units:
        if other.opens_at < holding.scores_at:
            yield (
                f"The {other.name} round shows scores at once, so it cannot open while the {holding.name} round "
                f"holds back scores on the same units, which it does until {format_time(holding.scores_at)}. "
                "Open it then or later, or give it other corpora."
            )
    elif _is_open_after(other, holding.opens_at) and other.scores_at < holding.scores_at:
        yield (
            f"The {other.name} and {holding.name} rounds take runs on the same units at the same time, so the first "
            "one's scores would give away the second's. Release them together, or let one round follow the other."
        )


def _is_open_after(round: Round, moment: datetime) -> bool:
    return round.closes_at is None or round.closes_at > moment
