"""An archive's teams and runs, put back as they were. Its scores are only compared: every run is scored afresh."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

from django.core.management.color import no_style
from django.db import connection
from django.db.models import Model
from pydantic import ValidationError

from scoring import File, Refusal
from scoring.refusal import naming
from submissions.domain.background import jobs
from submissions.domain.common import timezones
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import extra_rows, scoring_queue
from submissions.domain.teams import registration
from submissions.exchange import loading
from submissions.exchange import manifest as manifests
from submissions.exchange.archive import records
from submissions.models import Bakeoff, Corpus, Entry, ExtraRow, Job, Round, Run, Score, State, Team
from submissions.models.stored_file import digest, store

Row = TypeVar("Row", bound=Model)

TOLERANCE = 1e-9


@dataclass(frozen=True)
class Place:
    team: records.Team
    entry: records.Entry
    run: records.Run

    def __str__(self) -> str:
        run, where = self.run.fields, f"{self.entry.corpus}/{self.entry.fields.track}"
        return f"{run.round} run {run.label} of {self.team.fields.name} in {where}"


def parse(file: File) -> records.Archive:
    with naming(file.name):
        try:
            content = json.loads(file.decode().content)
            if isinstance(content, dict) and content.get("format") != records.FORMAT:
                raise Refusal(
                    f"The archive has the format {content.get('format')}, and this release of Bakeoff reads up to "
                    f"{records.FORMAT}. Upgrade Bakeoff."
                )
            return records.Archive.model_validate(content)
        except ValidationError as error:
            raise Refusal("\n".join(map(manifests.explain, error.errors()[:10]))) from None
        except (ValueError, RecursionError) as error:
            raise Refusal(f"This is not valid JSON: {error}.") from None


def places(archive: records.Archive) -> list[Place]:
    """In the order of their arrival, which decides what supersedes what."""
    found = (
        Place(team, entry, run) for team in archive.teams for entry in team.entries for run in entry.runs
    )
    return sorted(found, key=lambda place: place.run.number)


def check(archive: records.Archive, manifest: manifests.Manifest, read: loading.Read) -> None:
    corpora = {f"{own.task}/{own.slug}" for own in manifest.corpora}
    named = {
        name for team in archive.teams for name in [*team.agreements, *(own.corpus for own in team.entries)]
    }
    if unknown := (named | {own.corrects for own in archive.announcements if own.corrects}) - corpora:
        raise Refusal(f"{records.NAME} names the corpus {min(unknown)}, which the manifest lacks.")
    if not set(archive.zones.values()) <= set(timezones.names()):
        raise Refusal(f"{records.NAME} names a time zone that this site does not know.")
    for place in places(archive):
        if digest(read(place.run.file)) != place.run.fields.sha256:
            raise Refusal(f"{place.run.file} is not the file that was received as the {place}.")


def restore(actor: Viewer, archive: records.Archive, read: loading.Read, *, keep_numbers: bool) -> None:
    """Call it in a transaction. Deadlines and quotas are not asked again: the runs passed those of their day."""
    bakeoff = actor.bakeoff
    corpora = {str(corpus): corpus for corpus in bakeoff.corpora.all()}
    Bakeoff.objects.filter(pk=bakeoff.pk).update(zones=archive.zones)
    for line in archive.log:
        bakeoff.log.create(**line.model_dump())
    for news in archive.announcements:
        _as_it_was(
            bakeoff.announcements.model,
            news.fields,
            bakeoff=bakeoff,
            corrects=corpora.get(news.corrects or ""),
        )
    entries = {id(own): entry for team in archive.teams for own, entry in _team(actor, team, corpora)}

    ordered = places(archive)
    # With their numbers the runs keep the addresses by which they were cited, unless other runs have them here.
    span = (ordered[0].run.number, ordered[-1].run.number) if ordered else (0, 0)
    keep_numbers = keep_numbers and not Run.objects.filter(pk__gte=span[0]).exists()
    for place in ordered:
        _run(actor, entries[id(place.entry)], place.run, read(place.run.file), keep_numbers)
    if keep_numbers:
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), [Run]):
                cursor.execute(statement)


def differences(bakeoff: Bakeoff, archive: records.Archive) -> Iterator[str]:
    """Once the restored runs are scored: each figure that is not the archive's."""
    for corpus in bakeoff.corpora.prefetch_related("editions"):
        for edition in (own for own in corpus.editions.all() if own.is_current):
            key = f"{corpus}/{edition.split}"
            if archive.signatures.get(key) != edition.signature:
                yield f"{key}: the signature was {archive.signatures.get(key)} and is {edition.signature}"
            now = {score.reference: score for score in edition.scores.filter(run=None)}
            for name, figures in archive.references.get(key, {}).items():
                yield from _compare(f"The {name} of {key}", figures, now.get(name))

    runs = Run.objects.filter(entry__corpus__bakeoff=bakeoff).select_related("entry__corpus").order_by("pk")
    scores = {
        own.run_id: own
        for own in Score.objects.filter(run__in=runs, edition__is_current=True).defer(*Score.ARRAYS)
    }
    for place, run in zip(
        places(archive), runs, strict=False
    ):  # Runs that came after the archive follow its own.
        yield from _compare(f"The {place}", place.run.score, scores.get(run.pk))
        for row in ExtraRow.objects.filter(run=run) if place.run.extra_row and run.pk in scores else []:
            edition = run.entry.corpus.editions.get(split=Round(run.round).data_split, is_current=True)
            extra_rows.score(row, edition)
            yield from _compare(
                f"The extra row of the {place}", place.run.extra_score, row.scores.get(edition=edition)
            )


