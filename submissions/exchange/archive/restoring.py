"""An archive's teams and runs, put back as they were. Its scores are not: every run is scored afresh."""

from typing import TypeVar

from django.core.management.color import no_style
from django.db import connection
from django.db.models import Model

from scoring import File
from submissions.domain.background import jobs
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import scoring_queue
from submissions.domain.teams import registration
from submissions.exchange.archive import reading, records
from submissions.exchange.manifest import Read
from submissions.exchange.questions import archiving as answers
from submissions.models import Announcement, Bakeoff, Corpus, Entry, ExtraRow, Job, Run, State, Team
from submissions.models.stored_file import store

AnyModel = TypeVar("AnyModel", bound=Model)


def restore(actor: Viewer, archive: records.Archive, read: Read, *, keep_numbers: bool) -> None:
    """Call it in a transaction. Deadlines and quotas are not checked again: the runs passed those of their day."""
    bakeoff = actor.bakeoff
    corpora = {str(corpus): corpus for corpus in bakeoff.corpora.all()}
    # The archive's manifest holds what was changed on the site too, so it must not count as the last one loaded.
    loaded_values = archive.loaded_values.model_dump() if archive.loaded_values else None
    Bakeoff.objects.filter(pk=bakeoff.pk).update(
        zones=archive.zones, loaded_values=loaded_values, is_seed_given=archive.is_seed_given
    )
    for slug, zones in archive.round_zones.items():
        bakeoff.round_rows.filter(slug=slug).update(zones=zones)
    for log_entry in archive.log:
        bakeoff.log.create(**log_entry.model_dump())
    for announcement in archive.announcements:
        corrected = corpora.get(announcement.corrects or "")
        _create_backdated(Announcement, announcement.fields, bakeoff=bakeoff, corrects=corrected)

    entries: dict[int, Entry] = {}  # By the id() of their records, which cannot be hashed.
    for team_record in archive.teams:
        team = _restore_team(actor, team_record, corpora)
        for record in team_record.entries:
            entries[id(record)] = _create_backdated(
                Entry, record.fields, team=team, corpus=corpora[record.corpus]
            )

    _restore_inquiries(bakeoff, archive.inquiries)

    runs = reading.runs_in_order(archive)
    # A run's number is in the address by which it was cited. It is kept unless a run of this site is in the way.
    first_number = runs[0].run.number if runs else 0
    keep_numbers = keep_numbers and not Run.objects.filter(pk__gte=first_number).exists()
    restored = {}
    for archived in runs:
        entry = entries[id(archived.entry)]
        restored[archived.run.number] = _restore_run(
            actor, entry, archived.run, read(archived.run.file), keep_numbers
        )
    answers.restore(bakeoff, archive.answers, restored, read)
    if keep_numbers:
        _number_new_runs_after_the_last()


def _create_backdated(model: type[AnyModel], fields: records.Record, **more: object) -> AnyModel:
    """The time of creation is set afterwards, since saving sets it to now."""
    values = fields.model_dump()
    created = model._default_manager.create(**values, **more)
    model._default_manager.filter(pk=created.pk).update(created_at=values["created_at"])
    return created


def _restore_team(actor: Viewer, record: records.Team, corpora: dict[str, Corpus]) -> Team:
    team = _create_backdated(
        Team,
        record.fields,
        bakeoff=actor.bakeoff,
        name_key=registration.name_key(record.fields.name),
        country=record.country,
    )
    for round in actor.bakeoff.official_rounds:
        team.round_mails.create(round=round.slug, scores_mailed=actor.has_come(round.scores_at))
    if record.members:
        members = ", ".join(record.members)
        audit_log.record(actor, f"In the archive, the members of {team} were {members}.", team=team)
    for name, agreement in record.agreements.items():
        team.agreements.create(corpus=corpora[name], **agreement.model_dump())
    return team


def _restore_inquiries(bakeoff: Bakeoff, inquiries: list[records.Inquiry]) -> None:
    teams: dict[int | None, Team] = {team.number: team for team in bakeoff.teams.all()}
    for record in inquiries:
        bakeoff.inquiries.create(team=teams.get(record.team), **record.fields.model_dump())


def _restore_run(actor: Viewer, entry: Entry, record: records.Run, file: File, keep_number: bool) -> Run:
    run = entry.runs.create(
        pk=record.number if keep_number else None,
        size=store(file)["size"],
        state=State.FAILED if record.has_failed else State.WAITING,
        error="It had failed when the archive was written." if record.has_failed else "",
        due_at=actor.now,
        **record.fields.model_dump(),
    )
    scoring_queue.wake_for(run)
    for note in record.notes:
        run.notes.create(**note.model_dump())
    if record.extra_row:
        job = jobs.start(Job.Kind.MAP, actor.bakeoff, None)
        ExtraRow.objects.create(run=run, job=job, **record.extra_row.model_dump())
    return run


def _number_new_runs_after_the_last() -> None:
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [Run]):
            cursor.execute(statement)
