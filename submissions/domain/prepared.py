"""An edition's scorer and checker, each prepared once in a process."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

from scoring import Checker, File, Scorer, make_task
from scoring.analysis import Analyst
from scoring.tasks import AnyTask
from submissions.models import Edition, Role, Split

Kind = TypeVar("Kind", bound=Scorer)

KEPT_EDITIONS = 12
SOURCE_ROLES = (Role.TRUTH, Role.TRAINING, Role.SOURCE, Role.DOCUMENTS)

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

    def make_scorer(self) -> Scorer:
        return self.make(Scorer)

    def make(self, kind: type[Kind]) -> Kind:
        return kind(
            self.make_task(),
            [file for role, file in self.files if role == Role.TRUTH],
            input=self.file(Role.SOURCE),
            training=self.file(Role.TRAINING),
            documents=self.file(Role.DOCUMENTS),
            encoding=self.encoding or None,
        )


def scorer(edition: Edition) -> Scorer:
    if edition.scorer_version != edition.corpus.task_class.version:
        raise RuntimeError(f"{edition} was made for another scorer version. Restart `bakeoff-site serve`.")
    return _scorer(edition, edition.fingerprint)


def analyst(edition: Edition) -> Analyst:
    """For pages that explain a score. What they compute from it is kept, so it is seldom needed."""
    return _analyst(edition, edition.fingerprint)


def checker(edition: Edition) -> Checker:
    """Made from the released input alone: taking an upload never reads the truth."""
    return _checker(edition, edition.fingerprint)


@lru_cache(KEPT_EDITIONS)
def _scorer(edition: Edition, fingerprint: str) -> Scorer:
    return Sources.of(edition).make_scorer()


@lru_cache(KEPT_EDITIONS // 2)
def _analyst(edition: Edition, fingerprint: str) -> Analyst:
    return Sources.of(edition).make(Analyst)


@lru_cache(KEPT_EDITIONS)
def _checker(edition: Edition, fingerprint: str) -> Checker:
    task = make_task(edition.corpus.task, edition.language, edition.options)
    return Checker(task, edition.files.get(role=Role.INPUT).read(), edition.encoding or None)
