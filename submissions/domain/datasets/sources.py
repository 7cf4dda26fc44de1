"""The files and options that an organizer provides for a corpus."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from scoring import File, Scorer, make_task
from scoring.formats.text import Text
from scoring.reading import Reading
from scoring.signature import frozen_options
from scoring.tasks import AnyTask
from scoring.tasks.base import Release, TestSet
from submissions.domain.datasets import released_ids
from submissions.models import Edition, Role, Split

AnyScorer = TypeVar("AnyScorer", bound=Scorer)

SOURCE_ROLES = (Role.TRUTH, Role.TRAINING, Role.SOURCE, Role.DOCUMENTS)

Texts = dict[Role, list[Text]]
Slot = tuple[Split, Role]  # A place for files on the organizers' form, such as the test truth.
TRAINING = (Split.TEST, Role.TRAINING)  # It serves both splits.
SLOTS = [
    (Split.TEST, Role.TRUTH),
    (Split.TEST, Role.SOURCE),
    (Split.TEST, Role.DOCUMENTS),
    TRAINING,
    (Split.DEVELOPMENT, Role.TRUTH),
    (Split.DEVELOPMENT, Role.SOURCE),
]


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

    @classmethod
    def of(cls, edition: Edition) -> "Sources":
        files = [(Role(file.role), file.read()) for file in edition.files.filter(role__in=SOURCE_ROLES)]
        earlier = Release("", keys=released_ids.keys_of(edition))
        return cls(
            edition.corpus.task,
            edition.language,
            edition.encoding,
            edition.options,
            files,
            earlier,
            edition.signature,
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
            chosen = [
                (role, file)
                for (of_split, role), file in files
                if of_split == split or (of_split, role) == TRAINING
            ]
            return sorted(chosen, key=lambda pair: SOURCE_ROLES.index(pair[0]))

        splits = dict.fromkeys(split for (split, role), _ in files if role == Role.TRUTH)
        return {split: cls(task, language, encoding, options, files_of(split)) for split in splits}

    def files_in(self, role: Role) -> list[File]:
        return [file for file_role, file in self.files if file_role == role]

    def file(self, role: Role) -> File | None:
        return next(iter(self.files_in(role)), None)

    def make_task(self) -> AnyTask:
        frozen = frozen_options(self.task, self.options, self.signature)
        return make_task(self.task, self.language, {**self.options, **frozen})

    def texts(self) -> Texts:
        """The decoded files. A Text keeps what is parsed from it, so sharing these saves parsing a file twice."""
        encoding = self.encoding or None
        return {role: [file.decode(encoding) for file in self.files_in(role)] for role in SOURCE_ROLES}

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
        return scorer_class(
            task,
            texts[Role.TRUTH],
            input=first_text.get(Role.SOURCE),
            training=first_text.get(Role.TRAINING),
            documents=first_text.get(Role.DOCUMENTS),
            encoding=self.encoding or None,
            earlier=self.earlier,
            checks_answers=False,  # Admission does that. A run that was admitted is always scored.
        )