def _as_it_was(model: type[Row], fields: records.Record, **more: object) -> Row:
    """Its time of creation is set afterwards, since saving sets it to now."""
    values = fields.model_dump()
    row = model._default_manager.create(**values, **more)
    model._default_manager.filter(pk=row.pk).update(created_at=values["created_at"])
    return row


def _team(
    actor: Viewer, record: records.Team, corpora: dict[str, Corpus]
) -> list[tuple[records.Entry, Entry]]:
    bakeoff, key = actor.bakeoff, registration.name_key(record.fields.name)
    has_had_scores = actor.has_come(bakeoff.scores_release)
    team = _as_it_was(
        Team,
        record.fields,
        bakeoff=bakeoff,
        name_key=key,
        country=record.country,
        scores_mailed=has_had_scores,
    )
    if record.members:
        audit_log.record(
            actor, f"In the archive, the members of {team} were {', '.join(record.members)}.", team=team
        )
    for name, agreement in record.agreements.items():
        team.agreements.create(corpus=corpora[name], **agreement.model_dump())
    return [
        (own, _as_it_was(Entry, own.fields, team=team, corpus=corpora[own.corpus])) for own in record.entries
    ]


def _run(actor: Viewer, entry: Entry, record: records.Run, file: File, keep_number: bool) -> None:
    run = entry.runs.create(
        pk=record.number if keep_number else None,
        size=store(file)["size"],
        state=State.FAILED if record.has_failed else State.WAITING,
        error="It had failed when the archive was written." * record.has_failed,
        due_at=actor.now,
        **record.fields.model_dump(),
    )
    scoring_queue.wake(in_bulk=True)
    for note in record.notes:
        run.notes.create(**note.model_dump())
    if record.extra_row:
        job = jobs.start(Job.Kind.MAP, actor.bakeoff, None)
        ExtraRow.objects.create(run=run, job=job, **record.extra_row.model_dump())


def _compare(name: str, archived: records.Figures | None, row: object) -> Iterator[str]:
    if archived is None:
        return
    if row is None:
        yield f"{name} had a score and has none"
        return
    old, new = _flat(archived), _flat(records.Figures.model_validate(row))
    for key in dict.fromkeys([*old, *new]):
        before, after = old.get(key), new.get(key)
        if before != after and (
            before is None or after is None or not math.isclose(before, after, abs_tol=TOLERANCE)
        ):
            yield f"{name}: {key} was {before} and is {after}"


def _flat(figures: records.Figures) -> dict[str, float | None]:
    ends = ("lower end", "upper end")
    bounds = {
        f"the {end} of {key}": at
        for key, own in figures.intervals.items()
        for end, at in zip(ends, own, strict=False)
    }
    return figures.metrics | bounds
