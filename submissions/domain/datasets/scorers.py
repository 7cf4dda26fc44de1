"""An edition's scorer, analyst and checker. Each process prepares them once, and caches them."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Any, TypeVar

from django.utils.translation import gettext

from scoring import Checker, File, Refusal, Scorer, make_task
from scoring.analysis import Analyst
from scoring.stats.shares import Share
from submissions.domain.caching.lru import MB, LruCache
from submissions.domain.datasets import answer_sets, released_ids
from submissions.domain.datasets.sources import SOURCE_ROLES, TEXT_ROLES, AnyScorer, Sources
from submissions.models import Edition, Role, Run

Prepared = TypeVar("Prepared", bound=Scorer | Checker)

CACHE_BYTES = 128 * MB  # In each process, not counting the one that it prepared last.

_cache = LruCache[Any](CACHE_BYTES)


class Outdated(RuntimeError):
    """The truth of an edition is read only by the version of the scorer that made it."""


class Unchecked(Checker):
    """For an input that this release cannot read. A run is received as it is, so that no deadline is missed."""

    def __init__(self, edition: Edition) -> None:
        self.awaits_upgrade = edition.awaits_upgrade

    def check(self, run: File) -> list[str]:
        if self.awaits_upgrade:
            return [gettext("The file came during an upgrade of the site, so its check was put off.")]
        return [gettext("The file will be checked and scored once the organizers have corrected the data.")]


def scorer(edition: Edition) -> Scorer:
    if edition.whole:
        return scorer(edition.whole).part(share_of(edition))
    return _cached(Scorer, edition, lambda: _read_truth(Scorer, edition))


def share_of(part: Edition) -> Share:
    """Which units a part has."""
    key = ("Share", part.pk, part.fingerprint)
    share: Share | None = _cache.get(key)
    if share is None:
        choice = part.files.get(role=Role.CHOICE).read().data
        share = Share(**part.share, seed=part.corpus.bakeoff.live_seed, is_live=part.is_live, earlier=choice)
        _cache.put(key, share, len(choice))
    return share


def naming_strays(plain: Scorer, edition: Edition) -> Scorer:
    """The edition's scorer, but holding runs to the set of answers."""
    answers = edition.answer_set
    if answers and edition.is_current:
        answers = answer_sets.of_corpus(edition.corpus)
    checking = copy(plain)
    checking.organizers_checker = plain.organizers_checker.expecting(answers)
    return checking


def analyst(edition: Edition) -> Analyst:
    """For pages that explain a score."""
    if edition.whole:
        return analyst(edition.whole).part(share_of(edition))
    return _cached(Analyst, edition, lambda: _read_truth(Analyst, edition))


def checker(edition: Edition, *, is_for_organizers: bool = False) -> Checker:
    """Made from the released input and the set of answers: taking a team's upload never reads the truth.

    A run that organizers bring may have the truth's ids, where the input has others.
    """
    if edition.refused_by_version is not None:
        return Unchecked(edition)
    if edition.is_outdated and not _is_read_as_before(edition, is_for_organizers):
        return Unchecked(edition)
    return _checker(edition, is_for_organizers)


def _is_read_as_before(edition: Edition, is_for_organizers: bool) -> bool:
    """Whether this release's check passes the sample and the latest scored run. If not, it would refuse good files."""
    key = ("is_read_as_before", edition.pk, edition.fingerprint, is_for_organizers)
    verdict: bool | None = _cache.get(key)
    if verdict is None:
        scored = Run.objects.scored_under([edition]).filter(is_by_organizers=False)
        known_good = [
            stored for stored in (edition.file(Role.SAMPLE), scored.order_by("pk").last()) if stored
        ]
        verdict = bool(known_good) and not edition.corpus.task_class.takes_scorer
        try:
            for stored in known_good:
                _checker(edition, is_for_organizers).check(stored.read())
        except (Refusal, Outdated):
            verdict = False
        _cache.put(key, verdict, 100)
    return verdict


def _checker(edition: Edition, is_for_organizers: bool) -> Checker:
    answers = answer_sets.of_corpus(edition.corpus)
    takes_truth_ids = is_for_organizers or released_ids.teams_have_truth_ids(edition.corpus, edition.split)
    if edition.is_rekeyed and takes_truth_ids:
        return scorer(edition).organizers_checker.expecting(answers)

    def read_input() -> Checker:
        if edition.corpus.task_class.takes_scorer:
            task = Sources.of(edition, [Role.SCORER]).make_task()
        else:
            task = make_task(edition.corpus.task, edition.language, edition.options)
        test_input = edition.files.get(role=Role.INPUT).read()
        return Checker(task, test_input, edition.encoding or None)

    return _cached(Checker, edition, read_input).expecting(answers)


def make_room() -> None:
    """Empty the cache, before work that needs much memory."""
    _cache.make_room(CACHE_BYTES)


def _cached(prepared_class: type[Prepared], edition: Edition, prepare: Callable[[], Prepared]) -> Prepared:
    if prepared_class is not Checker and edition.is_outdated:
        raise Outdated(f"{edition} was made for another version of the scorer.")
    key = (prepared_class.__name__, edition.pk, edition.fingerprint, edition.corpus.time_limit)
    prepared: Prepared | None = _cache.get(key)
    if prepared is None:
        _cache.make_room()
        prepared = prepare()
        _cache.put(key, prepared, prepared.footprint())
    return prepared


def _read_truth(scorer_class: type[AnyScorer], edition: Edition) -> AnyScorer:
    sizes = edition.files.filter(role__in=SOURCE_ROLES).values_list("size", flat=True)
    _cache.make_room(3 * sum(sizes))  # For the bytes, and for their text at two bytes a character.
    sources = Sources.of(edition)
    texts = sources.texts()
    # This frees the texts' bytes before they are parsed.
    sources = replace(sources, files=[(role, file) for role, file in sources.files if role not in TEXT_ROLES])
    return sources.make(scorer_class, texts)
