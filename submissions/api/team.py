"""The caller's team and its members."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema, Status
from pydantic import BaseModel, Field

from scoring import Refusal
from submissions import models
from submissions.api import access, answer_input
from submissions.api.access import BAKEOFF
from submissions.api.common import BINARY, LongProse, Prose, SingleLine
from submissions.api.errors import answers
from submissions.domain.rules import schedule
from submissions.domain.teams import members, registration
from submissions.models import Asked, Membership
from submissions.web import files, lookup, pages
from submissions.web.participant.forms import DetailsForm

router = Router()
HERE = f"{BAKEOFF}/team"


class Member(BaseModel):
    id: int
    email: str
    is_contact: bool


class Team(BaseModel):
    name: str
    number: int
    affiliation: str
    country: str
    description: str
    paper_url: str
    approval: str
    deadline: datetime | None = Field(
        description="The last of the official rounds. Null if one never closes."
    )
    deadlines: dict[str, datetime | None] = Field(description="By round, with the team's extensions.")
    members: list[Member]


class OwnTeam(Team):
    invitation: str  # The token that lets a colleague join.


class Changes(Schema):
    """What is left out stays as it is."""

    name: SingleLine | None = None
    affiliation: SingleLine | None = None
    country: SingleLine | None = None  # Two letters, as in ISO 3166.
    description: LongProse | None = None
    paper_url: Prose | None = None


class NewTeam(Changes):
    name: SingleLine
    answers: answer_input.Answers = {}


class Invitation(Schema):
    invitation: SingleLine


def members_of(teams: Iterable[models.Team]) -> dict[int, list[Member]]:
    memberships = Membership.objects.filter(team__in=teams).values_list(
        "team", "pk", "user__email", "is_contact"
    )
    members = defaultdict(list)
    for team, number, email, is_contact in memberships:
        members[team].append(Member(id=number, email=email, is_contact=is_contact))
    return members


def describe(team: models.Team, members: list[Member] | None = None) -> dict[str, Any]:
    """A caller that has the members at hand may pass them."""
    people = members_of([team])[team.pk] if members is None else members
    fields = pages.values(team, ["name", "number", "affiliation", "description", "paper_url", "approval"])
    deadline = schedule.last_deadline(team)
    return fields | {
        "country": team.country.code or "",
        "deadline": None if deadline == schedule.END_OF_TIME else deadline,
        "deadlines": {round.slug: schedule.team_deadline(team, round) for round in team.bakeoff.rounds},
        "members": people,
    }


@router.get(HERE, response=answers(OwnTeam))
def get_team(request: HttpRequest, slug: str) -> Any:
    _, team = access.member(request, slug)
    return describe(team) | {"invitation": team.invitation}


@router.post(HERE, response=answers(OwnTeam, 201))
def create_team(request: HttpRequest, slug: str, body: NewTeam) -> Any:
    viewer = lookup.viewer(request, slug)
    given = answer_input.from_json(viewer, Asked.REGISTRATION, body.answers)
    registration.create_team(
        viewer.bakeoff, viewer.account, now=viewer.now, answers=given, **_cleaned({}, body)
    )
    return Status(201, get_team(request, slug))


@router.patch(HERE, response=answers(OwnTeam))
def change_team(request: HttpRequest, slug: str, body: Changes) -> Any:
    """The name freezes at the deadline, and the rest never."""
    viewer, team = access.member(request, slug)
    registration.update_team(team, viewer.now, **_cleaned(describe(team), body))
    return get_team(request, slug)


@router.post(f"{HERE}/members", response=answers(OwnTeam, 201))
def join_team(request: HttpRequest, slug: str, body: Invitation) -> Any:
    viewer, team = lookup.invited_team(request, slug, body.invitation)
    members.join(team, viewer.account)
    return Status(201, get_team(request, slug))


@router.delete(f"{HERE}/members/{{int:member}}", response=answers(None, 204))
def remove_member(request: HttpRequest, slug: str, member: int) -> Any:
    """Yourself, or anyone if you are the primary contact."""
    viewer, team = access.member(request, slug)
    members.remove(get_object_or_404(team.memberships, pk=member), viewer.account)
    return Status(204, None)


@router.post(f"{HERE}/members/{{int:member}}/contact", response=answers(OwnTeam))
def make_contact(request: HttpRequest, slug: str, member: int) -> Any:
    viewer, team = access.member(request, slug)
    members.make_contact(get_object_or_404(team.memberships, pk=member), viewer.account)
    return get_team(request, slug)


@router.post(f"{HERE}/invitation", response=answers(OwnTeam))
def renew_invitation(request: HttpRequest, slug: str) -> Any:
    viewer, team = access.member(request, slug)
    members.renew_invitation(team, viewer.account)
    return get_team(request, slug)


@router.get(f"{HERE}/rows", response=answers(None), openapi_extra=BINARY)
def download_rows(request: HttpRequest, slug: str) -> Any:
    """Your team's rows and citations for its system paper, once the results are public."""
    viewer, team = access.member(request, slug)
    return files.team_rows_attachment(request, viewer, team)


def _cleaned(current: dict[str, Any], changes: Changes) -> dict[str, Any]:
    """The team's details with the changes, validated by the same form as on the team's page."""
    form = DetailsForm(current | changes.model_dump(exclude_none=True))
    if not form.is_valid():
        faults = [f"{name}: {' '.join(map(str, errors))}" for name, errors in form.errors.items()]
        raise Refusal(" ".join(faults))
    return form.cleaned_data
