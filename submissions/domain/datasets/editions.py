"""Making an edition."""

import hashlib
import json
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass

from django.db import transaction

from scoring import File, Refusal, Result, Scorer
from scoring.tasks.base import InputFile, Statistics
from submissions.domain.background.jobs import Progress
from submissions.domain.datasets import encodings, scorers
from submissions.domain.datasets.sources import SOURCE_ROLES, Sources
from submissions.models import (
    Bakeoff,
    Copy,
    Corpus,
    Edition,
    EditionFile,
    GuidelinesFile,
    Reference,
    Role,
    Score,
    Split,
)
from submissions.models.stored_file import digest, store

DRAFT_STEPS = 4


@dataclass(frozen=True)
class Draft:
    """An edition that has been worked out in full, with nothing stored yet."""

    sources: Sources
    scorer: Scorer
    derived: list[tuple[Role, File]]
    copies: encodings.Copies
    references: dict[Reference, Result]
    statistics: Statistics
    warnings: list[str]


def fingerprint(sources: Sources) -> str:
    files = [(role, digest(file)) for role, file in sources.files]
    frozen = [
        sources.task,
        sources.make_task().version,
        sources.language,
        sources.encoding,
        sources.options,
        files,
    ]
    return hashlib.sha256(json.dumps(frozen, sort_keys=True).encode()).hexdigest()


def draft(sources: Sources, progress: Progress | None = None, name: str = "the data") -> Draft:
    """Derive the input, the sample run, the baseline and the topline. A faulty file is refused here."""
    progress = progress or Progress()
    scorers.make_room()
    # First, since a large file's text would otherwise be held beside the scorer.
    progress.begin(f"Writing the downloads of {name}")
    downloads, warnings = encodings.make_copies(sources.files, sources.encoding)

    progress.begin(f"Reading {name}")
    task, texts = sources.make_task(), sources.texts()
    scorer = sources.make_scorer(texts)
    scorer.bootstrap.keep_nothing()
    if task.input_file == InputFile.REQUIRED and not sources.file(Role.SOURCE):
        raise Refusal(
            f"The task {task.name} cannot derive its input from the truth, so it needs an input file."
        )
    derived = [(Role.INPUT, File(f"input{scorer.input_suffix}", scorer.input.encode()))]

    progress.begin(f"Counting {name}")
    truth, training = texts[Role.TRUTH][0], next(iter(texts[Role.TRAINING]), None)
    if file := sources.file(Role.TRUTH):
        truth.keep_only_parsed(file, sources.encoding or None)
    statistics = task.statistics(truth, training)

    progress.begin(f"Scoring the baseline and the topline of {name}")
    runs = {}
    if training and task.has_baseline(training):
        runs[Reference.BASELINE] = File(
            f"sample{scorer.input_suffix}", scorer.checker.baseline(training).encode()
        )
        derived.append((Role.SAMPLE, runs[Reference.BASELINE]))
    elif sample := scorer.checker.sample():
        derived.append((Role.SAMPLE, File(f"sample{scorer.input_suffix}", sample.encode())))
    if task.topline_method:
        runs[Reference.TOPLINE] = File("topline", scorer.checker.baseline(truth).encode())
    del texts, truth, training  # They hold what was parsed from them.
    references = dict(zip(runs, scorer.score(list(runs.values())), strict=True))

    more_downloads, more_warnings = encodings.make_copies(derived, sources.encoding)
    warnings = scorer.warnings + warnings + more_warnings
    return Draft(sources, scorer, derived, downloads + more_downloads, references, statistics, warnings)


def find_or_make(corpus: Corpus, split: Split, sources: Sources, progress: Progress) -> Edition:
    known = corpus.editions.filter(split=split, fingerprint=fingerprint(sources)).first()
    if known:
        progress.expect(-DRAFT_STEPS)
    return known or save(corpus, split, draft(sources, progress, f"the {split} data"))


def hidden_digests(bakeoff: Bakeoff) -> set[str]:
    truths = EditionFile.objects.filter(
        edition__corpus__bakeoff=bakeoff, edition__split=Split.TEST, role=Role.TRUTH
    )
    return set(truths.values_list("sha256", flat=True))


def refuse_released_truth(
    wanted: Iterable[tuple[Split, Sources]], bakeoff: Bakeoff | None, replacing: Collection[Corpus]
) -> None:
    """No test truth may be among the files that teams get, in this corpus or in another of the bakeoff."""
    files: list[tuple[str, str, str, str]] = [
        (split, role, file.name, digest(file)) for split, own in wanted for role, file in own.files
    ]
    others = EditionFile.objects.filter(
        edition__corpus__bakeoff=bakeoff, edition__is_current=True, role__in=SOURCE_ROLES
    ).exclude(edition__corpus__in=replacing)
    files += others.values_list("edition__split", "role", "file_name", "sha256")
    guidelines = GuidelinesFile.objects.filter(corpus__bakeoff=bakeoff)
    files += [(Split.TEST, Role.DOCUMENTS, own.file_name, own.sha256) for own in guidelines]
    hidden = {sha256 for split, role, _, sha256 in files if (split, role) == (Split.TEST, Role.TRUTH)}
    for split, role, name, sha256 in files:
        if (split, role) != (Split.TEST, Role.TRUTH) and sha256 in hidden:
            raise Refusal(f"{name} is a test truth, so it cannot also be a file that teams get.")


def save(corpus: Corpus, split: Split, draft: Draft) -> Edition:
    """Store an edition, without making it current."""
    sources, scorer = draft.sources, draft.scorer
    files = [EditionFile(role=role, **store(file)) for role, file in sources.files + draft.derived]
    downloads = [Copy(**fields, **store(file)) for fields, file in draft.copies]
    defaults = {
        "language": sources.language,
        "encoding": sources.encoding,
        "options": sources.options,
        "scorer_version": scorer.task.version,
        "signature": scorer.signature,
        "columns": [asdict(metric) for metric in scorer.metrics],
        "unit": scorer.unit,
        "units": scorer.units,
        "effective_units": scorer.effective_units,
        "statistics": list(draft.statistics.items()),
        "warnings": draft.warnings,
    }
    with transaction.atomic():
        edition, is_new = corpus.editions.get_or_create(
            split=split, fingerprint=fingerprint(sources), defaults=defaults
        )
        if is_new:
            edition.files.add(*files, bulk=False)
            edition.copies.add(*downloads, bulk=False)
            for reference, result in draft.references.items():
                edition.scores.create(reference=reference, **Score.fields_of(result))
    return edition
