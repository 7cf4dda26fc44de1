"""Making an edition, and putting it in the place of the current one."""

import hashlib
import json
from dataclasses import asdict, dataclass

from django.db import transaction

from scoring import File, Refusal, Result, Scorer
from scoring.formats.text import encode
from scoring.tasks.base import InputFile, Statistics
from submissions.domain import queue
from submissions.domain.prepared import Sources
from submissions.models import Corpus, Edition, EditionFile, Reference, Role, Round, Run, Score, Split, State
from submissions.models.run import RunQuerySet
from submissions.models.stored_file import digest, store


@dataclass(frozen=True)
class Draft:
    """An edition that has been worked out in full, with nothing stored yet."""

    sources: Sources
    scorer: Scorer
    derived: list[tuple[Role, File]]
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


def draft(sources: Sources) -> Draft:
    """Derive the input, the sample run, the baseline and the topline. A faulty file is refused here."""
    scorer, task, encoding = sources.make_scorer(), sources.make_task(), sources.encoding or None
    if task.input_file == InputFile.REQUIRED and not sources.file(Role.SOURCE):
        raise Refusal(
            f"The task {task.name} cannot derive its input from the truth, so it needs an input file."
        )
    input_name = f"input{scorer.input_suffix}"
    derived = [(Role.INPUT, File(input_name, scorer.input.encode()))]
    warnings = list(scorer.warnings)
    if encoding:
        try:
            derived.append((Role.LOCAL_INPUT, File(input_name, encode(scorer.input, encoding))))
        except Refusal as refusal:
            warnings.append(
                f"The input is offered in UTF-8 only, because of its line {refusal.line}. {refusal.cause}"
            )

    truth, training = (
        file.decode(encoding) if file else None for file in map(sources.file, (Role.TRUTH, Role.TRAINING))
    )
    assert truth
    runs = {}
    if training and task.has_baseline(training):
        runs[Reference.BASELINE] = File(
            f"sample{scorer.input_suffix}", scorer.checker.baseline(training).encode()
        )
        derived.append((Role.SAMPLE, runs[Reference.BASELINE]))
    if task.topline_method:
        runs[Reference.TOPLINE] = File("topline", scorer.checker.baseline(truth).encode())
    references = dict(zip(runs, scorer.score(list(runs.values())), strict=True))
    return Draft(sources, scorer, derived, references, task.statistics(truth, training), warnings)


def publish(corpus: Corpus, split: Split, draft: Draft) -> Edition:
    """Make an edition current. The old one stays current until every run has a score under the new."""
    edition = _stored(corpus, split, draft)
    for run in _without_score(edition).filter(state=State.SCORED):
        try:
            [result] = draft.scorer.score([run.read()])
        except Refusal as refusal:
            raise Refusal(
                f"The new data of {corpus} was not applied, because the {run} does not fit it. {refusal}"
            ) from None
        Score.objects.get_or_create(run=run, edition=edition, defaults=Score.fields_of(result))
    with transaction.atomic():
        # This waits for any worker that is storing a score under the old edition, and stops later ones.
        corpus.editions.filter(split=split, is_current=True).update(is_current=False)
        corpus.editions.filter(pk=edition.pk).update(is_current=True)
        queue.start_over(_without_score(edition).counted())
    edition.is_current = True
    return edition


def upgrade_outdated() -> list[Edition]:
    """Give each edition of an older scorer a successor with the same files."""
    return [
        publish(edition.corpus, Split(edition.split), draft(Sources.of(edition)))
        for edition in Edition.objects.filter(is_current=True).select_related("corpus")
        if edition.scorer_version != edition.corpus.task_class.version
    ]


def _stored(corpus: Corpus, split: Split, draft: Draft) -> Edition:
    sources, scorer = draft.sources, draft.scorer
    files = [EditionFile(role=role, **store(file)) for role, file in sources.files + draft.derived]
    defaults = {
        "language": sources.language,
        "encoding": sources.encoding,
        "options": sources.options,
        "scorer_version": scorer.task.version,
        "signature": scorer.signature,
        "columns": [asdict(metric) for metric in scorer.metrics],
        "unit": scorer.unit,
        "units": scorer.units,
        "statistics": list(draft.statistics.items()),
        "warnings": draft.warnings,
    }
    with transaction.atomic():
        edition, is_new = corpus.editions.get_or_create(
            split=split, fingerprint=fingerprint(sources), defaults=defaults
        )
        if is_new:
            edition.files.add(*files, bulk=False)
            for reference, result in draft.references.items():
                edition.scores.create(reference=reference, **Score.fields_of(result))
    return edition


def _without_score(edition: Edition) -> RunQuerySet:
    rounds = [round for round in Round if round.data_split == edition.split]
    return Run.objects.filter(entry__corpus=edition.corpus, round__in=rounds).exclude(scores__edition=edition)
