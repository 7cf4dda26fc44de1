"""What a team may do with a run that it has sent."""

from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext

from scoring import Refusal
from submissions.domain.results.primary_run import can_change, is_chosen
from submissions.domain.rules import quotas
from submissions.domain.runs import disqualified, intake, track_moves
from submissions.domain.teams import registration
from submissions.models import Run
from submissions.models.teams.entry import track_name


@transaction.atomic
def withdraw(run: Run, now: datetime) -> None:
    registration.lock(run.entry)  # A disqualification at this moment comes either before or after.
    _require_changeable(run, now)
    Run.objects.filter(pk=run.pk).update(withdrawn_at=now)


def choose_primary(run: Run, now: datetime) -> None:
    _require_changeable(run, now)
    make_primary(run)


@transaction.atomic
def unchoose(run: Run, now: datetime) -> None:
    """The round's own rule then says which run counts."""
    run.entry = registration.lock(run.entry)  # A teammate's choice of another run must not be undone.
    _require_changeable(run, now)
    if not is_chosen(run):
        raise Refusal(gettext("This run is not the chosen one."))
    registration.set_primary_label(run.entry, run.round, "")


def make_primary(run: Run) -> None:
    if not run.in_round.lets_choose:
        raise Refusal(gettext("In this round, the run that counts is not chosen."))
    if run.is_disqualified:
        raise Refusal(gettext("A disqualified run cannot be primary."))
    registration.set_primary_label(run.entry, run.round, run.label)


def can_declare(run: Run, now: datetime) -> bool:
    """A missing declaration can be supplied at any time."""
    return (can_change(run, now) and not run.is_disqualified) or not run.declaration


def declare(run: Run, declaration: str, now: datetime) -> None:
    if run.declaration:
        disqualified.refuse_change(run)
    if not can_declare(run, now):
        raise Refusal(gettext("The deadline has passed, so the declaration can no longer be changed."))
    if run.entry.needs_declaration and not declaration:
        raise Refusal(gettext(intake.NO_DECLARATION))
    Run.objects.filter(pk=run.pk).update(declaration=declaration)


def can_change_track(run: Run, now: datetime) -> bool:
    is_ruled_on = run.is_track_fixed or run.is_disqualified
    return run.in_round.is_official and can_change(run, now) and not is_ruled_on


@transaction.atomic
def change_track(run: Run, track: str, now: datetime) -> Run:
    """The run takes its attempt along, so the other track must have room for it."""
    _require_changeable(run, now)
    if not can_change_track(run, now):
        raise Refusal(
            gettext("Only official runs can be moved, and not those that the organizers have moved.")
        )
    target = track_moves.lock_both(run, track)
    disqualified.refuse_moving_along(run)
    disqualified.refuse_same_file(target, run.round, run.read())
    if target.needs_declaration and not run.declaration:
        advice = gettext("Save them with the run, then move it.")
        raise Refusal(gettext(intake.NO_DECLARATION) + " " + advice)
    allowance = quotas.allowance(target, run.in_round, now)
    # Runs that used a granted attempt need no room.
    needed = track_moves.with_same_id(run).using_attempts().filter(is_extra=False).count()
    if allowance.regular is not None and allowance.regular < needed:
        raise Refusal(
            gettext("The %(track)s track has too few attempts left: it allows %(quota)s.")
            % {"track": track_name(track), "quota": allowance.quota}
        )
    return track_moves.for_team(run, target)


def _require_changeable(run: Run, now: datetime) -> None:
    if not can_change(run, now):
        raise Refusal(gettext("The deadline has passed, so the round's runs can no longer be changed."))
    disqualified.refuse_change(run)
    if not run.is_live_now():
        raise Refusal(gettext("This run is withdrawn, superseded or failed."))
