"""Reading archive.json, and checking it against the manifest and the files beside it."""

import json
from dataclasses import dataclass

from pydantic import ValidationError

from scoring import File, Refusal
from scoring.formats import json_values
from scoring.refusal import naming
from submissions.domain.common import timezones
from submissions.exchange import manifest as manifests
from submissions.exchange.archive import first_format, records
from submissions.exchange.questions import archiving as answers
from submissions.exchange.rounds import planning
from submissions.models.stored_file import digest

MOST_ERRORS = 10


@dataclass(frozen=True)
class ArchivedRun:
    """A run's record, with those of its team and its entry."""

    team: records.Team
    entry: records.Entry
    run: records.Run

    def __str__(self) -> str:
        run = self.run.fields
        entry = f"{self.entry.corpus}/{self.entry.fields.track}"
        return f"{run.round} run {run.label} of {self.team.fields.name} in {entry}"


def parse(file: File) -> records.Archive:
    with naming(file.name):
        try:
            text = file.decode().content
            json_values.refuse_excess(text)
            content = json.loads(text)
            if isinstance(content, dict) and content.get("format") not in range(1, records.FORMAT + 1):
                raise Refusal(
                    f"The archive has the format {content.get('format')}, and this release of Bakeoff reads up to "
                    f"{records.FORMAT}. Upgrade Bakeoff."
                )
            if isinstance(content, dict) and content["format"] == 1:
                first_format.name_rounds(content)
            archive = records.Archive.model_validate(content)
        except ValidationError as error:
            raise Refusal("\n".join(map(manifests.explain, error.errors()[:MOST_ERRORS]))) from None
        except (ValueError, RecursionError) as error:
            raise Refusal(f"This is not valid JSON: {error}.") from None
    if archive.format == 1:
        first_format.mark_runs(archive)
    return archive


def runs_in_order(archive: records.Archive) -> list[ArchivedRun]:
    """In the order of their arrival, which decides which run supersedes which."""
    runs = []
    for team in archive.teams:
        for entry in team.entries:
            runs += [ArchivedRun(team, entry, run) for run in entry.runs]
    return sorted(runs, key=lambda archived: archived.run.number)


def check(archive: records.Archive, manifest: manifests.Manifest, read: manifests.Read) -> None:
    listed = {corpus.name for corpus in manifest.corpora}
    if unknown := _named_corpora(archive) - listed:
        raise Refusal(f"{records.NAME} names the corpus {min(unknown)}, which the manifest lacks.")
    zones = {zone for by_moment in archive.round_zones.values() for zone in by_moment.values()}
    zones.update(archive.zones.values())
    if not zones <= set(timezones.names()):
        raise Refusal(f"{records.NAME} names a time zone that this site does not know.")
    for share in archive.live_shares.values():
        read(share.choice)  # It refuses a file that is missing.
    if manifest.runs:
        raise Refusal(f"The runs of an archive are in {records.NAME}, so its manifest can list none.")
    answers.check(archive, manifest, read)
    rounds = {round.slug for round in planning.rounds_for(manifest, None)}
    for archived in runs_in_order(archive):
        if archived.run.fields.round not in rounds:
            raise Refusal(
                f"{records.NAME} names the round {archived.run.fields.round}, which the manifest lacks."
            )
        if digest(read(archived.run.file)) != archived.run.fields.sha256:
            raise Refusal(f"{archived.run.file} is not the file that was received as the {archived}.")


def _named_corpora(archive: records.Archive) -> set[str]:
    names = {announcement.corrects for announcement in archive.announcements if announcement.corrects}
    names.update(archive.live_shares)
    for team in archive.teams:
        names.update(team.agreements)
        names.update(entry.corpus for entry in team.entries)
    return names
