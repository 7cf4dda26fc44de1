"""New data for a corpus: proposed, prepared on the worker beside the old, then applied or dropped as a whole."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.utils import timezone

from scoring import File, Refusal, make_task
from submissions.domain.background import jobs
from submissions.domain.corrections import applying, rescoring
from submissions.domain.datasets import editions
from submissions.domain.datasets.sources import SLOTS, Slot, Sources
from submissions.domain.results.primary_run import can_change
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Edition, Job, Revision, Role, Round, Run, Split, StoredFile
from submissions.models.stored_file import FileFields, store

GONE = "This proposal has been applied, dropped or replaced in the meantime."


def pending(corpus: Corpus) -> Revision | None:
    return Revision.objects.filter(corpus=corpus).select_related("job").first()


def latest_files(corpus: Corpus) -> dict[Slot, list[StoredFile]]:
    """What a new proposal starts from: the pending one's files, so that only a faulty one is sent again."""
    if revision := pending(corpus):
        return _by_slot([(file.split, file.role, file) for file in revision.files.all()])
    return files_in_force(corpus)


def files_in_force(corpus: Corpus) -> dict[Slot, list[StoredFile]]:
    current = filter(None, map(corpus.edition, Split))
    return _by_slot([(edition.split, file.role, file) for edition in current for file in edition.files.all()])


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
    make_task(corpus.task, language, options)
    files: dict[Slot, list[FileFields]] = {
        slot: [file.stored for file in kept] for slot, kept in latest_files(corpus).items()
    }
    files |= {slot: list(map(store, own)) for slot, own in changes.items()}
    if not files[Split.TEST, Role.TRUTH]:
        raise Refusal("A corpus needs its test truth.")
    if not files[Split.DEVELOPMENT, Role.TRUTH]:
        if files[Split.DEVELOPMENT, Role.SOURCE]:
            raise Refusal("The development input needs the development truth.")
        if Run.objects.filter(entry__corpus=corpus, round=Round.PRACTICE).exists():
            raise Refusal("Teams have sent practice runs, so the development data can only be replaced.")
    with transaction.atomic():
        Corpus.objects.select_for_update(no_key=True).get(pk=corpus.pk)
        _close(pending(corpus))
        job = jobs.start(Job.Kind.PREPARE, corpus.bakeoff, organizer.account)
        revision = Revision.objects.create(
            corpus=corpus, language=language, encoding=encoding, options=options, job=job
        )
        for (split, role), own in files.items():
            for fields in own:
                revision.files.create(split=split, role=role, **fields)
        names = ", ".join(fields["file_name"] for slot in changes for fields in files[slot]) or "no new file"
        audit_log.record(
            organizer, f"Proposed data for {corpus}: {names}; options {options or 'as by default'}."
        )
    return revision


def prepare(job: Job, progress: jobs.Progress) -> None:
    """Nothing that this stores is seen by teams until it is applied."""
    for revision in Revision.objects.filter(job=job):
        corpus = revision.corpus
        files = [((Split(file.split), Role(file.role)), file.read()) for file in revision.files.all()]
        wanted = Sources.by_split(corpus.task, revision.language, revision.encoding, revision.options, files)
        editions.refuse_released_truth(wanted.items(), corpus.bakeoff, replacing=[corpus])
        progress.expect(len(wanted) * editions.DRAFT_STEPS)
        ready = [editions.find_or_make(corpus, split, own, progress) for split, own in wanted.items()]
        _rescore(revision, ready, progress)
        if not (corpus.bakeoff.is_published or Run.objects.filter(entry__corpus=corpus).exists()):
            _switch(revision, job, "")  # In a draft without runs, there is nothing to preview.


@transaction.atomic
def apply(organizer: Viewer, revision: Revision, note: str) -> None:
    if not (revision.job and revision.job.is_done):
        raise Refusal("The new data is not ready.")
    if applying.needs_note(organizer, revision.corpus) and not note:
        raise Refusal("Write the public note that says what was corrected.")
    _require_runs_kept(revision, organizer)
    job = jobs.start(Job.Kind.APPLY, organizer.bakeoff, organizer.account, note=note)
    if not Revision.objects.filter(pk=revision.pk, job=revision.job).update(job=job):
        raise Refusal(GONE)


def finish_applying(job: Job, progress: jobs.Progress) -> None:
    """Runs that came since the preview are scored first, so that no table is ever short of one."""
    for revision in Revision.objects.filter(job=job):
        _rescore(revision, list(revision.editions.all()), progress)
        _switch(revision, job, job.arguments["note"])


@transaction.atomic
def drop(organizer: Viewer, revision: Revision) -> None:
    if not _close(revision):
        raise Refusal(GONE)
    audit_log.record(organizer, f"Dropped the proposed data for {revision.corpus}.")


def misfits(revision: Revision) -> list[tuple[Run, str]]:
    runs = Run.objects.select_related("entry__team__bakeoff", "entry__corpus").in_bulk(dict(revision.misfits))
    return [(runs[pk], cause) for pk, cause in revision.misfits if pk in runs]


def irreplaceable(revision: Revision, viewer: Viewer) -> list[Run]:
    """The misfits that are in an official table, and that their teams can no longer send again."""
    unfit = [run for run, _ in misfits(revision)]
    live = Run.objects.live().filter(pk__in=[run.pk for run in unfit], is_disqualified=False).in_bulk()
    return [run for run in unfit if run.pk in live and not can_change(run, viewer.now)]


def _rescore(revision: Revision, ready: list[Edition], progress: jobs.Progress) -> None:
    revision.misfits = [
        (run.pk, str(refusal)) for edition in ready for run, refusal in rescoring.rescore(edition, progress)
    ]
    with transaction.atomic():
        if not Revision.objects.filter(pk=revision.pk).update(misfits=revision.misfits):
            raise jobs.LeaseLost
        revision.editions.set(ready)


@transaction.atomic
def _switch(revision: Revision, job: Job, note: str) -> None:
    actor = Viewer(revision.corpus.bakeoff, job.user or AnonymousUser(), timezone.now())
    ready = list(revision.editions.all())
    # Deleting the row claims it against someone who is dropping it.
    if Revision.objects.filter(pk=revision.pk, job=job).delete()[0]:
        _require_runs_kept(revision, actor)
        applying.put_in_force(actor, revision.corpus, ready, note, misfits(revision))


def _require_runs_kept(revision: Revision, viewer: Viewer) -> None:
    if lost := irreplaceable(revision, viewer):
        raise Refusal(
            f"The {lost[0]} does not fit the new data, and its team can no longer send another. "
            "Keep the text of the test set as it was, or disqualify the run."
        )


def _close(revision: Revision | None) -> bool:
    """Deleting its job stops the worker at its next step."""
    if revision is None or not Revision.objects.filter(pk=revision.pk).delete()[0]:
        return False
    Job.objects.filter(pk=revision.job_id or 0).delete()
    return True
