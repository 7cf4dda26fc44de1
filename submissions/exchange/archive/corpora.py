"""An archive's data, read as an upgrade reads it: teams keep their input and their ids, and the runs fit."""

import math
from collections.abc import Iterator
from dataclasses import replace

from pydantic import TypeAdapter, ValidationError

from scoring import File, Refusal
from scoring.refusal import naming
from scoring.tasks.base import Release
from submissions.domain.background.jobs import Progress
from submissions.domain.datasets import editions, parts, released_ids, reproducing
from submissions.domain.datasets.sources import Sources
from submissions.domain.datasets.unread import Unread
from submissions.exchange.archive import first_input, reading, records
from submissions.exchange.archive.reading import ArchivedRun
from submissions.exchange.manifest import CorpusSection, Manifest, Read
from submissions.exchange.merge import corpus_data, listed_data, values
from submissions.exchange.merge.corpus_data import Plan
from submissions.exchange.rounds import planning
from submissions.models import Bakeoff, Edition, Split

Splits = dict[Split, Edition | editions.Draft]

KEYS = TypeAdapter(dict[str, str])


def plans(
    bakeoff: Bakeoff | None, manifest: Manifest, archive: records.Archive, read: Read, progress: Progress
) -> dict[str, Plan]:
    """By the corpus's name. Nothing is stored."""
    by_name = {}
    for section in manifest.corpora:
        if corpus := corpus_data.find(bakeoff, section):  # An attempt that was cut short has stored it.
            current = corpus.editions.filter(is_current=True)
            splits: Splits = {Split(edition.split): edition for edition in current}
            by_name[section.name] = Plan(corpus, values.data_on_site(corpus), splits)
        else:
            by_name[section.name] = _plan(section, manifest, archive, read, progress)
    return by_name


def _plan(
    section: CorpusSection, manifest: Manifest, archive: records.Archive, read: Read, progress: Progress
) -> Plan:
    drafts: Splits = {}
    unread = {}
    of_corpus = [
        archived for archived in reading.runs_in_order(archive) if archived.entry.corpus == section.name
    ]
    rounds = {round.slug: round for round in planning.rounds_for(manifest, None)}
    for split, sources in _sources(section, read).items():
        runs = [archived for archived in of_corpus if rounds[archived.run.fields.round].data == split]
        sources = replace(sources, signature=archive.signatures.get(f"{section.name}/{split}", ""))
        sources = replace(sources, seconds=section.time_limit)
        if record := archive.editions.get(f"{section.name}/{split}"):
            sources = replace(
                sources, options=record.options, pins=record.pins, earlier=_release(record, read)
            )
        elif _was_released(manifest, archive, split, runs):
            sources = replace(sources, earlier=first_input.of(sources))
        progress.expect(editions.DRAFT_STEPS + len(runs))
        try:
            drafts[split] = _draft(sources, runs, read, progress)
        except Refusal as refusal:
            unread[split] = Unread(sources, str(refusal))
    return Plan(None, {}, drafts, unread, choice=_choice(archive.live_shares.get(section.name), read))


def _choice(share: records.LiveShare | None, read: Read) -> parts.Choice | None:
    return parts.Choice(share.model_dump(exclude={"choice"}), read(share.choice).data) if share else None


def _sources(section: CorpusSection, read: Read) -> dict[Split, Sources]:
    files = [(slot, file) for slot, of_slot in listed_data.by_slot(section, read).items() for file in of_slot]
    return Sources.by_split(section.task, section.language, section.encoding, section.options, files)


def _release(record: records.Edition, read: Read) -> Release | None:
    if record.input is None:
        return None
    with naming(records.NAME):
        try:
            keys = KEYS.validate_json(read(record.keys).data) if record.keys else {}
            return released_ids.as_release(read(record.input), keys)
        except (ValidationError, UnicodeDecodeError):
            raise Refusal(f"The released input {record.input}, or the list of its ids, is damaged.") from None


def _was_released(
    manifest: Manifest, archive: records.Archive, split: Split, runs: list[ArchivedRun]
) -> bool:
    schedule = manifest.schedule
    released_at = schedule.test_release if split == Split.TEST else schedule.training_release
    is_due = archive.is_published and released_at <= archive.written_at
    return is_due or not all(archived.run.fields.is_by_organizers for archived in runs)


def _draft(sources: Sources, runs: list[ArchivedRun], read: Read, progress: Progress) -> editions.Draft:
    def read_runs() -> Iterator[tuple[str, File]]:
        return ((str(archived), read(archived.run.file)) for archived in runs if not archived.run.has_failed)

    def scores_as_before(draft: editions.Draft) -> bool:
        on_all_units = (archived.run for archived in runs if archived.run.live_score is None)
        scored = next((run for run in on_all_units if run.score), None)
        if scored is None or scored.score is None or scored.has_failed:
            return True
        [result] = draft.scorer.score([read(scored.file)])
        ranking = draft.scorer.ranking.key
        return math.isclose(result.metrics[ranking] or 0, scored.score.metrics.get(ranking) or 0)

    return reproducing.draft(sources, read_runs, scores_as_before, progress)
