"""Finds the table of a corpus, track and round that a viewer may see."""

from submissions.domain.results.lineup import cache
from submissions.domain.results.lineup.cache import Subject
from submissions.domain.results.lineup.table import Filters, Standings, is_optimistic
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Edition, Round

__all__ = [
    "Filters",
    "Standings",
    "find",
    "is_optimistic",
    "post_round_of",
    "under_edition",
    "visible_rounds",
]


def visible_rounds(viewer: Viewer, corpus: Corpus) -> list[Round]:
    return [round for round in corpus.rounds if viewer.may_see_any_table(corpus, round)]


def post_round_of(viewer: Viewer, corpus: Corpus, official: Round) -> Round | None:
    """The first unofficial round after an official one that has the same units, if the viewer may see its table."""
    if not official.is_official or official.closes_at is None:
        return None
    for round in corpus.rounds:
        has_same_units = (round.data, round.live_share) == (official.data, official.live_share)
        is_later = not round.is_official and round.opens_at >= official.closes_at
        if has_same_units and is_later and viewer.may_see_standings(corpus, round):
            return round
    return None


def find(
    viewer: Viewer,
    corpus: Corpus,
    track: str,
    slug: str | None,
    filters: Filters | None = None,
    *,
    may_trail: bool = False,
) -> Standings | None:
    """None if there is no such table, or if the viewer may not see it: the two must look the same.

    Without a round's slug, it is the corpus's main round. A caller that lets a large table trail its newest
    scores must tell its reader so.
    """
    round = corpus.main_round if slug is None else viewer.bakeoff.find_round(slug)
    if round is None or track not in corpus.tracks:
        return None
    live = filters.live if filters else None
    edition = viewer.table_edition(
        corpus, round, live=viewer.is_table_live(corpus, round) if live is None else live
    )
    return under_edition(viewer, edition, track, round, filters, may_trail=may_trail) if edition else None


def under_edition(
    viewer: Viewer,
    edition: Edition,
    track: str,
    round: Round,
    filters: Filters | None = None,
    *,
    may_trail: bool = False,
) -> Standings:
    """The table under any edition. The caller has asked whether the viewer may see it."""
    filters = filters or Filters()
    post_round = post_round_of(viewer, edition.corpus, round) if filters.with_post else None
    return cache.get(Subject(edition, track, round, post_round, filters, viewer.shows_names()), may_trail)
