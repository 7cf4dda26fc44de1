"""Making an edition: a corpus's files, options and scorer version, frozen with all that derives from them."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from scoring import File, Refusal, Result, Scorer, answer_set
from scoring.formats.text import Text
from scoring.reading import Reading
from scoring.signature import frozen_options
from scoring.tasks import find_task
from scoring.tasks.base import InputFile, Keys, Release, Statistics
from submissions.domain.background.jobs import Progress
from submissions.domain.datasets import encodings, released_ids, scorers
from submissions.domain.datasets.programs import trials, truth_names
from submissions.domain.datasets.sources import SCORER_SLOTS, Sources, store_in_role
from submissions.models import (
    Copy,
    Corpus,
    Edition,
    EditionFile,
    Reference,
    Role,
    Score,
    Split,
)
from submissions.models.stored_file import digest, store

DRAFT_STEPS = 4  # How often `draft` reports its progress.


@dataclass(frozen=True)
class Draft:
    """An edition that has been worked out in full, with nothing stored yet."""

    sources: Sources
    scorer: Scorer
    derived: list[tuple[Role, File]]
    copies: list[encodings.EncodedCopy]
    references: dict[Reference, Result]
    statistics: Statistics
    warnings: list[str]
    reading: Reading
    answer_set: list[str] | None
    leaks: list[str]

    @property
    def input(self) -> File:
        return dict(self.derived)[Role.INPUT]

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.sources, self.scorer.release.keys)


def fingerprint(sources: Sources, keys: Keys, version: int | None = None) -> str:
    files = [(role, digest(file)) for role, file in sources.files]
    if find_task(sources.task).takes_scorer:  # A program may read a truth by its name.
        files += [(Role.TRUTH, file.name) for file in sources.files_in(Role.TRUTH)]
    if keys:
        files.append((Role.KEYS, digest(released_ids.as_file(keys))))
    frozen = [
        sources.task,
        find_task(sources.task).version if version is None else version,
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
    # This comes first, so that a large file's text is not in memory at the same time as the scorer.
    progress.begin(f"Writing the downloads of {name}")
    source_copies, source_warnings = encodings.make_copies(sources.files, sources.encoding)

    progress.begin(f"Reading {name}")
    texts = sources.texts()
    if find_task(sources.task).takes_scorer:
        progress.expect(1)
        progress.begin(f"Trying the scorer on {name}")
        sources = trials.tried(sources, texts)
    elif any(sources.file(role) for _split, role in SCORER_SLOTS):
        raise Refusal(f"The task {sources.task} has its own metrics, and takes no scorer.")
    scorer = sources.make_scorer(texts)
    task = scorer.task
    scorer.bootstrap.keep_nothing()
    if task.input_file == InputFile.REQUIRED and not scorer.has_source:
        raise Refusal(
            f"The task {task.name} cannot derive its input from the truth, so it needs an input file."
        )
    release = scorer.release
    derived = [(Role.INPUT, _input_file(release, sources.earlier))]
    reading = sources.reading(texts)
    handed_out = list(derived)
    main = truth_names.main(task, texts[Role.TRUTH])
    truth = texts[Role.TRUTH][main]
    if release.keys:
        derived.append((Role.KEYS, released_ids.as_file(release.keys)))
        truths = sources.files_in(Role.TRUTH)
        truths[main] = File(truth.name, task.truth_with_keys(truth, release.keys).encode())
        handed_out += [(Role.TRUTH, file) for file in truths]
        source_copies = [copy for copy in source_copies if copy.role != Role.TRUTH]

    progress.begin(f"Counting {name}")
    training = next(iter(texts[Role.TRAINING]), None)
    truth.keep_only_parsed(sources.files_in(Role.TRUTH)[main], sources.encoding or None)
    statistics = task.statistics(truth, training)
    answers = answer_set.of_files(task, texts[Role.TRUTH] + texts[Role.TRAINING])
    training_warnings = answer_set.training_warnings(task, truth, training) if answers and training else []

    progress.begin(f"Scoring the baseline and the topline of {name}")
    reference_runs = _reference_runs(scorer, truth, training)
    sample = reference_runs.get(Reference.BASELINE) or _plain_sample(scorer, answers)
    if sample and not sources.trial.get("fails_on_sample"):
        derived.append((Role.SAMPLE, sample))
        handed_out.append((Role.SAMPLE, sample))
    del texts, truth, training  # Frees what was parsed from them.
    results = scorer.score(list(reference_runs.values()))
    references = dict(zip(reference_runs, results, strict=True))

    derived_copies, derived_warnings = encodings.make_copies(handed_out, sources.encoding)
    warnings = scorer.warnings + training_warnings + list(dict.fromkeys(source_warnings + derived_warnings))
    warnings += [warning for warning in sources.trial.get("warnings", []) if warning not in warnings]
    copies = source_copies + derived_copies
    leaks = release.warnings
    return Draft(sources, scorer, derived, copies, references, statistics, warnings, reading, answers, leaks)


def _input_file(release: Release, earlier: Release | None) -> File:
    """Teams are not made to fetch an input again for its spelling alone."""
    if earlier and released_ids.is_same_input(earlier.input, release.input):
        release = earlier
    return File(f"input{release.suffix}", release.input.encode())


def _reference_runs(scorer: Scorer, truth: Text, training: Text | None) -> dict[Reference, File]:
    """The topline is the baseline's method, trained on the truth itself."""
    runs = {}
    if untrained := scorer.checker.baseline_from_input():
        runs[Reference.BASELINE] = _as_sample(scorer, untrained)
    elif training and scorer.task.has_baseline(training):
        runs[Reference.BASELINE] = _as_sample(scorer, scorer.checker.baseline(training))
    if scorer.task.topline_method:
        runs[Reference.TOPLINE] = File("topline", scorer.checker.baseline(truth).encode())
    return runs


