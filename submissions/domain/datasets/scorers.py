"""An edition's scorer and checker, each prepared once in a process."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from scoring import Checker, Scorer, make_task
from scoring.analysis import Analyst
from submissions.domain.caching.lru import MB, LruCache
from submissions.domain.datasets.sources import SOURCE_ROLES, Sources
from submissions.models import Edition, Role

Kind = TypeVar("Kind", bound=Scorer)
Prepared = TypeVar("Prepared", bound=Scorer | Checker)

KEPT_BYTES = 128 * MB  # In each process, beside whatever it prepared last.
_kept = LruCache[Any](KEPT_BYTES)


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
