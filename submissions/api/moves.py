"""How each team moved from the live table to the final one."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import Router
from pydantic import BaseModel

from scoring.stats.moves import Change, Verdict
from submissions.api.access import BAKEOFF, CORPUS, PUBLIC
from submissions.api.errors import answers
from submissions.domain.results.live.movement import TeamMove
from submissions.domain.results.table_rows import TableRow
from submissions.web import lookup
from submissions.web.public import unchanged
from submissions.web.public.moves import find_or_404

router = Router()


class Standing(BaseModel):
    score: float | None
    interval: list[float] | None
    rank: int | None
    rank_range: tuple[int, int] | None


class Move(BaseModel):
    team: str | None
    run: str | None
    live: Standing
    final: Standing
    places_gained: int
    change: Change  # The final score less the live one.
    against_field: Change | None  # Less the other teams' mean change. None for a team that has no others.
    verdict: Verdict  # That against the field, or else that of the change.


class Moves(BaseModel):
    task: str
    corpus: str
    track: str
    round: str
    rank_by: str
    lower_is_better: bool
    teams: list[Move]


@router.get(
    f"{BAKEOFF}/results/{CORPUS}/{{slug:track}}/moves", response=answers(Moves), url_name="moves", **PUBLIC
)
def moves(
    request: HttpRequest, slug: str, task: str, corpus: str, track: str, round: str | None = None
) -> Any:
    """Of a round with a live share, once its final table is public. The teams are in the final order."""
    caching = unchanged.CachePolicy(request)
    viewer = lookup.viewer(request, slug)
    moved = find_or_404(viewer, task, corpus, track, round)
    ranking = moved.final.edition.ranking
    answer = Moves(
        task=task,
        corpus=corpus,
        track=track,
        round=moved.final.round.slug,
        rank_by=ranking.key,
        lower_is_better=ranking.lower_is_better,
        teams=[_move(team, ranking.key) for team in moved.teams],
    )
    response = HttpResponse(answer.model_dump_json(), content_type="application/json; charset=utf-8")
    return caching.apply(response, viewer, moved.final.scopes)


def _move(team: TeamMove, metric: str) -> Move:
    return Move(
        team=team.final.team,
        run=team.final.run,
        live=_place(team.live, metric),
        final=_place(team.final, metric),
        places_gained=team.places_gained,
        change=team.change,
        against_field=team.against_field,
        verdict=team.verdict,
    )


def _place(row: TableRow, metric: str) -> Standing:
    interval = row.intervals.get(metric)
    return Standing(score=row.metrics[metric], interval=interval, rank=row.rank, rank_range=row.rank_range)
