"""What organizers may do to a run. Each ruling is logged, mailed to the team, and noted on the run in public."""

from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext, gettext_noop

from scoring import File, Refusal
from submissions.domain.common.languages import ENGLISH, deferred, in_language
from submissions.domain.corrections.applying import MISFIT
from submissions.domain.mail import notifications
from submissions.domain.results.primary_run import can_change, primary_of
from submissions.domain.rules import audit_log
from submissions.domain.rules.schedule import format_day, format_time
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import extra_rows, intake, notes, scoring_queue, team_actions
from submissions.domain.teams import registration
from submissions.models import Corpus, Entry, ExtraRow, Round, Run, State, Team
from submissions.models.teams.entry import track_name


@transaction.atomic
def set_disqualified(organizer: Viewer, run: Run, is_disqualified: bool, reason: str) -> None:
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
    """Quotas do not apply. After the team's deadline, the run does not displace its primary run in that track."""
    target = team_actions.lock_both(run, track)
    if run.round == Round.EVALUATION and not can_change(run, organizer.now):
        _pin_primary(target)
    moved = team_actions.move(run, target)
    Run.objects.filter(pk=run.pk).update(is_track_fixed=True)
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
) -> Run:
    """The deadline and the quota hold as for the team, by the time at which the organizers got the file."""
    if received_at and received_at > organizer.now:
        raise Refusal("The time of receipt is in the future.")
    entry = registration.ensure_entry(team, *place)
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
    )
    _log(organizer, run, note)
    _mail_scores_again(run)
    return run


@transaction.atomic
def score_again(organizer: Viewer, run: Run) -> None:
    """For a run that failed through the site's fault. It keeps its time of receipt."""
    failed = Run.objects.filter(pk=run.pk, state=State.FAILED)
    if not failed.exists():
        raise Refusal("Only a run that failed can be queued again.")
    scoring_queue.start_over(failed)
    run.notes.filter(text=MISFIT).delete()
    audit_log.record(organizer, f"Queued the {run} again.", team=run.entry.team)
    _mail_scores_again(run)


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


def _pin_primary(entry: Entry) -> None:
    """Record the primary run as chosen, so that a later run does not replace it."""
    if current := primary_of(entry.runs.live().filter(round=Round.EVALUATION)):
        Entry.objects.filter(pk=entry.pk).update(primary_label=current.label)


def _mail_scores_again(run: Run) -> None:
    if run.round == Round.EVALUATION:
        Team.objects.filter(pk=run.entry.team_id).update(scores_mailed=False)
