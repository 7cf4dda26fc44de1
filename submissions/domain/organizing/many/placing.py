"""A set of files becomes corpora, each by a proposal. A file waits, with the reason, until its corpus can take it."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from django.db import transaction

from scoring import File, Refusal
from scoring.refusal import count
from scoring.tasks import find_task
from scoring.tasks.base import InputFile
from submissions.domain.corrections import proposals
from submissions.domain.datasets import readings
from submissions.domain.datasets.sources import Slot
from submissions.domain.organizing import corpora
from submissions.domain.organizing.many import names, purposes, together
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Corpus, Edition, Role, Split, UnplacedFile
from submissions.models.datasets.unplaced_file import PATH_LENGTH
from submissions.models.stored_file import short_name, store

MOST_FILES = 600  # The form that asks about them has up to two fields for each.
LEAVE_OUT = "none"


def purposes_of(task: str) -> list[str]:
    takes_input = find_task(task).input_file != InputFile.NEVER
    of_data = [key for key, (_, role) in purposes.SLOT_OF.items() if takes_input or role != Role.SOURCE]
    return [*of_data, purposes.EXTRA]


def receive(organizer: Viewer, task: str, files: list[File]) -> list[Corpus]:
    """Returns the corpora that got files. A waiting file gives way to a new one of the same path."""
    bakeoff = organizer.bakeoff
    paths = ["".join(filter(str.isprintable, file.name))[-PATH_LENGTH:] for file in files]
    others = bakeoff.unplaced_files.exclude(task=task, path__in=paths)
    if len(files) + others.count() > MOST_FILES:
        raise Refusal(f"At most {MOST_FILES} files can be added or wait at once. Send fewer at a time.")
    existing = {corpus.slug: corpus for corpus in bakeoff.corpora.filter(task=task)}
    waiting_slugs = others.filter(task=task).exclude(slug="").values_list("slug", flat=True)
    name_counts = Counter(map(short_name, files))

    received = []
    for file, path, told in zip(files, paths, names.read(paths, {*existing, *waiting_slugs}), strict=True):
        # The preview and the refusals must tell test/ha.csv from train/ha.csv.
        name = file.name if name_counts[short_name(file)] == 1 else path.replace("/", "_")
        unplaced = UnplacedFile(
            bakeoff=bakeoff,
            task=task,
            path=path,
            pattern=told.pattern[-PATH_LENGTH:],
            slug=told.slug,
            purpose=told.purpose if told.purpose in purposes_of(task) else "",
            **store(File(name, file.data)),
        )
        unplaced.obstacle = _doubt(unplaced, existing.get(told.slug))
        unplaced.is_settled = not unplaced.obstacle
        received.append(unplaced)
    with transaction.atomic():
        _lock(bakeoff)
        bakeoff.unplaced_files.filter(task=task, path__in=paths).delete()
        UnplacedFile.objects.bulk_create(received)
        audit_log.record(organizer, f"Sent {count(len(files), 'file')} for corpora of the task {task}.")
        return _place_settled(organizer)


@transaction.atomic
def answer(organizer: Viewer, answers: Mapping[int, tuple[str, str]]) -> list[Corpus]:
    """For each file's id, its corpus's short name and its purpose. With either empty, it goes on waiting."""
    _lock(organizer.bakeoff)
    files = organizer.bakeoff.unplaced_files
    leave_out(organizer, [pk for pk, (_, purpose) in answers.items() if purpose == LEAVE_OUT])
    for pk, (slug, purpose) in answers.items():
        files.filter(pk=pk).update(slug=slug, purpose=purpose, is_settled=bool(slug and purpose))
    return _place_settled(organizer)


@transaction.atomic
def leave_out(organizer: Viewer, ids: list[int]) -> None:
    deleted, _ = organizer.bakeoff.unplaced_files.filter(pk__in=ids).delete()
    if deleted:
        audit_log.record(organizer, f"Left out {count(deleted, 'file')} that no corpus had.")


def _lock(bakeoff: Bakeoff) -> None:
    Bakeoff.objects.select_for_update(no_key=True).get(pk=bakeoff.pk)


def _doubt(file: UnplacedFile, corpus: Corpus | None) -> str:
    if not file.slug:
        return "Its name does not say which corpus it belongs to."
    if not file.purpose:
        return "Its name does not say for certain what it is."
    in_force = proposals.files_in_force(corpus)[purposes.SLOT_OF[file.purpose]] if corpus else []
    if in_force and all(old.sha256 != file.sha256 for old in in_force):
        return f"It would replace {in_force[0]} in {corpus}."
    return ""


def _place_settled(organizer: Viewer) -> list[Corpus]:
    by_corpus = defaultdict(list)
    for file in organizer.bakeoff.unplaced_files.filter(is_settled=True):
        by_corpus[file.task, file.slug].append(file)
    # Among pku, cityu and as, the last is not Assamese.
    are_languages = 2 * sum(bool(names.language_of(slug)) for _, slug in by_corpus) > len(by_corpus)

    placed = []
    for (task, slug), files in sorted(by_corpus.items()):
        records = UnplacedFile.objects.filter(pk__in=[file.pk for file in files])
        try:
            with transaction.atomic():
                corpus = _place(organizer, task, slug, files, are_languages)
                records.delete()
            placed.append(corpus)
        except Refusal as refusal:
            records.update(obstacle=str(refusal))
    return placed


def _place(organizer: Viewer, task: str, slug: str, files: list[UnplacedFile], are_languages: bool) -> Corpus:
    language = names.language_of(slug) if are_languages else ""
    corpus = organizer.bakeoff.corpora.filter(task=task, slug=slug).first()
    if corpus is None:
        title = names.title_of(slug) if language else slug
        corpus = corpora.add(organizer, task, slug, None, title=title)
    latest = together.latest_data(corpus)
    changes = _by_slot(corpus, files)
    if latest is None and purposes.SLOT_OF[purposes.TEST_TRUTH] not in changes:
        raise Refusal(f"It waits for the test truth of {corpus}.")

    if changes and latest:
        proposals.propose(organizer, corpus, changes, latest.language, latest.encoding, latest.options)
    elif changes:
        proposals.propose(organizer, corpus, changes, language, "", _shared_options(corpus))
    if extra_files := [file.read() for file in files if file.purpose == purposes.EXTRA]:
        corpora.add_extra_files(organizer, corpus, extra_files)
    return corpus


def _shared_options(corpus: Corpus) -> dict[str, Any]:
    """A language that comes later is scored and ranked as the task's others are, as far as they all agree."""
    editions = Edition.objects.filter(
        corpus__bakeoff=corpus.bakeoff, corpus__task=corpus.task, split=Split.TEST, is_current=True
    )
    first, *others = list(editions.values_list("options", flat=True)) or [{}]
    agreed = {
        name: value for name, value in first.items() if all(other.get(name) == value for other in others)
    }
    roles = readings.roles_among(corpus, agreed)  # They describe other files.
    return {name: value for name, value in agreed.items() if name not in roles}


def _by_slot(corpus: Corpus, files: list[UnplacedFile]) -> dict[Slot, list[File]]:
    by_slot: dict[Slot, list[File]] = {}
    for purpose, (split, role) in purposes.SLOT_OF.items():
        chosen = sorted((file for file in files if file.purpose == purpose), key=str)
        if len(chosen) > 1 and not (role == Role.TRUTH and corpus.task_class.many_truths):
            raise Refusal(
                f"{chosen[0]} and {chosen[1]} would have the same place in {corpus}. Keep one there."
            )
        if chosen:
            by_slot[split, role] = [file.read() for file in chosen]
    return by_slot
