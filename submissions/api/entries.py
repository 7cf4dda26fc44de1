"""A team's entries, and the attempts that each has left."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Query, Router, Schema, Status
from pydantic import BaseModel

from submissions import models
from submissions.api import access, answer_input
from submissions.api.access import BAKEOFF, CORPUS
from submissions.api.common import Page, Paging, page
from submissions.api.errors import answers
from submissions.domain.results import team_runs
from submissions.domain.runs import file_names, loose_names
from submissions.domain.teams import registration
from submissions.models.stored_file import NAME_LENGTH
from submissions.web import lookup

router = Router()
ENTRY = f"{BAKEOFF}/entries/{CORPUS}/{{slug:track}}"


class Attempts(BaseModel):
    left: int | None  # None: no limit.
    next_at: datetime | None


class Entry(BaseModel):
    entry: str  # TASK/CORPUS/TRACK
    attempts: dict[str, Attempts]  # For each round that is open.


class Entering(Schema):
    answers: answer_input.Answers = {}


class Place(BaseModel):
    is_conventional: bool
    entry: str | None
    id: str
    doubt: str
    candidates: list[str]  # The entries among which only the file's content can decide.


def address(entry: models.Entry) -> str:
    return f"{entry.corpus}/{entry.track}"


@router.get(f"{BAKEOFF}/entries", response=answers(Page[Entry]))
def list_entries(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    viewer, _ = access.member(request, slug)
    return page(team_runs.of_entries(viewer, viewer.entries), paging, _describe)


@router.put(ENTRY, response=answers(Entry))
def enter(
    request: HttpRequest, slug: str, task: str, corpus: str, track: str, body: Entering | None = None
) -> Any:
    viewer, team = access.member(request, slug)
    given = answer_input.from_json(viewer, models.Asked.ENTRY, body.answers if body else {})
    entry = registration.enter(team, lookup.corpus(viewer, task, corpus), track, viewer.now, given)
    [history] = team_runs.of_entries(viewer, [entry])
    return _describe(history)


@router.delete(ENTRY, response=answers(None, 204))
def leave(request: HttpRequest, slug: str, task: str, corpus: str, track: str) -> Any:
    viewer, _ = access.member(request, slug)
    registration.leave(lookup.team_entry(viewer, task, corpus, track), viewer.now)
    return Status(204, None)


@router.get(f"{BAKEOFF}/place", response=answers(Place))
def place_of_a_file(request: HttpRequest, slug: str, file_name: str) -> Any:
    """The entry and the run id that a file's name or path gives."""
    viewer, _ = access.member(request, slug)
    path = file_name[-NAME_LENGTH:]
    reading = file_names.parse(viewer, path)
    candidates = []
    if not reading.is_conventional:
        corpora = loose_names.corpora_in(viewer, path)
        reading = loose_names.place(viewer, path, corpora)
        candidates = loose_names.candidates(viewer, path, corpora)
    entry = address(reading.entry) if reading.entry else None
    return Place(
        is_conventional=reading.is_conventional,
        entry=entry,
        id=reading.label,
        doubt=reading.doubt,
        candidates=[address(candidate) for candidate in candidates],
    )


def _describe(history: team_runs.EntryHistory) -> Entry:
    attempts = {
        allowance.round.slug: Attempts(left=allowance.left, next_at=allowance.next_at)
        for allowance in history.allowances
    }
    return Entry(entry=address(history.entry), attempts=attempts)
