"""What the report calls a table, and what a reader must know of how it was made."""

from submissions.domain.results.standings import Standings
from submissions.models import Edition, Round

OPTIMISTIC = (
    "Each team's best run is ranked, which is optimistic: teams saw their scores and could try again."
)
ON_OTHER_UNITS = "Scores are on the test units outside the live share."


def has_siblings(round: Round) -> bool:
    """Where there is one official round, nothing needs to name it."""
    return len(round.bakeoff.official_rounds) > 1


def with_round(text: str, round: Round) -> str:
    return f"{text}, {round.name} round" if has_siblings(round) else text


def title(standings: Standings) -> str:
    return with_round(f"{standings.corpus.full_title}, {standings.track} track", standings.round)


def units(edition: Edition) -> str:
    counted = f"{edition.units:,} {edition.unit}s"
    return f"the {counted} outside the live share" if edition.whole else counted


def caveats(standings: Standings) -> list[str]:
    sentences = [f"Scores are on {units(standings.edition)}."] if standings.edition.whole else []
    return [*sentences, OPTIMISTIC] if standings.is_optimistic else sentences
