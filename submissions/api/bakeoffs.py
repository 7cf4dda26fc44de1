"""The caller's account, the bakeoffs and their announcements."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from django.utils import timezone
from ninja import Query, Router
from pydantic import BaseModel

from submissions.api.access import BAKEOFF, PUBLIC
from submissions.api.common import Page, Paging, page
from submissions.api.errors import answers
from submissions.domain.rules import schedule, visibility
from submissions.models import Bakeoff
from submissions.web import lookup, pages

router = Router()


class Account(BaseModel):
    email: str
    teams: dict[str, str]  # Each team's name, by its bakeoff's slug.


class Summary(BaseModel):
    slug: str
    title: str
    tracks: list[str]  # A corpus may have others in their place.
    schedule: dict[str, datetime | None]
    is_published: bool


class Details(Summary):
    description: str
    rules: str
    pages: dict[str, str]  # Markdown by title, as the description and the rules are.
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
    return page(visibility.listed_bakeoffs(request.user), paging, _summary)


@router.get(BAKEOFF, response=answers(Details), **PUBLIC)
def get_bakeoff(request: HttpRequest, slug: str) -> Any:
    bakeoff = lookup.viewer(request, slug).bakeoff
    return _summary(bakeoff) | {
        "description": bakeoff.description,
        "rules": bakeoff.rules,
        "pages": dict(bakeoff.pages.values_list("title", "body")),
        "now": timezone.now(),
    }


@router.get(f"{BAKEOFF}/announcements", response=answers(Page[Announcement]), **PUBLIC)
def list_announcements(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    """With the correction notes. The latest comes first."""
    announcements = lookup.viewer(request, slug).bakeoff.announcements
    return page(announcements.values(*Announcement.model_fields), paging, dict)


def _summary(bakeoff: Bakeoff) -> dict[str, Any]:
    return {
        "slug": bakeoff.slug,
        "title": bakeoff.title,
        "tracks": bakeoff.tracks,
        "schedule": pages.values(bakeoff, schedule.MILESTONES),
        "is_published": bakeoff.is_published,
    }
