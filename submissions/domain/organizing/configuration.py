"""Changes to a bakeoff's settings, schedule and quotas."""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Max, Model

from scoring import Refusal
from scoring.refusal import count
from submissions.domain.organizing import tracks
from submissions.domain.rules import audit_log, schedule
from submissions.domain.rules.quotas import Quota, general_quota
from submissions.domain.rules.visibility import Viewer
from submissions.domain.teams import decisions
from submissions.models import Approval, Bakeoff, Corpus, Round, Run, SpecialQuota

LOGGED_CHARACTERS = 80


@transaction.atomic
def change(organizer: Viewer, record: Model, what: str, values: Mapping[str, Any]) -> None:
    """Store the values that differ, and log them."""
    changed = {name: value for name, value in values.items() if getattr(record, name) != value}
    if not changed:
        return
    for name, value in changed.items():
        setattr(record, name, value)
    record.save(update_fields=changed)
    summary = "; ".join(_for_log(name, value) for name, value in changed.items())
    audit_log.record(organizer, f"Changed {what}: {summary}.")


@transaction.atomic
def set_settings(organizer: Viewer, **values: Any) -> str:
    """Returns a sentence on what else changed with them, or none."""
    bakeoff = organizer.bakeoff
    effects = tracks.carry_quotas_to_renamed(organizer, values["tracks"])
    tracks.require_kept(bakeoff, values["tracks"], {})
    stops_approving_by_hand = bakeoff.approve_by_hand and not values["approve_by_hand"]
    change(organizer, bakeoff, "the settings", values)
    if stops_approving_by_hand:
        waiting_teams = list(bakeoff.teams.filter(approval=Approval.PENDING))
        for team in waiting_teams:
            decisions.approve(organizer, team)
        if waiting_teams:
            effects.append(f"This approved {count(len(waiting_teams), 'waiting team')}.")
    return " ".join(effects)


@transaction.atomic
def set_schedule(organizer: Viewer, dates: dict[str, datetime | None], zones: dict[str, str]) -> None:
    bakeoff = organizer.bakeoff
    labels = schedule.MILESTONES
    if out_of_order := schedule.out_of_order(dates):
        later, earlier = out_of_order
        raise Refusal(f"“{labels[later]}” cannot come before “{labels[earlier]}”.")
    moved = {name: at for name, at in dates.items() if at != getattr(bakeoff, name)}
    if bakeoff.is_published:
        require_fair(organizer, moved)

    is_first_schedule = not bakeoff.zones
    logged = []
    for name, at in dates.items():
        if name in moved or (at and is_first_schedule):
            when = schedule.format_time(at, zone=zones[name]) if at else "never"
            logged.append(f"{labels[name]}, {when}")
    Bakeoff.objects.filter(pk=bakeoff.pk).update(**moved, zones=bakeoff.zones | zones)
    audit_log.record(organizer, f"Set the schedule: {'; '.join(logged) or 'the same moments'}.")


@transaction.atomic
def set_quotas(organizer: Viewer, quotas: Mapping[Round, Quota]) -> None:
    """Only the limits that differ from the viewer's are written, so another's change at this moment stays."""
    stored = Bakeoff.objects.select_for_update(no_key=True).get(pk=organizer.bakeoff.pk)
    for round, quota in quotas.items():
        seen = asdict(general_quota(organizer.bakeoff, round))
        changed = {span: limit for span, limit in asdict(quota).items() if limit != seen[span]}
        stored.quotas[round.value] = asdict(general_quota(stored, round)) | changed
    stored.save(update_fields=["quotas"])
    summary = "; ".join(f"{round}, {quota}" for round, quota in quotas.items())
    audit_log.record(organizer, f"Set the quotas: {summary}.")


@transaction.atomic
def set_special_quota(
    organizer: Viewer, corpus: Corpus | None, track: str, round: Round, quota: Quota
) -> None:
    if not (corpus or track):
        raise Refusal("Choose a corpus, a track or both. The quotas above hold for all.")
    if corpus and track and track not in corpus.tracks:
        raise Refusal(f"The corpus {corpus} has no {track} track.")
    special, _ = organizer.bakeoff.special_quotas.update_or_create(
        corpus=corpus, track=track, round=round, defaults=asdict(quota)
    )
    audit_log.record(organizer, f"Set a quota. {special}: {quota}.")


@transaction.atomic
def remove_special_quota(organizer: Viewer, special: SpecialQuota) -> None:
    audit_log.record(organizer, f"Removed a quota. {special}.")
    special.delete()


def require_fair(organizer: Viewer, moved: dict[str, datetime | None]) -> None:
    """The rules for moving a published bakeoff's dates."""
    bakeoff = organizer.bakeoff
    for name, at in moved.items():
        # A slip in the year would release data or scores at once, and nothing could call them back.
        if at and at < organizer.now:
            raise Refusal(
                f"“{schedule.MILESTONES[name]}” would be in the past. In a published bakeoff, a date can "
                "only move to a time that is still to come."
            )
    has_runs = Run.objects.filter(entry__corpus__bakeoff=bakeoff, round=Round.EVALUATION).exists()
    scores_are_known = has_runs and organizer.has_come(bakeoff.scores_release)
    if scores_are_known and ("deadline" in moved or "scores_release" in moved):
        raise Refusal(
            "Teams have seen their scores, so the evaluation cannot be reopened. Use the post round."
        )
    extended = bakeoff.teams.aggregate(latest=Max("extended_to"))["latest"]
    new_release = moved.get("scores_release")
    if extended and new_release and new_release < extended:
        raise Refusal(
            f"A team's extension runs to {schedule.format_time(extended)}. Scores cannot be released before."
        )


def _for_log(name: str, value: Any) -> str:
    if name == "zones":
        value = sorted(set(value.values()))
    if isinstance(value, bool):
        text = "yes" if value else "no"
    elif isinstance(value, list):
        text = ", ".join(value)
    else:
        text = " ".join(str(value).split())
    if len(text) > LOGGED_CHARACTERS:
        text = text[:LOGGED_CHARACTERS] + "…"
    return f"{name.replace('_', ' ')} “{text}”"
