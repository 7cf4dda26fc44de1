from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Query, Router, Schema, Status
from pydantic import BaseModel

from submissions.api import access, entries, team
from submissions.api.access import BAKEOFF
from submissions.api.common import BINARY, Page, Paging, page
from submissions.api.errors import answers
from submissions.domain.rules import participation
from submissions.exchange import exports
from submissions.models import Job
from submissions.web import files, lookup, pages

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


@router.get(f"{HERE}/teams", response=answers(Page[team.Team]))
def list_teams(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    found = page(access.organizer(request, slug).bakeoff.teams.all(), paging, lambda own: own)
    members = team.members_of(found["items"])
    return found | {"items": [team.describe(own, members[own.pk]) for own in found["items"]]}


@router.get(f"{HERE}/runs", response=answers(Page[Receipt]))
def list_all_runs(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    """In the order of their arrival. Each run's own address gives its score and its file."""
    runs = participation.runs_of(access.organizer(request, slug).bakeoff).select_related(
        "entry__team", "entry__corpus"
    )
    return page(
        runs.order_by("pk"),
        paging,
        lambda run: (
            pages.values(run, ["round", "received_at", "state"])
            | {
                "number": run.pk,
                "team": run.entry.team.name,
                "entry": entries.address(run.entry),
                "id": run.label,
            }
        ),
    )


@router.get(f"{HERE}/log", response=answers(Page[LogEntry]))
def read_log(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    return page(access.organizer(request, slug).bakeoff.log.values(*LogEntry.model_fields), paging, dict)


@router.post(f"{HERE}/exports", response=answers(Export, 202))
def start_export(request: HttpRequest, slug: str, body: Order) -> Any:
    """A worker writes it. Ask for the export until it is ready, then fetch its file."""
    return Status(
        202, _describe(exports.start(access.organizer(request, slug), body.kind, files.site_address(request)))
    )


@router.get(f"{HERE}/exports/{{int:number}}", response=answers(Export))
def get_export(request: HttpRequest, slug: str, number: int) -> Any:
    return _describe(lookup.by_id(exports.of(access.organizer(request, slug).bakeoff), str(number)))


@router.get(f"{HERE}/exports/{{int:number}}/file", response=answers(None), openapi_extra=BINARY)
def download_export(request: HttpRequest, slug: str, number: int) -> Any:
    viewer = access.organizer(request, slug)
    job = lookup.by_id(exports.of(viewer.bakeoff), str(number))
    return files.zip_attachment(exports.fetch(viewer, job), exports.name(job))


def _describe(job: Job) -> Export:
    return Export(
        number=job.pk,
        kind=job.arguments["export"],
        is_ready=job.is_done,
        step=job.step,
        error=job.error if job.has_failed else None,
        sha256=job.result.get("sha256"),
    )
