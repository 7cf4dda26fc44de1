"""Admitting the runs that a manifest lists. A run that an earlier load admitted is left as it is."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from scoring import File
from submissions.domain.rules import audit_log, schedule
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import intake, scoring_queue
from submissions.domain.teams import registration
from submissions.exchange.manifest import Manifest, RunSection
from submissions.models import Bakeoff, Entry, Round, Run, State, Team
from submissions.models.stored_file import digest


def primary_labels(manifest: Manifest) -> dict[tuple[str, ...], str]:
    """An entry's first evaluation run is primary, unless another says that it is."""
    labels: dict[tuple[str, ...], str] = {}
    for section in manifest.runs:
        if section.round == Round.EVALUATION and (section.primary or section.entry_key not in labels):
            labels[section.entry_key] = section.id
    return labels


def set_primary(entry: Entry, label: str) -> None:
    # A team that has or had members may have chosen its primary run since the last load.
    has_had_members = entry.team.memberships.exists() or entry.runs.exclude(uploaded_by=None).exists()
    if not (entry.primary_label and has_had_members):
        Entry.objects.filter(pk=entry.pk).update(primary_label=label)


@transaction.atomic
def admit_once(actor: Viewer, entry: Entry, section: RunSection, file: File) -> tuple[Run, bool]:
    """Returns the run, and whether it is new."""
    entry = registration.lock(entry)
    imported = Run.objects.filter(
        entry__team=entry.team, entry__corpus=entry.corpus, round=section.round, uploaded_by=None
    )
    same = imported.filter(entry=entry, label=section.id).order_by("pk").last()
    if same and same.sha256 == digest(file):
        scoring_queue.start_over(entry.runs.filter(pk=same.pk, state=State.FAILED))
        return same, False
    if moved := imported.filter(sha256=digest(file), is_track_fixed=True).last():
        return moved, False  # The organizers have put it in another track.
    run = intake.admit(
        entry,
        section.round,
        section.id,
        file,
        received_at=section.received or _on_time(actor.bakeoff, section.round),
        declaration=section.declaration,
        is_automatic=section.automatic,
        in_bulk=True,
    )
    audit_log.record(actor, f"Imported the {run} from a manifest.", team=entry.team)
    return run, True


def _on_time(bakeoff: Bakeoff, round: Round) -> datetime:
    """The moment nearest to now at which a round is open to every team."""
    opens, closes = schedule.window(Team(bakeoff=bakeoff), round)
    now = timezone.now()
    return max(opens, min(now, closes or now))
