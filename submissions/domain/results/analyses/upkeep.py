"""The scheduler's part: it queues the analyses that readers will want, and deletes those that none can."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import combinations, pairwise
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from submissions.domain.caching.by_content import code_version
from submissions.domain.results import standings
from submissions.domain.results.analyses import analysis_queue
from submissions.domain.results.analyses.asking import key_of
from submissions.domain.results.run_query import ListedRun
from submissions.domain.rules.visibility import Viewer
from submissions.models import Analysis, Edition, Part, Round, Score, State
from submissions.models.datasets.edition import IN_FORCE
from submissions.models.runs.score import score_key

Kind = Analysis.Kind


MOST_FORESEEN = 500  # Breakdowns that wait at one time. Later sweeps add the rest.
TOP_RUNS = 10
MOST_CHALLENGERS = 100  # Of a table. Each is compared with the leader, and with the run above it.
HEAD_START = timedelta(minutes=10)
BUSY_AFTER_RELEASE = timedelta(days=7)
KEPT_FOR = timedelta(days=30)  # Comparisons and errors. A breakdown is small, and a run has only one.
FAILURE_KEPT_FOR = timedelta(hours=1)  # It is tried again after that.
MOST_ASKED_COMPARISONS = 50_000
DELETED_AT_ONCE = 20


def foresee_breakdowns() -> None:
    """Of every score that has none, the newest first. That covers corrections and upgrades too."""
    room = MOST_FORESEEN - analysis_queue.waiting().filter(kind=Kind.BREAKDOWN).count()
    if room <= 0:
        return
    its_breakdown = analysis_queue.current().filter(
        edition=OuterRef("edition"), kind=Kind.BREAKDOWN, run_sha256=OuterRef("key"), other_sha256=""
    )
    editions = _readable(Edition.objects.exclude(part=Part.LIVE))
    edition_ids = [edition.pk for edition in editions if not edition.corpus.task_class.takes_scorer]
    with_keys = Score.objects.annotate(key=score_key("rated_sha256", "run__sha256"))
    scores = with_keys.filter(~Exists(its_breakdown), edition__in=edition_ids, run__isnull=False)
    # Those of one edition come together, so that the worker reads each truth once.
    lacking = scores.order_by("-edition", "-pk").values_list("edition", "key")[:room]
    _add(key_of(Kind.BREAKDOWN, edition_id, sha256) for edition_id, sha256 in lacking)


def foresee_comparisons() -> None:
    """Those of each official table, from the deadline on, or from shortly before a release that does not wait."""
    now = timezone.now()
    for round in Round.objects.filter(is_official=True).select_related("bakeoff"):
        if round.closes_at is None or round.table_at is None:
            continue
        start = min(round.closes_at, max(round.closes_at, round.table_at) - HEAD_START)
        if start <= now <= round.table_at + BUSY_AFTER_RELEASE:
            _foresee_in_round(Viewer(round.bakeoff, AnonymousUser(), now), round)


def _foresee_in_round(visitor: Viewer, round: Round) -> None:
    for corpus in filter(round.covers, visitor.corpora):
        whole = corpus.edition(round.data)
        edition = whole and round.final_edition(whole)
        if edition is None or edition.is_outdated:
            continue
        tables = [standings.under_edition(visitor, edition, track, round) for track in corpus.tracks]
        likely = _likely_pairs([[run for run in table.ranked if run.intervals] for table in tables])
        pairs = dict.fromkeys(tuple(sorted(run.score_key for run in pair)) for pair in likely)
        stored = analysis_queue.current().filter(edition=edition, kind=Kind.COMPARISON)
        known = set(stored.values_list("run_sha256", "other_sha256"))
        _add(key_of(Kind.COMPARISON, edition.pk, *pair) for pair in pairs if pair not in known)


def _likely_pairs(tables: list[list[ListedRun]]) -> Iterator[tuple[ListedRun, ListedRun]]:
    """First those that pages link to, and then those that a team is likeliest to choose."""
    best_by_team: dict[int, dict[str, ListedRun]] = defaultdict(dict)
    for ranked in tables:
        yield from combinations(ranked[:TOP_RUNS], 2)
        for run in ranked[:MOST_CHALLENGERS]:
            best_by_team[run.entry.team.pk].setdefault(run.entry.track, run)
    for by_track in best_by_team.values():
        yield from combinations(by_track.values(), 2)
    for ranked in tables:
        for above, run in pairwise(ranked[:MOST_CHALLENGERS]):
            yield ranked[0], run
            yield above, run


def delete_old() -> None:
    now = timezone.now()
    is_old = (
        ~Q(code_version=code_version())
        | Q(edition__is_current=False, edition__whole=None)
        | Q(edition__whole__is_current=False)
        | Q(state=State.FAILED, due_at__lte=now - FAILURE_KEPT_FOR)
        | (Q(state=State.DONE, due_at__lte=now - KEPT_FOR) & ~Q(kind=Kind.BREAKDOWN))
    )
    old_ids = list(Analysis.objects.filter(is_old).values_list("pk", flat=True))
    asked_comparisons = Analysis.objects.filter(kind=Kind.COMPARISON).exclude(asked_at=None)
    old_ids += asked_comparisons.order_by("-asked_at").values_list("pk", flat=True)[MOST_ASKED_COMPARISONS:]
    # A few at a time, so that no upload waits long for SQLite's write lock.
    for start in range(0, len(old_ids), DELETED_AT_ONCE):
        Analysis.objects.filter(pk__in=old_ids[start : start + DELETED_AT_ONCE]).delete()


def _readable(editions: QuerySet[Edition]) -> list[Edition]:
    current = editions.filter(IN_FORCE).select_related("corpus__bakeoff")
    return [edition for edition in current if not edition.is_outdated]


def _add(keys: Iterable[dict[str, Any]]) -> None:
    """The queue's next sweep wakes the worker."""
    analyses = [Analysis(**key, due_at=timezone.now()) for key in keys]
    Analysis.objects.bulk_create(analyses, ignore_conflicts=True)
