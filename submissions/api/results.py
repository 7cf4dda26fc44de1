from typing import Any

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone
from ninja import Router
from pydantic import BaseModel

from submissions.domain import standings
from submissions.domain.rows import Row
from submissions.domain.visibility import Viewer
from submissions.models import Corpus, Round

router = Router()


class Results(BaseModel):
    task: str
    corpus: str
    track: str
    round: str
    signature: str
    unit: str
    runs: list[Row]
    references: list[Row]


@router.get(
    "bakeoffs/{slug:slug}/results/{slug:task}/{slug:corpus}/{slug:track}",
    response=Results,
    url_name="results",
)
def results(
    request: HttpRequest,
    slug: str,
    task: str,
    corpus: str,
    track: str,
    round: str = Round.EVALUATION,
    primary: bool = False,
    all_tracks: bool = False,
    post: bool = False,
) -> Any:
    """The standings of a corpus, track and round, in the order of their scores."""
    found = get_object_or_404(
        Corpus.objects.select_related("bakeoff"), bakeoff__slug=slug, task=task, slug=corpus
    )
    table = standings.find(
        Viewer(found.bakeoff, request.user, timezone.now()),
        found,
        track,
        round,
        standings.Filters(primary, all_tracks, post),
    )
    if table is None:
        raise Http404
    return Results(
        task=task,
        corpus=corpus,
        track=track,
        round=round,
        signature=table.edition.signature,
        unit=table.edition.unit,
        runs=table.rows,
        references=table.references,
    )
