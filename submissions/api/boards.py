"""Boards, and the table of teams by corpus."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import Query, Router
from pydantic import BaseModel, Field

from submissions.api.access import BAKEOFF, PUBLIC
from submissions.api.common import Page, Paging, page
from submissions.api.errors import answers
from submissions.domain.results.boards.rows import Row
from submissions.domain.results.boards.tables import BoardTable
from submissions.domain.rules import boards
from submissions.web import lookup
from submissions.web.public import unchanged
from submissions.web.public.boards import find_or_404

router = Router()


class BoardSummary(BaseModel):
    slug: str
    title: str
    corpora: list[str]
    tracks: list[str]


class BoardColumn(BaseModel):
    corpus: str  # TASK/SLUG
    round: str
    live: bool
    metric: str
    lower_is_better: bool
    weight: float
    signature: str


class BoardRow(BaseModel):
    team: str
    score: float | None  # None for a team that is not ranked, as are the next three.
    interval: tuple[float, float] | None
    rank: int | None
    rank_range: tuple[int, int] | None
    not_separated_from_above: bool  # By the board's paired test, as is the next.
    not_separated_from_best: bool
    scores: dict[str, float | None]
    best_in: list[str]
    not_separated_in: list[str]  # The other corpora in which it is not separated from the best.
    notes: list[str]  # Why the organizers have left the team out of the ranking, if they have.


class BoardResults(BaseModel):
    board: str | None  # None for the table of all corpora, as are the next four.
    combine: str | None
    missing: str | None
    parallel: bool | None
    lower_is_better: bool | None
    track: str
    round: str = Field(description="Where its corpora bring different rounds, the one that opens last.")
    live: bool = Field(description="Whether it is taken on the live shares.")
    optimistic: bool = Field(
        description="Whether a team's run is picked as the best on the units that rank it."
    )
    trailing: bool = Field(
        description="Whether scores of the last two seconds may be missing. Only a large table ever trails."
    )
    corpora: list[BoardColumn]
    teams: list[BoardRow]
    references: list[BoardRow]


@router.get(f"{BAKEOFF}/boards", response=answers(Page[BoardSummary]), **PUBLIC)
def list_boards(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    """Those whose official results you may see."""
    viewer = lookup.viewer(request, slug)
    summaries = [
        BoardSummary(
            slug=selection.board.slug,
            title=selection.board.title,
            corpora=list(map(str, selection.weights)),
            tracks=selection.tracks(viewer),
        )
        for selection in boards.visible(viewer, None)
        if selection.board
    ]
    return page(summaries, paging, BoardSummary.model_dump)


@router.get(
    f"{BAKEOFF}/boards/{{slug:board}}/{{slug:track}}",
    response=answers(BoardResults),
    url_name="board",
    **PUBLIC,
)
def get_board(
    request: HttpRequest,
    slug: str,
    board: str,
    track: str,
    round: str | None = None,
    live: bool | None = None,
) -> Any:
    """The teams' overall ranking, best first, with their scores by corpus.

    Without `round`, each corpus brings its first official one. With a live share, this is the live board until all
    its final tables are public, and `live=1` gives the live one afterwards.
    """
    return _answer(request, slug, board, track, round, live)


@router.get(
    f"{BAKEOFF}/results/{{slug:track}}", response=answers(BoardResults), url_name="by_corpus", **PUBLIC
)
def teams_by_corpus(
    request: HttpRequest, slug: str, track: str, round: str | None = None, live: bool | None = None
) -> Any:
    """The teams' scores in all the corpora, with no overall ranking."""
    return _answer(request, slug, None, track, round, live)


def _answer(
    request: HttpRequest, slug: str, board: str | None, track: str, round: str | None, live: bool | None
) -> HttpResponse:
    caching = unchanged.CachePolicy(request)
    viewer = lookup.viewer(request, slug)
    _, table = find_or_404(viewer, board, track, round, live, may_trail=True)
    content = _results(table).model_dump_json()
    response = HttpResponse(content, content_type="application/json; charset=utf-8")
    return caching.apply(response, viewer, table.scopes, table.trailing)


def _results(table: BoardTable) -> BoardResults:
    names = list(map(str, table.corpora))
    columns = [
        BoardColumn(
            corpus=str(edition.corpus),
            round=round.slug,
            live=edition.is_live,
            metric=edition.ranking.key,
            lower_is_better=edition.ranking.lower_is_better,
            weight=weight,
            signature=edition.signature,
        )
        for round, (edition, weight) in zip(table.rounds, table.columns, strict=True)
    ]
    method = table.method
    return BoardResults(
        board=table.board.slug if table.board else None,
        combine=method.combine if method else None,
        missing=method.missing if method else None,
        parallel=method.parallel if method else None,
        lower_is_better=table.metric.lower_is_better if table.metric else None,
        track=table.track,
        round=table.round.slug,
        live=table.is_live,
        optimistic=table.is_optimistic,
        trailing=table.trailing is not None,
        corpora=columns,
        teams=[_row(row, names) for row in table.content.rows],
        references=[_row(row, names) for row in table.content.references],
    )


def _row(row: Row, names: list[str]) -> BoardRow:
    cells = dict(zip(names, row.cells, strict=True))
    return BoardRow(
        team=row.name,
        score=row.score,
        interval=row.interval,
        rank=row.rank,
        rank_range=row.rank_range,
        not_separated_from_above=row.not_separated_from_above,
        not_separated_from_best=row.not_separated_from_best,
        scores={name: cell.score if cell else None for name, cell in cells.items()},
        best_in=[name for name, cell in cells.items() if cell and cell.is_best],
        not_separated_in=[name for name, cell in cells.items() if cell and cell.is_near_best],
        notes=row.notes,
    )