def _plain_sample(scorer: Scorer, answers: list[str] | None) -> File | None:
    """For a corpus that has no baseline to serve as its sample run."""
    text = scorer.checker.expecting(answers).sample()
    return _as_sample(scorer, text) if text else None


def _as_sample(scorer: Scorer, text: str) -> File:
    return File(f"sample{scorer.release.suffix}", text.encode())


def find(editions: QuerySet[Edition], sources: Sources) -> Edition | None:
    """One of these files and options, and with the ids that teams have."""
    keys = sources.earlier.keys if sources.earlier else {}
    return editions.filter(fingerprint=fingerprint(sources, keys)).first()


def as_correction(corpus: Corpus | None, split: Split, sources: Sources) -> Sources:
    """The sources, with what must stay of the data that is in force."""
    if corpus is None:
        return sources
    if corpus.task_class.takes_scorer:
        sources = trials.following(corpus, sources)
    sources = replace(sources, options=_with_kept_options(corpus, split, sources))
    sources = replace(sources, signature=_signature_to_keep(corpus, sources))
    earlier = released_ids.earlier_release(corpus, split)
    if earlier and earlier.keys:
        # Going back to earlier data brings back its ids, those of the items that were dropped too.
        replaced = corpus.editions.filter(split=split, is_current=False, is_rekeyed=True)
        for edition in filter(released_ids.was_released, replaced.order_by("-replaced_at")):
            if edition.fingerprint == fingerprint(sources, released_ids.keys_of(edition)):
                return replace(sources, earlier=released_ids.release_of(edition))
    return replace(sources, earlier=earlier)


def _signature_to_keep(corpus: Corpus, sources: Sources) -> str:
    """Both splits follow the test data, in what was left to the machine and is so still."""
    test = corpus.edition(Split.TEST)
    if test is None or test.language != sources.language:
        return ""
    was_left = frozen_options(corpus.task, test.options, test.signature)
    return test.signature if was_left else ""


def _with_kept_options(corpus: Corpus, split: Split, sources: Sources) -> Mapping[str, Any]:
    """An upgrade may give one split options that the test data lacks. They stay until they are set for both."""
    current = {edition.split: edition for edition in corpus.editions.filter(is_current=True)}
    if not current.keys() >= {split, Split.TEST}:
        return sources.options
    shared = current[Split.TEST].options
    kept = {
        option: value
        for option, value in current[split].options.items()
        if value != shared.get(option) and sources.options.get(option) == shared.get(option)
    }
    with_kept = replace(sources, options={**sources.options, **kept})
    return with_kept.options if kept and _is_readable(with_kept) else sources.options


def _is_readable(sources: Sources) -> bool:
    try:
        return sources.make_scorer().release is not None
    except Refusal:
        return False


def find_or_make(corpus: Corpus, split: Split, sources: Sources, progress: Progress) -> Edition:
    sources = as_correction(corpus, split, sources)
    if existing := find(corpus.editions.filter(split=split), sources):
        progress.expect(-DRAFT_STEPS)
        return existing
    return save(corpus, split, draft(sources, progress, f"the {split} data"))


def save(corpus: Corpus, split: Split, draft: Draft) -> Edition:
    """Store an edition, without making it current."""
    sources = draft.sources
    scorer = draft.scorer
    files = [
        EditionFile(role=role, **store_in_role(sources.task, role, file))
        for role, file in sources.files + draft.derived
    ]
    copies = [
        Copy(role=copy.role, number=copy.number, is_local=copy.is_local, **store(copy.file))
        for copy in draft.copies
    ]
    defaults = {
        "language": sources.language,
        "encoding": sources.encoding,
        "options": sources.options,
        "scorer_version": scorer.task.version,
        "pins": sources.pins,
        "trial": sources.trial,
        "signature": scorer.signature,
        "columns": [asdict(metric) for metric in scorer.metrics],
        "unit": scorer.unit,
        "units": scorer.units,
        "effective_units": scorer.effective_units,
        "statistics": list(draft.statistics.items()),
        "warnings": draft.warnings,
        "leaks": draft.leaks,
        "reading": asdict(draft.reading),
        "answer_set": draft.answer_set,
        "is_rekeyed": bool(scorer.release.keys),
    }
    with transaction.atomic():
        edition, is_new = corpus.editions.get_or_create(
            split=split, fingerprint=draft.fingerprint, defaults=defaults
        )
        if is_new:
            edition.files.add(*files, bulk=False)
            edition.copies.add(*copies, bulk=False)
            for reference, result in draft.references.items():
                edition.scores.create(reference=reference, **Score.fields_of(result))
    return edition
