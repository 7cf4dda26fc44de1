"""Links to boards, and to the table of teams by corpus."""

from django import template
from django.urls import reverse

from submissions.domain.results.boards.tables import BoardTable, title_of
from submissions.domain.results.standings import Standings
from submissions.domain.rules import boards
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Board

register = template.Library()
register.filter(BoardTable.why_unranked)


@register.simple_tag
def board_url(bakeoff: Bakeoff, board: Board | None, track: str, namespace: str = "") -> str:
    if board is None:
        return reverse(f"{namespace}by_corpus", args=[bakeoff.slug, track])
    return reverse(f"{namespace}board", args=[bakeoff.slug, board.slug, track])


@register.simple_tag
def official_board_url(bakeoff: Bakeoff, table: BoardTable) -> str:
    query = f"?round={table.round}" if table.is_of_later_round else ""
    return board_url(bakeoff, table.board, table.track) + query


@register.simple_tag
def tables_across(viewer: Viewer, standings: Standings) -> list[tuple[str, str]]:
    """The title and the address of each table across corpora that has these standings as a column."""
    round = None if standings.round == standings.corpus.main_round else standings.round
    query = f"?round={round}" if round else ""
    return [
        (title_of(selection.board), board_url(viewer.bakeoff, selection.board, standings.track) + query)
        for selection in boards.visible(viewer, round)
        if standings.corpus in selection.weights and standings.track in selection.tracks(viewer)
    ]


@register.simple_tag
def official_tables_across(viewer: Viewer) -> list[tuple[str, str]]:
    """The title and the address of each official table across corpora, in its first track."""
    links = []
    for selection in boards.visible(viewer, None):
        if tracks := selection.tracks(viewer):
            links.append((title_of(selection.board), board_url(viewer.bakeoff, selection.board, tracks[0])))
    return links
