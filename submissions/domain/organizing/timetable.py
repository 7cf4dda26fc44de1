"""Changing a bakeoff's dates and its rounds. The two are checked together, since rounds follow the dates."""

from collections.abc import Mapping, Sequence
from copy import copy
from datetime import datetime

from django.db import transaction

from scoring import Refusal
from submissions.domain.datasets import parts
from submissions.domain.rules import audit_log, participation, round_conflicts, schedule, shapes
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Entry, Round, RoundMail, SpecialQuota, Upload
from submissions.models.bakeoffs.round import MOMENTS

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
        _require_future(organizer, dates)
        _require_fair(organizer, after)
    _require_runs_kept(bakeoff, after)
    if cause := next(round_conflicts.causes(after), None):
        raise Refusal(cause)


@transaction.atomic
def change(
    organizer: Viewer, dates: Dates, zones: Mapping[str, str], rounds: Sequence[Round] | None = None
) -> None:
    """`rounds` are all that the bakeoff is to have, known by their slugs. Without them, it keeps its own."""
    bakeoff = Bakeoff.objects.select_for_update(no_key=True).get(pk=organizer.bakeoff.pk)
    # Only the dates that differ from the viewer's are written, so another's change at this moment stays.
    moved = {name: at for name, at in dates.items() if at != getattr(organizer.bakeoff, name)}
    if rounds is not None:  # No run is admitted between the check and the change.
        list(
            Entry.objects.filter(corpus__in=bakeoff.corpora.all())
            .select_for_update()
            .order_by("pk")
            .values("pk")
        )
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


def _require_future(organizer: Viewer, dates: Dates) -> None:
    for name, at in dates.items():
        if at != getattr(organizer.bakeoff, name):
            _refuse_past(organizer, at, schedule.MILESTONES[name])


def _refuse_past(organizer: Viewer, at: datetime | None, label: str) -> None:
    """A slip in the year would release data or scores at once, and nothing could call them back."""
    if at and at < organizer.now:
        raise Refusal(
            f"“{label}” would be in the past. In a published bakeoff, a date can only move to a time that is "
            "still to come."
        )


def _require_fair(organizer: Viewer, after: list[Round]) -> None:
    """The rules for changing a published bakeoff's rounds."""
    bakeoff = organizer.bakeoff
    for round in after:
        old = bakeoff.find_round(round.slug)
        for moment in MOMENTS:
            if old is None or round.time_of(moment) != old.time_of(moment):
                label = schedule.ROUND_MILESTONES[moment] % {"round": round.name}
                _refuse_past(organizer, round.time_of(moment), label)
        if old and participation.runs_of(bakeoff).filter(round=round.slug).exists():
            _require_fair_to_runs(organizer, old, round)
        extensions = [
            team.extended_to(round.slug) for team in bakeoff.teams.filter(extensions__has_key=round.slug)
        ]
        extended = max(filter(None, extensions), default=None)
        is_moved = old and old.scores_at != round.scores_at
        if extended and is_moved and round.holds_scores and round.scores_at < extended:
            raise Refusal(
                f"A team's extension runs to {schedule.format_time(extended)}. Scores cannot be released before."
            )


def _require_fair_to_runs(organizer: Viewer, old: Round, new: Round) -> None:
    scores_are_known = old.holds_scores and organizer.has_come(old.scores_at)
    if scores_are_known and (old.closes_at, old.scores_at) != (new.closes_at, new.scores_at):
        raise Refusal(
            f"Teams have seen their scores, so the {old.name} round cannot be reopened. Use a later round."
        )
    if organizer.has_come(old.closes_at) and (old.counts, old.is_official) != (new.counts, new.is_official):
        raise Refusal(f"The {old.name} round has closed, so the rules by which its runs count cannot change.")


def _require_runs_kept(bakeoff: Bakeoff, after: list[Round]) -> None:
    """A run stays in its round, and on the units that it was scored on."""
    by_slug = {round.slug: round for round in after}
    places = participation.runs_of(bakeoff).values_list("round", "entry__corpus__task", "entry__corpus__slug")
    for slug, task, corpus in places.distinct():
        old = bakeoff.round(slug)
        new = by_slug.get(slug)
        if new is None:
            raise Refusal(f"The {old.name} round has runs, so it cannot be removed. Close it instead.")
        if (old.data, old.live_share) != (new.data, new.live_share):
            raise Refusal(f"The {old.name} round has runs, so its data and its live share cannot change.")
        if new.corpora and f"{task}/{corpus}" not in new.corpora:
            raise Refusal(f"The {old.name} round has runs for {task}/{corpus}, so it must keep that corpus.")
