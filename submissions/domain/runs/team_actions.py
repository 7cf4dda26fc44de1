"""What a team may do with a run that it has sent."""

from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext

from scoring import Refusal
from submissions.domain.results.primary_run import can_change
from submissions.domain.rules import quotas
from submissions.domain.runs import intake, run_ids
from submissions.domain.teams import registration
from submissions.models import Entry, Round, Run
from submissions.models.runs.run import RunQuerySet
from submissions.models.teams.entry import track_name


def withdraw(run: Run, now: datetime) -> None:
    _require_changeable(run, now)
    Run.objects.filter(pk=run.pk).update(withdrawn_at=now)


def choose_primary(run: Run, now: datetime) -> None:
    _require_changeable(run, now)
    if run.round != Round.EVALUATION or run.is_disqualified:
        raise Refusal(gettext("Only an evaluation run that is not disqualified can be primary."))
    Entry.objects.filter(pk=run.entry_id).update(primary_label=run.label)


def can_declare(run: Run, now: datetime) -> bool:
    """A missing declaration can be supplied at any time."""
    return can_change(run, now) or not run.declaration


def declare(run: Run, declaration: str, now: datetime) -> None:
    if not can_declare(run, now):
        raise Refusal(gettext("The deadline has passed, so the declaration can no longer be changed."))
    if run.entry.needs_declaration and not declaration:
        raise Refusal(gettext(intake.NO_DECLARATION))
    Run.objects.filter(pk=run.pk).update(declaration=declaration)


def can_change_track(run: Run, now: datetime) -> bool:
    return run.round == Round.EVALUATION and can_change(run, now) and not run.is_track_fixed


@transaction.atomic
def change_track(run: Run, track: str, now: datetime) -> Run:
    """The run takes its attempt along, so the other track must have room for it."""
    _require_changeable(run, now)
    if not can_change_track(run, now):
        raise Refusal(
            gettext("Only evaluation runs can be moved, and not those that the organizers have moved.")
        )
    target = lock_both(run, track)
    if target.needs_declaration and not run.declaration:
        advice = gettext("Save them with the run, then move it.")
        raise Refusal(gettext(intake.NO_DECLARATION) + " " + advice)
    allowance = quotas.allowance(target, Round.EVALUATION, now)
    # Runs that used a granted attempt need no room.
    needed = _with_same_id(run).counted().filter(is_extra=False).count()
    if allowance.regular is not None and allowance.regular < needed:
        raise Refusal(
            gettext("The %(track)s track has too few attempts left: it allows %(quota)s.")
            % {"track": track_name(track), "quota": allowance.quota}
        )
    return move(run, target)


def lock_both(run: Run, track: str) -> Entry:
    """Lock the run's entry and the one for the other track, and return the latter."""
    source = run.entry
    if track == source.track:
        raise Refusal(gettext("The run is in the %(track)s track already.") % {"track": track_name(track)})
    list(source.team.entries.select_for_update().filter(corpus=source.corpus).order_by("pk"))
    if not source.runs.filter(pk=run.pk).exists():
        raise Refusal(gettext("The run has just been moved."))
    target = registration.ensure_entry(source.team, source.corpus, track)
    return registration.lock(target)


def move(run: Run, target: Entry) -> Run:
    """The runs that it superseded move too, or they would count again in the old track.

    If the target has a run with this id already, they get the next free one.
    """
    source = registration.lock(run.entry)
    moving = _with_same_id(run)
    if granted_attempts := moving.counted().filter(is_extra=True).count():
        quotas.add_extra_attempts(source, run.round, -granted_attempts)
        quotas.add_extra_attempts(target, run.round, granted_attempts)
    is_taken = target.runs.filter(round=run.round, label=run.label).exists()
    label = run_ids.next_free(target, run.round) if is_taken else run.label
    moving.update(entry=target, label=label)
    if run.round == Round.EVALUATION:
        Entry.objects.filter(pk=source.pk, primary_label=run.label).update(primary_label="")
    return target.runs.get(pk=run.pk)


def _with_same_id(run: Run) -> RunQuerySet:
    return Run.objects.filter(entry=run.entry_id, round=run.round, label=run.label)


def _require_changeable(run: Run, now: datetime) -> None:
    if not can_change(run, now):
        raise Refusal(gettext("The deadline has passed, so evaluation runs can no longer be changed."))
    if not Run.objects.live().filter(pk=run.pk).exists():
        raise Refusal(gettext("This run is withdrawn, superseded or failed."))
