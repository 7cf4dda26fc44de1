"""What organizers may do to a run, and how they undo it.

Each ruling is logged, mailed to the team, and noted on the run in public.
"""

from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext, gettext_noop

from scoring import File, Refusal
from submissions.domain.common.languages import ENGLISH, deferred, in_language
from submissions.domain.corrections import misfits
from submissions.domain.datasets import scorers
from submissions.domain.mail import notifications, scheduled
from submissions.domain.results import team_runs
from submissions.domain.rules import audit_log, quotas
from submissions.domain.rules.schedule import format_day, format_time
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import extra_rows, intake, notes, scoring_queue, team_actions, track_moves
from submissions.domain.runs.programs import failures
from submissions.domain.teams import registration
from submissions.models import Approval, Corpus, ExtraRow, Failure, Round, Run, State, Team
from submissions.models.teams.entry import track_name


@transaction.atomic
def set_disqualified(organizer: Viewer, run: Run, is_disqualified: bool, reason: str) -> None:
    registration.lock(run.entry)
    if is_disqualified:
        _require_live(run)
    else:
        _require_approved(run)
    if_different = Run.objects.filter(pk=run.pk).exclude(is_disqualified=is_disqualified)
    if not if_different.update(is_disqualified=is_disqualified):
        raise Refusal("Someone has just done that.")
    if is_disqualified:
        message = gettext_noop("Disqualified by the organizers on %(day)s: %(reason)s")
    else:
        message = gettext_noop("Reinstated by the organizers on %(day)s: %(reason)s")
    _announce(organizer, run, deferred(lambda: _fill_in(message, organizer, reason)))


@transaction.atomic
def move(organizer: Viewer, run: Run, track: str, reason: str) -> Run:
    """Quotas do not apply. The run displaces no primary run, and moving it back restores both tracks."""
    target = track_moves.lock_both(run, track)
    moved = track_moves.for_organizers(run, target)
    if moved.label == run.label:
        message = gettext_noop("Moved from the %(track)s track by the organizers on %(day)s: %(reason)s")
    else:
        message = gettext_noop(
            "Moved from the %(track)s track, where it was run %(label)s, by the organizers on %(day)s: %(reason)s"
        )
    text = deferred(
        lambda: _fill_in(message, organizer, reason, track=track_name(run.entry.track), label=run.label)
    )
    _announce(organizer, moved, text)
    return moved


@transaction.atomic
def set_primary(organizer: Viewer, run: Run, reason: str) -> None:
    """Until its deadline, the team can still choose another."""
    registration.lock(run.entry)
    run.refresh_from_db()
    _require_live(run)
    team_actions.make_primary(run)
    message = gettext_noop("Made the primary run by the organizers on %(day)s: %(reason)s")
    _announce(organizer, run, deferred(lambda: _fill_in(message, organizer, reason)))


@transaction.atomic
def set_void(organizer: Viewer, run: Run, is_void: bool, reason: str) -> None:
    """A void run is as if it had never come: it uses no attempt, and the run that it replaced counts again."""
    entry = registration.lock(run.entry)
    run.refresh_from_db()
    if not run.is_by_organizers:
        raise Refusal(
            "Only a run that the organizers uploaded can be voided. A team's own can be disqualified."
        )
    if run.is_disqualified:
        raise Refusal("The run is disqualified. Reinstate it first.")
    if run.is_void == is_void:
        raise Refusal("Someone has just done that.")
    has_replaced_one = run.pk in team_runs.replaced_runs(track_moves.with_same_id(run))
    if is_void and has_replaced_one and run.home_track:
        raise Refusal(
            f"Move the run back to the {run.home_track} track first. The run that it replaced has moved with it, "
            "and would count here."
        )
    if has_replaced_one or not is_void:
        _require_approved(run)
        registration.ensure_entry(entry.team, entry.corpus, entry.track)
    Run.objects.filter(pk=run.pk).update(is_void=is_void)
    if is_void:
        message = gettext_noop("Voided by the organizers on %(day)s: %(reason)s")
    else:
        message = gettext_noop("Restored by the organizers on %(day)s: %(reason)s")
    _announce(organizer, run, deferred(lambda: _fill_in(message, organizer, reason)))
    scheduled.mail_scores_again(run)


