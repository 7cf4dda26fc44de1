"""What an archive of format 1 leaves unsaid."""

from contextlib import suppress
from typing import Any

from submissions.domain.rules import shapes
from submissions.exchange.archive import records
from submissions.exchange.manifest import Manifest, SpecialQuota
from submissions.exchange.merge import listed_runs
from submissions.exchange.rounds.section import Quota

UPLOAD_NOTE = "Uploaded by the organizers on "
MISFIT_NOTE = "It does not fit the corrected data, so it no longer counts and uses no attempt."


def with_every_limit(manifest: Manifest) -> Manifest:
    """In its manifest, a quota's limit that is left out means that there is none."""
    quotas = {round: Quota(**dict(quota)) for round, quota in manifest.quotas.items()}
    special_quotas = [SpecialQuota(**dict(quota)) for quota in manifest.special_quotas]
    return manifest.model_copy(update={"quotas": quotas, "special_quotas": special_quotas})


def name_rounds(content: Any) -> None:
    """Its extensions and primary runs are all of one round. What has another form is left for the records to refuse."""
    with suppress(AttributeError, KeyError, TypeError):
        for team in content["teams"]:
            team["fields"]["extensions"] = _by_round(team["fields"].pop("extended_to"))
            for entry in team["entries"]:
                entry["fields"]["primary_labels"] = _by_round(entry["fields"].pop("primary_label"))


def _by_round(value: object) -> dict[str, object]:
    return {shapes.FIRST_OFFICIAL: value} if value else {}


def mark_runs(archive: records.Archive) -> None:
    """Only its notes and its log say which runs the organizers sent, and which failed by a correction."""
    logged = {line.text for line in archive.log}
    for team in archive.teams:
        for entry in team.entries:
            for run in entry.runs:
                fields = run.fields
                notes = [note.text for note in run.notes]
                name = listed_runs.run_name(
                    team.fields.name, entry.corpus, entry.fields.track, fields.round, fields.label
                )
                is_imported = listed_runs.log_text(name) in logged or not team.members
                fields.is_by_organizers = is_imported or any(note.startswith(UPLOAD_NOTE) for note in notes)
                fields.is_misfit = run.has_failed and MISFIT_NOTE in notes
