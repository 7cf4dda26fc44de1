"""Who is in a team. Its primary contact manages the members; all else is open to each of them."""

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils.translation import gettext

from scoring import Refusal
from submissions.domain.mail import notifications
from submissions.domain.teams import inquiries
from submissions.models import Membership, Run, Team
from submissions.models.teams.team import new_token


@transaction.atomic
def add(team: Team, user: User) -> None:
    """The first member is the primary contact."""
    _lock(team)
    try:
        with transaction.atomic():
            is_first = not team.memberships.exists()
            team.memberships.create(user=user, bakeoff=team.bakeoff, is_contact=is_first)
    except IntegrityError:
        raise Refusal(
            gettext("You are in a team for this bakeoff already, and a person can be in only one.")
        ) from None


@transaction.atomic
def join(team: Team, user: User) -> None:
    notifications.member_joined(team, user)
    add(team, user)


@transaction.atomic
def remove(membership: Membership, by: User) -> None:
    """Anyone may leave. Only the primary contact may remove someone else."""
    team = membership.team
    _lock(team)
    if membership.user != by:
        _require_contact(team, by)
    next_contact = successor(membership)
    if next_contact and not next_contact.is_contact:
        raise Refusal(gettext("Make another member the primary contact first."))
    if not next_contact and has_runs(team):
        raise Refusal(
            gettext("The team has sent runs, so it needs a contact. Invite someone to take your place first.")
        )
    drop(membership)


@transaction.atomic
def drop(membership: Membership) -> None:
    """End a membership with no checks. A team that is left with neither members nor runs is deleted."""
    team = membership.team
    _lock(team)
    next_contact = successor(membership)
    membership.delete()
    if not next_contact and not has_runs(team):
        inquiries.erase_for(team)
        team.delete()
        return
    # The old invitation link would let the person back in.
    Team.objects.filter(pk=team.pk).update(invitation=new_token())
    if next_contact and not next_contact.is_contact:
        Membership.objects.filter(pk=next_contact.pk).update(is_contact=True)
        notifications.new_contact(team, next_contact.user)


def successor(membership: Membership) -> Membership | None:
    """The primary contact once this member has gone: the present one, or else whoever joined first."""
    return membership.team.memberships.exclude(pk=membership.pk).order_by("-is_contact", "pk").first()


def has_runs(team: Team) -> bool:
    return Run.objects.filter(entry__team=team).exists()


@transaction.atomic
def make_contact(membership: Membership, by: User) -> None:
    _lock(membership.team)
    _require_contact(membership.team, by)
    membership.team.memberships.update(is_contact=False)
    if not Membership.objects.filter(pk=membership.pk).update(is_contact=True):
        raise Refusal(gettext("That person has left the team."))


def renew_invitation(team: Team, by: User) -> None:
    _require_contact(team, by)
    Team.objects.filter(pk=team.pk).update(invitation=new_token())


def _require_contact(team: Team, user: User) -> None:
    if not team.memberships.filter(user=user, is_contact=True).exists():
        raise Refusal(gettext("Only the team's primary contact can do that."))


def _lock(team: Team) -> None:
    list(Team.objects.select_for_update(no_key=True).filter(pk=team.pk))
