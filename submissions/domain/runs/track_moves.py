"""Moving a run to another track. The runs that it superseded move too, or they would count again in the old one."""

from django.utils.translation import gettext

from scoring import Refusal
from submissions.domain.rules import quotas
from submissions.domain.runs import run_ids
from submissions.domain.teams import registration
from submissions.models import Entry, Run
from submissions.models.runs.run import RunQuerySet
from submissions.models.teams.entry import track_name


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


def for_team(run: Run, target: Entry) -> Run:
    _forget_choice(run)
    return _move(run, target, _free_label(run, target))


def for_organizers(run: Run, target: Entry) -> Run:
    """The run remembers where its team had it, so that moving it back leaves everything as it was."""
    run.refresh_from_db()  # Its home may have changed before the lock was taken.
    if run.home_track:
        _forget_choice(run)
    if target.track == run.home_track:
        is_reused = target.runs.filter(round=run.round, label=run.home_label).exists()
        label = run_ids.next_free(target, run.round) if is_reused else run.home_label
        return _move(run, target, label, home_track="", home_label="", is_track_fixed=False)
    return _move(
        run,
        target,
        _free_label(run, target),
        home_track=run.home_track or run.entry.track,
        home_label=run.home_label or run.label,
        is_track_fixed=True,
    )


def with_same_id(run: Run) -> RunQuerySet:
    return Run.objects.filter(entry=run.entry_id, round=run.round, label=run.label)


def _move(run: Run, target: Entry, label: str, **fields: str | bool) -> Run:
    source = registration.lock(run.entry)
    moving = with_same_id(run)
    if granted_attempts := moving.using_attempts().filter(is_extra=True).count():
        quotas.add_extra_attempts(source, run.round, -granted_attempts)
        quotas.add_extra_attempts(target, run.round, granted_attempts)
    moving.update(entry=target, label=label, **fields)
    return target.runs.get(pk=run.pk)


def _free_label(run: Run, target: Entry) -> str:
    is_taken = run.label in run_ids.taken_ids(target, run.round)
    return run_ids.next_free(target, run.round) if is_taken else run.label


def _forget_choice(run: Run) -> None:
    """Its id becomes free in the track that it leaves, and another run with that id was never chosen."""
    if Entry.objects.get(pk=run.entry_id).primary_labels.get(run.round) == run.label:
        registration.set_primary_label(run.entry, run.round, "")
