"""Changes to a bakeoff's settings and quotas."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import Model

from scoring import Refusal
from scoring.refusal import count
from submissions.domain.organizing import tracks
from submissions.domain.rules import audit_log
from submissions.domain.rules.quotas import Quota, general_quota
from submissions.domain.rules.visibility import Viewer
from submissions.domain.teams import decisions
from submissions.models import Approval, Corpus, Round, SpecialQuota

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
def set_quotas(organizer: Viewer, quotas: Mapping[Round, Quota]) -> None:
    """Only the limits that differ from the viewer's are written, so another's change at this moment stays."""
    for round, quota in quotas.items():
        seen = asdict(general_quota(round))
        changed = {span: limit for span, limit in asdict(quota).items() if limit != seen[span]}
        if changed:
            Round.objects.filter(pk=round.pk).update(**changed)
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
    if corpus and not round.covers(corpus):
        raise Refusal(f"The corpus {corpus} is not in the {round.name} round.")
    special, _ = organizer.bakeoff.special_quotas.update_or_create(
        corpus=corpus, track=track, round=round.slug, defaults=asdict(quota)
    )
    audit_log.record(organizer, f"Set a quota. {special}: {quota}.")


@transaction.atomic
def remove_special_quota(organizer: Viewer, special: SpecialQuota) -> None:
    audit_log.record(organizer, f"Removed a quota. {special}.")
    special.delete()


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
