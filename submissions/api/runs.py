from datetime import datetime
from typing import Any

from django.http import Http404, HttpRequest
from ninja import File, Form, Query, Router, Schema, Status, UploadedFile
from pydantic import BaseModel

import scoring
from submissions.api import access, entries
from submissions.api.access import BAKEOFF
from submissions.api.common import BINARY, Line, Page, Paging, Prose, RunId, page, read
from submissions.api.errors import answers
from submissions.domain.results import team_runs
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import intake, team_actions
from submissions.exchange import run_files
from submissions.models import Round
from submissions.models import Run as RunRow
from submissions.web import lookup, pages

router = Router()
RUN = f"{BAKEOFF}/runs/{{int:number}}"


class Score(BaseModel):
    ranking: str  # The key of the metric that ranks.
    metrics: dict[str, float | None]
    intervals: dict[str, list[float]]
    signature: str


class Run(BaseModel):
    number: int
    entry: str
    round: Round
    id: str
    file_name: str
    sha256: str
    received_at: datetime
    declaration: str
    state: str  # received, scoring, scored or failed
    is_live: bool  # Not failed, withdrawn or superseded.
    is_primary: bool
    is_disqualified: bool
    notices: list[str]
    score: Score | None  # None until it is scored, and while it is held back.


class Sending(Schema):
    round: Round
    id: RunId = ""  # By default the next free letter.
    declaration: Prose = ""
    automatic: bool = False


class Checked(BaseModel):
    notices: list[str]


class Declaration(Schema):
    declaration: Prose


class Track(Schema):
    track: Line


def describe(item: team_runs.TeamRun) -> Run:
    run, edition, score = item.run, item.edition, None
    if edition and item.score:
        figures = pages.values(item.score, ["metrics", "intervals"])
        score = Score(ranking=edition.ranking.key, signature=edition.signature, **figures)
    return Run(
        number=run.pk,
        entry=entries.address(run.entry),
        id=run.label,
        **pages.values(
            run, ["round", "file_name", "sha256", "received_at", "declaration", "state", "is_disqualified"]
        ),
        **pages.values(item, ["is_live", "is_primary", "notices"]),
        score=score,
    )


@router.post(f"{entries.ENTRY}/runs", response=answers(Run, 200, 201))
def submit_run(
    request: HttpRequest,
    slug: str,
    task: str,
    corpus: str,
    track: str,
    body: Form[Sending],
    file: File[UploadedFile],
) -> Any:
    """Set `automatic` to affirm that nobody has edited the output by hand.

    It is safe to repeat. If the entry has a live run with this file, round, declaration and id, the answer is 200
    with that run, and no attempt is used.
    """
    viewer, _ = access.member(request, slug)
    entry, run_file = lookup.own_entry(viewer, task, corpus, track), _only(viewer, file)
    statements: dict[str, Any] = {"declaration": body.declaration, "is_automatic": body.automatic}
    try:
        run = intake.submit(viewer, entry, body.round, body.id, run_file, **statements, once=True)
    except intake.Repeat as repeat:
        return Status(200, _now(viewer, repeat.run))
    return Status(201, _now(viewer, run))


@router.post(f"{entries.ENTRY}/checks", response=answers(Checked))
def check_file(
    request: HttpRequest,
    slug: str,
    task: str,
    corpus: str,
    track: str,
    round: Form[Round],
    file: File[UploadedFile],
) -> Any:
    """What an upload would say of the file. It uses no attempt."""
    viewer, _ = access.member(request, slug)
    return {
        "notices": intake.check(
            viewer, lookup.own_entry(viewer, task, corpus, track), round, _only(viewer, file)
        )
    }


@router.get(f"{BAKEOFF}/runs", response=answers(Page[Run]))
def list_runs(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    """Your team's. The latest comes first."""
    viewer, _ = access.member(request, slug)
    items = [item for past in team_runs.of_entries(viewer, viewer.entries) for item in past.items]
    return page(sorted(items, key=lambda item: -item.run.pk), paging, describe)


@router.get(RUN, response=answers(Run))
def get_run(request: HttpRequest, slug: str, number: int) -> Any:
    viewer = lookup.viewer(request, slug)
    return _now(viewer, lookup.run(viewer, number))


@router.get(f"{RUN}/file", response=answers(None), openapi_extra=BINARY)
def download_run(request: HttpRequest, slug: str, number: int) -> Any:
    run = lookup.run(lookup.viewer(request, slug), number)
    return pages.attachment(run, run.file_name or "run.txt")


@router.post(f"{RUN}/primary", response=answers(Run))
def make_primary(request: HttpRequest, slug: str, number: int) -> Any:
    viewer, run = _own(request, slug, number)
    team_actions.choose_primary(run, viewer.now)
    return get_run(request, slug, number)


@router.post(f"{RUN}/withdrawal", response=answers(Run))
def withdraw_run(request: HttpRequest, slug: str, number: int) -> Any:
    """For good. It refunds no attempt."""
    viewer, run = _own(request, slug, number)
    team_actions.withdraw(run, viewer.now)
    return get_run(request, slug, number)


@router.put(f"{RUN}/declaration", response=answers(Run))
def declare_resources(request: HttpRequest, slug: str, number: int, body: Declaration) -> Any:
    viewer, run = _own(request, slug, number)
    team_actions.declare(run, body.declaration, viewer.now)
    return get_run(request, slug, number)


@router.put(f"{RUN}/track", response=answers(Run))
def change_track(request: HttpRequest, slug: str, number: int, body: Track) -> Any:
    viewer, run = _own(request, slug, number)
    team_actions.change_track(run, body.track, viewer.now)
    return get_run(request, slug, number)


def _own(request: HttpRequest, slug: str, number: int) -> tuple[Viewer, RunRow]:
    viewer = lookup.viewer(request, slug)
    run = lookup.run(viewer, number)
    if not viewer.owns(run):
        raise Http404
    return viewer, run


def _only(member: Viewer, file: UploadedFile) -> scoring.File:
    first, *others = run_files.sent_by(member, read([file]))
    if others:
        raise scoring.Refusal("This takes one run. Send an archive of several to the bakeoff's uploads.")
    return first


def _now(viewer: Viewer, run: RunRow) -> Run:
    [past] = team_runs.of_entries(viewer, [run.entry])
    return describe(next(item for item in past.items if item.run == run))