@transaction.atomic
def upload_for(
    organizer: Viewer,
    team: Team,
    place: tuple[Corpus, str],
    round: Round,
    label: str,
    file: File,
    *,
    received_at: datetime | None,
    declaration: str,
    is_automatic: bool,
    reason: str,
    beyond_quota: bool = False,
) -> Run:
    """The deadline and the quota hold as for the team, by the time at which the organizers got the file."""
    if received_at and received_at > organizer.now:
        raise Refusal("The time of receipt is in the future.")
    entry = registration.lock(registration.ensure_entry(team, *place))
    if beyond_quota and quotas.allowance(entry, round, received_at or organizer.now).left == 0:
        quotas.add_extra_attempts(entry, round.slug, 1)
        audit_log.record(
            organizer,
            f"Granted {team} an extra {round.name} attempt, for an upload on its behalf.",
            team=team,
        )
    if received_at:
        message = gettext_noop("Uploaded by the organizers on %(day)s, as received on %(time)s: %(reason)s")
    else:
        message = gettext_noop("Uploaded by the organizers on %(day)s: %(reason)s")
    note = deferred(
        lambda: _fill_in(message, organizer, reason, time=format_time(received_at or organizer.now))
    )
    run = intake.admit(
        entry,
        round,
        label,
        file,
        received_at=received_at or organizer.now,
        uploaded_by=organizer.account,
        declaration=declaration,
        is_automatic=is_automatic,
        note=note,
        is_by_organizers=True,
        may_take_held=beyond_quota,
    )
    _log(organizer, run, note)
    scheduled.mail_scores_again(run)
    return run


@transaction.atomic
def score_again(organizer: Viewer, run: Run) -> None:
    """For a run that failed through the site's fault, or a scorer's. It keeps its time of receipt."""
    if failures.queue_again(run):
        audit_log.record(organizer, f"Queued the {run} again, for the hidden units.")
        return
    failed = Run.objects.filter(pk=run.pk, state=State.FAILED)
    if not failed.exists():
        raise Refusal("Only a run that failed can be queued again.")
    if not run.is_disqualified:
        _require_approved(run)
    if run.is_misfit:
        edition = run.entry.corpus.editions.get(split=run.in_round.data, is_current=True)
        checker = scorers.checker(edition, is_for_organizers=run.is_by_organizers)
        checker.check(run.read())  # It refuses a run that still does not fit.
        misfits.unmark([run])
    scoring_queue.start_over(failed)
    misfits.enter_again([run])
    audit_log.record(organizer, f"Queued the {run} again.", team=run.entry.team)
    scheduled.mail_scores_again(run)


@transaction.atomic
def give_attempt_back(organizer: Viewer, run: Run) -> None:
    registration.lock(run.entry)
    if not Run.objects.filter(pk=run.pk, failure=Failure.CRASHED).update(failure=Failure.EXCUSED):
        raise Refusal("This run uses no attempt that could be given back.")
    text = deferred(lambda: gettext("The organizers have given this run's attempt back."))
    _log(organizer, run, text)
    notifications.ruling(run, text)


@transaction.atomic
def add_extra_row(organizer: Viewer, run: Run, mapping: dict[str, str], reason: str) -> None:
    row = extra_rows.create(run, mapping, reason, organizer.account)
    message = gettext_noop("The organizers added an unranked row with %(mapping)s: %(reason)s")
    text = deferred(lambda: _fill_in(message, organizer, reason, mapping=str(row)))
    _log(organizer, run, text)
    notifications.ruling(run, text)


@transaction.atomic
def remove_extra_row(organizer: Viewer, run: Run) -> None:
    deleted, _ = ExtraRow.objects.filter(run=run).delete()
    if deleted:
        audit_log.record(organizer, f"Removed the extra row of the {run}.", team=run.entry.team)


def _announce(organizer: Viewer, run: Run, text: str) -> None:
    notes.add(run, text)
    _log(organizer, run, text)
    notifications.ruling(run, text)


def _log(organizer: Viewer, run: Run, text: str) -> None:
    audit_log.record(organizer, f"The {run}. {in_language(ENGLISH, text)}", team=run.entry.team)


def _fill_in(message: str, organizer: Viewer, reason: str, **details: str) -> str:
    return gettext(message) % {"day": format_day(organizer.now), "reason": reason, **details}


def _require_live(run: Run) -> None:
    if not run.is_live_now():
        raise Refusal("This run is withdrawn, superseded, void or failed.")


def _require_approved(run: Run) -> None:
    """Before anything that could put a run back into a table."""
    if not Team.objects.filter(pk=run.entry.team_id, approval=Approval.APPROVED).exists():
        raise Refusal("The team is not approved, so its runs cannot be ranked. Approve it first.")
