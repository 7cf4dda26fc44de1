"""New data for a corpus: proposed, prepared on the worker beside the old, then applied or dropped as a whole."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.utils import timezone

from scoring import File, Refusal, make_task
from submissions.domain.background import jobs
from submissions.domain.corrections import applying, misfits, rescoring
from submissions.domain.datasets import editions, hidden_truth, readings, released_ids
from submissions.domain.datasets.programs import trials
from submissions.domain.datasets.sources import SLOTS, Slot, Sources, as_named, store_in_role
from submissions.domain.ratings import proposed
from submissions.domain.results.primary_run import can_change
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Edition, Job, Revision, Role, Run, Split, StoredFile
from submissions.models.stored_file import FileFields

ALREADY_SETTLED = "This proposal has been applied, dropped or replaced in the meantime."


def pending(corpus: Corpus) -> Revision | None:
    return Revision.objects.filter(corpus=corpus).select_related("job").first()


def latest_files(corpus: Corpus) -> dict[Slot, list[StoredFile]]:
    """What a new proposal starts from: the pending one's files, so that only a faulty one is sent again."""
    if revision := pending(corpus):
        return _by_slot([(file.split, file.role, file) for file in revision.files.all()])
    return files_in_force(corpus)


def files_in_force(corpus: Corpus) -> dict[Slot, list[StoredFile]]:
    files = []
    for split in Split:
        if edition := corpus.edition(split):
            files += [(split, file.role, file) for file in edition.files.all()]
    return _by_slot(files)


def _by_slot(files: Sequence[tuple[str, str, StoredFile]]) -> dict[Slot, list[StoredFile]]:
    return {slot: [file for split, role, file in files if (split, role) == slot] for slot in SLOTS}


def propose(
    organizer: Viewer,
    corpus: Corpus,
    changes: Mapping[Slot, Sequence[File]],
    language: str,
    encoding: str,
    options: dict[str, Any],
) -> Revision:
    """A slot that is not among the changes keeps its files, and one with no files loses them."""
    make_task(corpus.task, language, options)  # It refuses faulty options.
    files = {slot: [file.stored for file in unchanged] for slot, unchanged in latest_files(corpus).items()}
    for slot, new_files in changes.items():
        _, role = slot
        named = as_named(corpus.task, role, new_files)
        files[slot] = [store_in_role(corpus.task, role, file) for file in named]
    _require_truths(corpus, files)

    with transaction.atomic():
        Corpus.objects.select_for_update(no_key=True).get(pk=corpus.pk)
        _discard(pending(corpus))
        account = organizer.account if organizer.user.is_authenticated else None  # The operator has none.
        job = jobs.start(Job.Kind.PREPARE, corpus.bakeoff, account, corpus.task_class.takes_scorer)
        revision = Revision.objects.create(
            corpus=corpus, language=language, encoding=encoding, options=options, job=job
        )
        for (split, role), slot_files in files.items():
            for fields in slot_files:
                revision.files.create(split=split, role=role, **fields)
        new_names = [fields["file_name"] for slot in changes for fields in files[slot]]
        names = ", ".join(new_names) or "no new file"
        audit_log.record(
            organizer, f"Proposed data for {corpus}: {names}; options {options or 'as by default'}."
        )
    return revision


def _require_truths(corpus: Corpus, files: Mapping[Slot, list[FileFields]]) -> None:
    if not files[Split.TEST, Role.TRUTH]:
        raise Refusal("A corpus needs its test truth.")
    if files[Split.DEVELOPMENT, Role.TRUTH]:
        return
    if files[Split.DEVELOPMENT, Role.SOURCE]:
        raise Refusal("The development input needs the development truth.")
    if Run.objects.on(Split.DEVELOPMENT).filter(entry__corpus=corpus).exists():
        raise Refusal("Teams have sent runs on the development data, so it can only be replaced.")


def prepare(job: Job, progress: jobs.Progress) -> None:
    """Make the new editions and rescore under them. Teams see none of it until the proposal is applied."""
    revision = Revision.objects.filter(job=job).first()
    if revision is None:  # It has been dropped or replaced.
        return
    corpus = revision.corpus
    sources = _sources(revision)
    readings.keep(revision, sources[Split.TEST])
    if proposed.bind(revision, sources[Split.TEST]):
        sources = _sources(revision)

    progress.expect(len(sources) * editions.DRAFT_STEPS)
    try:
        ready = [editions.find_or_make(corpus, split, sources[split], progress) for split in sources]
    except trials.Failed as failed:
        Job.objects.filter(pk=job.pk).update(result={"attempts": failed.attempts})
        raise Refusal(failed.summary) from None
    hidden_truth.refuse_in_editions(corpus, ready, progress)
    _rescore(revision, ready, progress)
    needs_preview = corpus.bakeoff.is_published or Run.objects.filter(entry__corpus=corpus).exists()
    if not needs_preview:
        _switch(revision, job, note="")


