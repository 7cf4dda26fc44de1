"""The caller's account, the bakeoffs and their announcements."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone
from ninja import Query, Router
from pydantic import BaseModel, Field

from submissions import models
from submissions.api.access import BAKEOFF, PUBLIC
from submissions.api.common import Page, Paging, page
from submissions.api.errors import answers
from submissions.domain.rules import schedule, visibility
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Counts, Split
from submissions.web import lookup, pages

router = Router()


class Account(BaseModel):
    email: str
    teams: dict[str, str]  # Each team's name, by its bakeoff's slug.


class Quota(BaseModel):
    """For each entry. Null is no limit."""

    daily: int | None
    total: int | None


class Round(BaseModel):
    slug: str = Field(description="What `round` takes, in an upload and in the address of a table.")
    title: str
    corpora: list[str] = Field(description="Each as TASK/SLUG.")
    data: Split = Field(description="Whose input its runs answer.")
    official: bool = Field(description="Whether its tables are the bakeoff's results.")
    opens: datetime
    closes: datetime | None = Field(description="Null if it never closes.")
    scores: datetime = Field(description="From when a team sees its own final scores.")
    table: datetime | None = Field(
        description="From when its final tables are public. Null if they never are."
    )
    counts: Counts = Field(description="Which of a team's runs is ranked.")
    quota: Quota = Field(description="A corpus or a track may have another. Your entries list what is left.")
    live_share: float | None = Field(
        description="The secret share of the test units that gives live scores. The others give the final ones."
    )


class Summary(BaseModel):
    slug: str
    title: str
    tracks: list[str]  # A corpus may have others in their place.
    schedule: dict[str, datetime | None]
    deadline: datetime | None = Field(
        description="The last of the official rounds. Null if one never closes."
    )
    is_published: bool


class Details(Summary):
    description: str
    rules: str
    pages: dict[str, str]  # Markdown by title, as the description and the rules are.
    rounds: list[Round] = Field(description="In the order in which they open.")
    upload_bytes: int = Field(description="The most that the files of one upload may have.")
    now: datetime


class Announcement(BaseModel):
    title: str
    body: str
    created_at: datetime


@router.get("me", response=answers(Account))
def me(request: HttpRequest) -> Any:
    """The token's owner."""
    assert request.user.is_authenticated
    teams = dict(request.user.memberships.values_list("bakeoff__slug", "team__name"))
    return Account(email=request.user.email, teams=teams)


@router.get("bakeoffs", response=answers(Page[Summary]), **PUBLIC)
def list_bakeoffs(request: HttpRequest, paging: Query[Paging]) -> Any:
    return page(visibility.listed_bakeoffs(request.user).prefetch_related("round_rows"), paging, _summary)


@router.get(BAKEOFF, response=answers(Details), **PUBLIC)
def get_bakeoff(request: HttpRequest, slug: str) -> Any:
    """With its rounds."""
    viewer = lookup.viewer(request, slug)
    bakeoff = viewer.bakeoff
    return _summary(bakeoff) | {
        "description": bakeoff.description,
        "rules": bakeoff.rules,
        "pages": dict(bakeoff.pages.values_list("title", "body")),
        "rounds": [_round(viewer, round) for round in bakeoff.rounds],
        "upload_bytes": settings.UPLOAD_BYTES,
        "now": timezone.now(),
    }


@router.get(f"{BAKEOFF}/announcements", response=answers(Page[Announcement]), **PUBLIC)
def list_announcements(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    """With the correction notes. The latest comes first."""
    announcements = lookup.viewer(request, slug).bakeoff.announcements
    return page(announcements.values(*Announcement.model_fields), paging, dict)


def _round(viewer: Viewer, round: models.Round) -> Round:
    corpora = [corpus for corpus in viewer.corpora if round.covers(corpus) and corpus.edition(round.data)]
    has_table = any(visibility.standings_time(corpus, round) for corpus in corpora)
    return Round(
        **pages.values(round, ["slug", "title", "data", "counts", "live_share"]),
        corpora=list(map(str, corpora)),
        official=round.is_official,
        opens=round.opens_at,
        closes=round.closes_at,
        scores=round.scores_at,
        table=round.table_at if has_table else None,
        quota=Quota(daily=round.daily, total=round.total),
    )


def _summary(bakeoff: Bakeoff) -> dict[str, Any]:
    deadlines = [round.closes_at for round in bakeoff.official_rounds]
    return {
        "slug": bakeoff.slug,
        "title": bakeoff.title,
        "tracks": bakeoff.tracks,
        "schedule": pages.values(bakeoff, schedule.MILESTONES),
        "deadline": max(filter(None, deadlines), default=None) if all(deadlines) else None,
        "is_published": bakeoff.is_published,
    }
