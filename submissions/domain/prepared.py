"""An edition's scorer and checker, each prepared once in a process."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from scoring import Checker, File, Scorer, make_task
from scoring.analysis import Analyst
from scoring.formats.text import Text
from scoring.tasks import AnyTask
from submissions.domain.memory import MB, Memory
from submissions.models import Edition, Role, Split

Kind = TypeVar("Kind", bound=Scorer)
Prepared = TypeVar("Prepared", bound=Scorer | Checker)

KEPT_BYTES = 128 * MB  # In each process, beside whatever it prepared last.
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

_kept = Memory[Any](KEPT_BYTES)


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


def scorer(edition: Edition) -> Scorer:
    if edition.scorer_version != edition.corpus.task_class.version:
        raise RuntimeError(f"{edition} was made for another scorer version. Restart `bakeoff-site serve`.")
    return _once(Scorer, edition, lambda: _make(Scorer, edition))


def analyst(edition: Edition) -> Analyst:
    """For pages that explain a score. What they compute from it is kept, so it is seldom needed."""
    return _once(Analyst, edition, lambda: _make(Analyst, edition))


def checker(edition: Edition) -> Checker:
    """Made from the released input alone: taking an upload never reads the truth."""

    def make() -> Checker:
        task = make_task(edition.corpus.task, edition.language, edition.options)
        return Checker(task, edition.files.get(role=Role.INPUT).read(), edition.encoding or None)

    return _once(Checker, edition, make)


def make_room() -> None:
    """Before work that needs much memory of its own."""
    _kept.make_room(KEPT_BYTES)


def _once(kind: type[Prepared], edition: Edition, make: Callable[[], Prepared]) -> Prepared:
    key = (kind.__name__, edition.pk, edition.fingerprint)
    found: Prepared | None = _kept.get(key)
    if found is None:
        _kept.make_room()
        found = make()
        _kept.put(key, found, found.footprint())
    return found


def _make(kind: type[Kind], edition: Edition) -> Kind:
    sizes = edition.files.filter(role__in=SOURCE_ROLES).values_list("size", flat=True)
    _kept.make_room(3 * sum(sizes))  # For the bytes, and for their text at two bytes a character.
    sources = Sources.of(edition)
    texts, sources = sources.texts(), replace(sources, files=[])  # The bytes need not outlive their decoding.
    return sources.make(kind, texts)