@transaction.atomic
def apply(organizer: Viewer, revision: Revision, note: str) -> None:
    if not (revision.job and revision.job.is_done):
        raise Refusal("The new data is not ready.")
    if applying.needs_note(organizer, revision.corpus) and not note:
        raise Refusal("Write the public note that says what was corrected.")
    _refuse_to_lose_runs(revision, organizer)
    runs_scorer = revision.corpus.task_class.takes_scorer
    job = jobs.start(Job.Kind.APPLY, organizer.bakeoff, organizer.account, runs_scorer, note=note)
    if not Revision.objects.filter(pk=revision.pk, job=revision.job).update(job=job):
        raise Refusal(ALREADY_SETTLED)


def finish_applying(job: Job, progress: jobs.Progress) -> None:
    """Runs that came since the preview are scored first, so that no table is ever short of one."""
    revision = Revision.objects.filter(job=job).first()
    if revision is None:
        return
    corpus = revision.corpus
    sources = _sources(revision)
    # An input that has been released since the preview, or during this work, decides the ids.
    prepared_for = None
    while prepared_for != (released := [released_ids.is_released(corpus, split) for split in sources]):
        progress.expect(len(sources) * editions.DRAFT_STEPS)
        ready = [editions.find_or_make(corpus, split, sources[split], progress) for split in sources]
        hidden_truth.refuse_in_editions(
            corpus, ready, progress
        )  # Other files may have come since the preview.
        _rescore(revision, ready, progress)
        prepared_for = released
    _switch(revision, job, job.arguments["note"])


@transaction.atomic
def drop(organizer: Viewer, revision: Revision) -> None:
    if not _discard(revision):
        raise Refusal(ALREADY_SETTLED)
    audit_log.record(organizer, f"Dropped the proposed data for {revision.corpus}.")


def unfit_runs(revision: Revision) -> list[tuple[Run, str]]:
    """The runs that do not fit the proposed input, each with the cause."""
    runs = Run.objects.select_related("entry__team__bakeoff", "entry__corpus").in_bulk(dict(revision.misfits))
    return [(runs[pk], cause) for pk, cause in revision.misfits if pk in runs]


def returning_runs(revision: Revision) -> list[Run]:
    """The runs that an earlier correction set aside, and that fit the proposed input."""
    runs = misfits.fitting_again(list(revision.editions.all()))
    return list(runs.select_related("entry__team", "entry__corpus").order_by("pk"))


def irreplaceable(revision: Revision, viewer: Viewer) -> list[Run]:
    """The unfit runs that are in an official table, and whose teams can neither send another nor get one back."""
    unfit = [run for run, _ in unfit_runs(revision)]
    live = Run.objects.live().filter(pk__in=[run.pk for run in unfit], is_disqualified=False).in_bulk()
    compensated_entries = misfits.entries_that_regain_a_run(returning_runs(revision), unfit)
    lost = [run for run in unfit if run.pk in live and run.entry_id not in compensated_entries]
    return [run for run in lost if not can_change(run, viewer.now)]


def _sources(revision: Revision) -> dict[Split, Sources]:
    files = [((Split(file.split), Role(file.role)), file.read()) for file in revision.files.all()]
    task = revision.corpus.task
    return Sources.by_split(task, revision.language, revision.encoding, revision.options, files)


def _rescore(revision: Revision, ready: list[Edition], progress: jobs.Progress) -> None:
    revision.misfits = []
    for edition in ready:
        revision.misfits += [(run.pk, str(refusal)) for run, refusal in rescoring.rescore(edition, progress)]
    with transaction.atomic():
        if not Revision.objects.filter(pk=revision.pk).update(misfits=revision.misfits):
            raise jobs.LeaseLost
        revision.editions.set(ready)


@transaction.atomic
def _switch(revision: Revision, job: Job, note: str) -> None:
    actor = Viewer(revision.corpus.bakeoff, job.user or AnonymousUser(), timezone.now())
    ready = list(revision.editions.all())
    _refuse_to_lose_runs(revision, actor)  # Now, since the deletion takes away the editions that it reads.
    # If an organizer drops the proposal at the same moment, only one of the two deletes it.
    deleted, _ = Revision.objects.filter(pk=revision.pk, job=job).delete()
    if deleted:
        applying.put_in_force(actor, revision.corpus, ready, note, unfit_runs(revision))


def _refuse_to_lose_runs(revision: Revision, viewer: Viewer) -> None:
    if lost := irreplaceable(revision, viewer):
        raise Refusal(
            f"The {lost[0]} does not fit the new data, and its team can no longer send another. "
            "Keep the text of the test set as it was, or disqualify the run."
        )


def _discard(revision: Revision | None) -> bool:
    """Returns whether it was still there. Deleting its job stops the worker at its next step."""
    if revision is None:
        return False
    deleted, _ = Revision.objects.filter(pk=revision.pk).delete()
    if deleted and revision.job_id:
        Job.objects.filter(pk=revision.job_id).delete()
    return bool(deleted)
