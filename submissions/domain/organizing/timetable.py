"""Changing a bakeoff's dates and its rounds. The two are checked together, since rounds follow the dates."""

from collections.abc import Mapping, Sequence
from copy import copy
from datetime import datetime

from django.db import transaction

from scoring import Refusal
from submissions.domain.datasets import parts
from submissions.domain.organizing import timetable_guards
from submissions.domain.rules import audit_log, round_conflicts, schedule, shapes
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Entry, Round, RoundMail, SpecialQuota, Upload

Dates = Mapping[str, datetime | None]  # By the schedule's names.


def planned(bakeoff: Bakeoff, dates: Dates, rounds: Sequence[Round] | None = None) -> list[Round]:
    """Copies of these rounds, or of the stored ones, as they would be under these dates."""
    moved = copy(bakeoff)
    for name, at in dates.items():
        setattr(moved, name, at)
    copies = [copy(round) for round in (bakeoff.rounds if rounds is None else rounds)]
    for round in copies:
        round.bakeoff = moved
    return copies


def check(organizer: Viewer, dates: Dates, rounds: Sequence[Round] | None = None) -> None:
    """Refuse what `change` would."""
    bakeoff = organizer.bakeoff
    labels = schedule.MILESTONES
    if out_of_order := schedule.out_of_order({name: getattr(bakeoff, name) for name in labels} | dict(dates)):
        later, earlier = out_of_order
        raise Refusal(f"“{labels[later]}” cannot come before “{labels[earlier]}”.")
    after = planned(bakeoff, dates, rounds)
    if bakeoff.is_published:
        timetable_guards.require_future(organizer, dates, after)
        timetable_guards.require_fair(organizer, after)
    timetable_guards.require_runs_kept(bakeoff, after)
    if cause := next(round_conflicts.causes(after), None):
        raise Refusal(cause)
    if bakeoff.is_published:
        timetable_guards.require_nothing_released(organizer, planned(bakeoff, dates), after)
        timetable_guards.require_still_secret(organizer, after)


def with_idle_dates_in_order(bakeoff: Bakeoff, dates: Dates) -> Dates:
    """A date that no round follows, and that was left alone, makes way for those that have moved."""
    ordered = dict(dates)
    idle = [
        name
        for name in schedule.FOR_ROUNDS
        if dates[name] == getattr(bakeoff, name) and not schedule.followers(bakeoff.rounds, name)
    ]
    for earlier, later in schedule.ORDER:
        if later in idle and schedule.out_of_order({name: ordered[name] for name in (earlier, later)}):
            ordered[later] = ordered[earlier]
    for earlier, later in reversed(schedule.ORDER):
        if earlier in idle and schedule.out_of_order({name: ordered[name] for name in (earlier, later)}):
            ordered[earlier] = ordered[later]
    return ordered


@transaction.atomic
def change(
    organizer: Viewer, dates: Dates, zones: Mapping[str, str], rounds: Sequence[Round] | None = None
) -> None:
    """`rounds` are all that the bakeoff is to have, known by their slugs. Without them, it keeps its own."""
    bakeoff = Bakeoff.objects.select_for_update(no_key=True).get(pk=organizer.bakeoff.pk)
    # Only the dates that differ from the viewer's are written, so another's change at this moment stays.
    moved = {name: at for name, at in dates.items() if at != getattr(organizer.bakeoff, name)}
    if rounds is not None:  # No run is admitted between the check and the change.
        entries = Entry.objects.filter(corpus__in=bakeoff.corpora.all())
        list(entries.select_for_update().order_by("pk").values("pk"))
    check(Viewer(bakeoff, organizer.user, organizer.now), moved, rounds)
    if dates:
        _store_dates(organizer, bakeoff, dates, moved, zones)
    if rounds is not None:
        _store_rounds(organizer, bakeoff, rounds)
        parts.renew(bakeoff)
    organizer.bakeoff.refresh_from_db()


def _store_dates(
    organizer: Viewer, bakeoff: Bakeoff, dates: Dates, moved: Dates, zones: Mapping[str, str]
) -> None:
    is_first_schedule = not bakeoff.zones
    logged = []
    for name, at in dates.items():
        if name in moved or (at and is_first_schedule):
            when = schedule.format_time(at, zone=zones[name]) if at else "never"
            logged.append(f"{schedule.MILESTONES[name]}, {when}")
    Bakeoff.objects.filter(pk=bakeoff.pk).update(**moved, zones=bakeoff.zones | dict(zones))
    audit_log.record(organizer, f"Set the schedule: {'; '.join(logged) or 'the same moments'}.")


def _store_rounds(organizer: Viewer, bakeoff: Bakeoff, rounds: Sequence[Round]) -> None:
    before = {round.slug: round for round in bakeoff.rounds}
    for round in rounds:
        keys = shapes.keys_of(round)
        old = before.pop(round.slug, None)
        Round.objects.update_or_create(
            bakeoff=bakeoff, slug=round.slug, defaults=keys | {"zones": round.zones}
        )
        if old is None:
            audit_log.record(organizer, f"Added the round {round}: {_listed(keys)}.")
        elif changed := {field: value for field, value in keys.items() if value != getattr(old, field)}:
            audit_log.record(organizer, f"Changed the round {round}: {_listed(changed)}.")
    for round in before.values():
        _remove(round)
        audit_log.record(organizer, f"Removed the round {round}.")


def _remove(round: Round) -> None:
    """With all that names it, so that a later round of the same slug starts afresh."""
    bakeoff = round.bakeoff
    SpecialQuota.objects.filter(bakeoff=bakeoff, round=round.slug).delete()
    for model in (RoundMail, Upload):
        model.objects.filter(team__bakeoff=bakeoff, round=round.slug).delete()
    for team in bakeoff.teams.filter(extensions__has_key=round.slug):
        del team.extensions[round.slug]
        team.save(update_fields=["extensions"])
    for entry in Entry.objects.filter(team__bakeoff=bakeoff, extra_attempts__has_key=round.slug):
        del entry.extra_attempts[round.slug]
        entry.save(update_fields=["extra_attempts"])
    round.delete()


def _listed(keys: shapes.Keys) -> str:
    def written(value: object) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, list):
            return ", ".join(value) or "all"
        return "none" if value is None else str(value)

    named = {
        field.removeprefix("is_").replace("_", " "): value for field, value in keys.items() if field != "slug"
    }
    return "; ".join(f"{name} “{written(value)}”" for name, value in named.items())
