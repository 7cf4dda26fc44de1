"""The files and options that an organizer provides for a corpus."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from scoring import File, Scorer, make_task
from scoring.formats.text import Text
from scoring.tasks import AnyTask
from submissions.models import Edition, Role, Split

Kind = TypeVar("Kind", bound=Scorer)

SOURCE_ROLES = (Role.TRUTH, Role.TRAINING, Role.SOURCE, Role.DOCUMENTS)

Texts = dict[Role, list[Text]]
Slot = tuple[Split, Role]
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

    @classmethod
    def of(cls, edition: Edition) -> "Sources":
        files = [(Role(file.role), file.read()) for file in edition.files.filter(role__in=SOURCE_ROLES)]
        return cls(edition.corpus.task, edition.language, edition.encoding, edition.options, files)

    @classmethod
    def by_split(
        cls,
        task: str,
        language: str,
        encoding: str,
        options: Mapping[str, Any],
        files: list[tuple[Slot, File]],
    ) -> dict[Split, "Sources"]:
        """For each split that has a truth."""

        def own(split: Split) -> list[tuple[Role, File]]:
            found = [(slot[1], file) for slot, file in files if slot[0] == split or slot == TRAINING]
            return sorted(found, key=lambda pair: SOURCE_ROLES.index(pair[0]))

        splits = dict.fromkeys(split for (split, role), _ in files if role == Role.TRUTH)
        return {split: cls(task, language, encoding, options, own(split)) for split in splits}

    def file(self, role: Role) -> File | None:
        return next((file for own_role, file in self.files if own_role == role), None)

    def make_task(self) -> AnyTask:
        return make_task(self.task, self.language, self.options)

    def texts(self) -> Texts:
        """Each is parsed once, however many readers it is given to, and holds the result until it is dropped."""
        return {
            role: [file.decode(self.encoding or None) for own, file in self.files if own == role]
            for role in SOURCE_ROLES
        }

    def make_scorer(self, texts: Texts | None = None) -> Scorer:
        return self.make(Scorer, texts)

    def make(self, kind: type[Kind], texts: Texts | None = None) -> Kind:
        task, texts = self.make_task(), texts or self.texts()
        first = {role: own[0] for role, own in texts.items() if own}
        return kind(
            task,
            texts[Role.TRUTH],
            input=first.get(Role.SOURCE),
            training=first.get(Role.TRAINING),
            documents=first.get(Role.DOCUMENTS),
            encoding=self.encoding or None,
        )
