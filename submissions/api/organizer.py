"""What only organizers get: all teams and runs, the log and the exports."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Query, Router, Schema, Status
from pydantic import BaseModel

from submissions.api import entries
from submissions.api import team as team_api
from submissions.api.access import BAKEOFF
from submissions.api.common import BINARY, Page, Paging, page
from submissions.api.errors import answers
from submissions.domain.rules import participation
from submissions.exchange import exports
from submissions.models import Job, Run
from submissions.web import files, lookup

router = Router()
HERE = f"{BAKEOFF}/organize"


class Receipt(BaseModel):
    number: int
    team: str
    entry: str
    round: str
    id: str
    received_at: datetime
    state: str


class LogEntry(BaseModel):
    at: datetime
    actor: str
    text: str


class Order(Schema):
    kind: exports.Kind


class Export(BaseModel):
    number: int
    kind: exports.Kind
    is_ready: bool
    step: str
    error: str | None
    sha256: str | None


@router.get(f"{HERE}/teams", response=answers(Page[team_api.Team]))
def list_teams(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    bakeoff = lookup.organizer(request, slug).bakeoff
    listing = page(bakeoff.teams.order_by("pk"), paging, lambda team: team)
    teams = listing["items"]
    members = team_api.members_of(teams)
    return listing | {"items": [team_api.describe(team, members[team.pk]) for team in teams]}


@router.get(f"{HERE}/runs", response=answers(Page[Receipt]))
def list_all_runs(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    """In the order of their arrival. Each run's own address gives its score and its file."""
    bakeoff = lookup.organizer(request, slug).bakeoff
    runs = participation.runs_of(bakeoff).select_related("entry__team", "entry__corpus")
    return page(runs.order_by("pk"), paging, _receipt)


@router.get(f"{HERE}/log", response=answers(Page[LogEntry]))
def read_log(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    bakeoff = lookup.organizer(request, slug).bakeoff
    return page(bakeoff.log.values(*LogEntry.model_fields), paging, dict)


@router.post(f"{HERE}/exports", response=answers(Export, 202))
def start_export(request: HttpRequest, slug: str, body: Order) -> Any:
    """A worker writes it. Ask for the export until it is ready, then fetch its file."""
    viewer = lookup.organizer(request, slug)
    job = exports.start(viewer, body.kind, files.site_address(request))
    return Status(202, _describe(job))


@router.get(f"{HERE}/exports/{{int:number}}", response=answers(Export))
def get_export(request: HttpRequest, slug: str, number: int) -> Any:
    bakeoff = lookup.organizer(request, slug).bakeoff
    job = lookup.by_id(exports.of(bakeoff), str(number))
    return _describe(job)


@router.get(f"{HERE}/exports/{{int:number}}/file", response=answers(None), openapi_extra=BINARY)
def download_export(request: HttpRequest, slug: str, number: int) -> Any:
    viewer = lookup.organizer(request, slug)
    job = lookup.by_id(exports.of(viewer.bakeoff), str(number))
    return files.zip_attachment(exports.fetch(viewer, job), exports.name(job))


def _receipt(run: Run) -> Receipt:
    return Receipt(
        number=run.pk,
        team=run.entry.team.name,
        entry=entries.address(run.entry),
        round=run.round,
        id=run.label,
        received_at=run.received_at,
        state=run.state,
    )


def _describe(job: Job) -> Export:
    return Export(
        number=job.pk,
        kind=job.arguments["export"],
        is_ready=job.is_done,
        step=job.step,
        error=job.error if job.has_failed else None,
        sha256=job.result.get("sha256"),
    )
