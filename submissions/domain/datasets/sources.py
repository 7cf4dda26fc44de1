"""The files and options that an organizer provides for a corpus."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

from scoring import File, Refusal, Scorer, make_task
from scoring.analysis import Analyst
from scoring.formats.text import Text
from scoring.programs.evaluation import CustomScorer
from scoring.ratings import stored
from scoring.ratings.scorer import RatedAnalyst, RatedScorer
from scoring.reading import Reading
from scoring.signature import frozen_options
from scoring.tasks import AnyTask, find_task
from scoring.tasks.base import Metric, Release, TestSet
from submissions.domain.common import sandboxing
from submissions.domain.datasets import released_ids
from submissions.domain.datasets.programs import packages, truth_names
from submissions.models import Edition, Role, Split
from submissions.models.datasets.corpus import USUAL_TIME_LIMIT
from submissions.models.stored_file import FileFields, store

AnyScorer = TypeVar("AnyScorer", bound=Scorer)

TEXT_ROLES = (Role.TRUTH, Role.TRAINING, Role.SOURCE, Role.DOCUMENTS)
SOURCE_ROLES = (*TEXT_ROLES, Role.SCORER, Role.REQUIREMENTS, Role.TRIAL, Role.RATINGS)

Texts = dict[Role, list[Text]]
Slot = tuple[Split, Role]  # A place for files on the organizers' form, such as the test truth.
TRAINING = (Split.TEST, Role.TRAINING)
SCORER = (Split.TEST, Role.SCORER)
REQUIREMENTS = (Split.TEST, Role.REQUIREMENTS)
RATINGS = (Split.TEST, Role.RATINGS)
OF_BOTH_SPLITS = (TRAINING, SCORER, REQUIREMENTS)
DATA_SLOTS = [
    (Split.TEST, Role.TRUTH),
    (Split.TEST, Role.SOURCE),
    (Split.TEST, Role.DOCUMENTS),
    TRAINING,
    (Split.DEVELOPMENT, Role.TRUTH),
    (Split.DEVELOPMENT, Role.SOURCE),
]
SCORER_SLOTS = [SCORER, REQUIREMENTS, (Split.TEST, Role.TRIAL), (Split.DEVELOPMENT, Role.TRIAL)]
SLOTS = [*DATA_SLOTS, *SCORER_SLOTS, RATINGS]
WITH_RATINGS: dict[type[Scorer], Any] = {Scorer: RatedScorer, Analyst: RatedAnalyst}


def as_named(task: str, role: Role, files: Sequence[File]) -> list[File]:
    """The files of one slot, under the names that their edition gives them."""
    return truth_names.named(files) if _keeps_paths(task, role) else list(files)


def store_in_role(task: str, role: Role, file: File) -> FileFields:
    return truth_names.stored(file) if _keeps_paths(task, role) else store(file)


def _keeps_paths(task: str, role: Role) -> bool:
    return role == Role.TRUTH and find_task(task).takes_scorer


@dataclass(frozen=True)
class Sources:
    """What an organizer provides for one split of a corpus."""

    task: str
    language: str
    encoding: str
    options: Mapping[str, Any]
    files: list[tuple[Role, File]]
    earlier: Release | None = None  # What teams have been given already.
    signature: str = ""  # Of the edition that they stand for or follow. What a machine chose for it stays.
    # These are for an organizer's own scorer. Its trial finds the last two, and the pins unless they are given.
    seconds: float = USUAL_TIME_LIMIT
    pins: str = ""
    metrics: Sequence[Metric] | None = None
    trial: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, edition: Edition, roles: Sequence[Role] = SOURCE_ROLES) -> "Sources":
        files = [(Role(file.role), file.read()) for file in edition.files.filter(role__in=roles)]
        earlier = Release("", keys=released_ids.keys_of(edition))
        return cls(
            edition.corpus.task,
            edition.language,
            edition.encoding,
            edition.options,
            files,
            earlier,
            edition.signature,
            edition.corpus.time_limit,
            edition.pins,
            edition.metrics,
            edition.trial,
        )

    @classmethod
    def by_split(
        cls,
        task: str,
        language: str,
        encoding: str,
        options: Mapping[str, Any],
        files: list[tuple[Slot, File]],
    ) -> dict[Split, "Sources"]:
        """The sources of each split that has a truth."""

        def files_of(split: Split) -> list[tuple[Role, File]]:
            chosen = []
            for role in SOURCE_ROLES:
                slot = (Split.TEST, role) if (Split.TEST, role) in OF_BOTH_SPLITS else (split, role)
                of_slot = [file for file_slot, file in files if file_slot == slot]
                chosen += [(role, file) for file in as_named(task, role, of_slot)]
            return chosen

        splits = dict.fromkeys(split for (split, role), _ in files if role == Role.TRUTH)
        by_split = {split: cls(task, language, encoding, options, files_of(split)) for split in splits}
        ratings = dict(files).get(RATINGS)
        return with_ratings(by_split, ratings) if ratings else by_split

    def without_ratings(self) -> "Sources":
        """The task's own metric then ranks."""
        options = {name: value for name, value in self.options.items() if name != "rank_by"}
        return replace(self, options=options, files=[pair for pair in self.files if pair[0] != Role.RATINGS])

    def files_in(self, role: Role) -> list[File]:
        return [file for file_role, file in self.files if file_role == role]

    def file(self, role: Role) -> File | None:
        return next(iter(self.files_in(role)), None)

    def make_task(self) -> AnyTask:
        frozen = frozen_options(self.task, self.options, self.signature)
        options = {**self.options, **frozen, **self.trial.get("options", {})}
        task = make_task(self.task, self.language, options)
        return task.with_scorer(self.custom_scorer()) if self.file(Role.SCORER) else task

    def custom_scorer(self) -> CustomScorer:
        """Without metrics it has none, so that only a trial runs it to learn them. Only `checks` runs its check."""
        file = self.file(Role.SCORER)
        if file is None:
            raise Refusal("This task needs the organizers' scorer: a Python file, or a scoring program.")
        limits = sandboxing.limits(self.seconds)
        folders = packages.folders(self.pins)
        return CustomScorer(file, self.metrics or [], limits=limits, packages=folders, runs_check=False)

    def texts(self) -> Texts:
        """The decoded files. A Text keeps what is parsed from it, so sharing these saves parsing a file twice."""
        encoding = self.encoding or None
        return {role: [file.decode(encoding) for file in self.files_in(role)] for role in TEXT_ROLES}

    def reading(self, texts: Texts) -> Reading:
        task = self.make_task()
        provided = next(iter(texts[Role.SOURCE]), None)
        return task.reading(TestSet(texts[Role.TRUTH], input=provided, roles=task.roles))

    def make_scorer(self, texts: Texts | None = None) -> Scorer:
        return self.make(Scorer, texts)

    def make(self, scorer_class: type[AnyScorer], texts: Texts | None = None) -> AnyScorer:
        task = self.make_task()
        texts = texts or self.texts()
        first_text = {role: of_role[0] for role, of_role in texts.items() if of_role}
        construct: Callable[..., AnyScorer] = scorer_class
        if ratings := self.file(Role.RATINGS):
            construct = partial(WITH_RATINGS[scorer_class], ratings=stored.read(ratings))
        return construct(
            task,
            texts[Role.TRUTH],
            input=first_text.get(Role.SOURCE),
            training=first_text.get(Role.TRAINING),
            documents=first_text.get(Role.DOCUMENTS),
            encoding=self.encoding or None,
            earlier=self.earlier,
            checks_answers=False,  # Admission does that. A run that was admitted is always scored.
        )


def with_ratings(by_split: dict[Split, Sources], ratings: File) -> dict[Split, Sources]:
    """Only the test data has ratings. While a measure ranks it, the task's own metric ranks the development data."""
    test = by_split[Split.TEST]
    if ranks_by_ratings(test.options, ratings):
        by_split = {split: sources.without_ratings() for split, sources in by_split.items()}
    files = [*test.without_ratings().files, (Role.RATINGS, ratings)]
    return by_split | {Split.TEST: replace(test, files=files)}


def ranks_by_ratings(options: Mapping[str, Any], ratings: File) -> bool:
    measures = stored.read(ratings).measures if stored.recognises(ratings) else []
    return str(options.get("rank_by")).casefold() in {measure.name.casefold() for measure in measures}
