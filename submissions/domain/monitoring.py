"""How the site is doing, for its operator. The figures come from the database, so any process gives the same."""

import logging
from collections.abc import Callable, Iterator
from contextlib import suppress

from django.conf import settings
from django.core.cache import caches
from django.core.files.storage import default_storage
from django.db.models import Count, Min, Q, Sum
from django.utils import timezone
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from submissions.domain.common import sandboxing
from submissions.domain.corrections import upgrading
from submissions.domain.mail import outbox, pauses
from submissions.domain.runs.programs import turns
from submissions.domain.storage import damage, unused
from submissions.models import Bakeoff, Job, Run, State

logger = logging.getLogger(__name__)

ESSENTIAL = ("database", "files")  # Without Redis, uploads are still accepted and results still shown.
BUCKET_SECONDS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60)


def services() -> dict[str, bool]:
    """Whether each service that the site depends on answers."""
    probes: dict[str, Callable[[], object]] = {
        "database": Bakeoff.objects.exists,
        "files": lambda: default_storage.exists("probe"),
    }
    if settings.REDIS_URL:
        probes["redis"] = lambda: caches["figures"].get("probe")
    answers = {name: _succeeds(name, probe) for name, probe in probes.items()}
    if answers["database"] and turns.corpora_with_scorer().exists():
        answers["sandbox"] = sandboxing.problem() is None
    if answers["database"] and settings.SMTP and not pauses.is_server_well():
        answers["mail"] = False
    return answers


def _succeeds(name: str, probe: Callable[[], object]) -> bool:
    try:
        probe()
    except Exception as error:
        logger.warning("The probe of %s failed: %r", name, error)
        return False
    return True


class Metrics(Collector):
    def collect(self) -> Iterator[Metric]:
        yield _queue_depth()
        yield _longest_wait()
        failed = Run.objects.filter(state=State.FAILED).count()
        yield GaugeMetricFamily("bakeoff_failed_runs", "Runs that could not be scored.", failed)
        yield _scoring_times()
        yield GaugeMetricFamily(
            "bakeoff_unused_files",
            "Stored files that wait to be deleted.",
            unused.awaiting_deletion().count(),
        )
        with suppress(OSError):  # The other figures matter most while the storage is away.
            damaged = len(damage.known())
            yield GaugeMetricFamily("bakeoff_damaged_files", "Stored files found lost or damaged.", damaged)


def _queue_depth() -> Metric:
    runs = Run.objects.unfinished()
    depth = GaugeMetricFamily("bakeoff_queue_depth", "Unfinished work.", labels=["queue"])
    depth.add_metric(["uploads"], runs.exclude(turn_at=None).count())
    depth.add_metric(["bulk"], runs.filter(turn_at=None).count())
    depth.add_metric(["intervals"], turns.remainders_in_force().exclude(state=State.FAILED).count())
    depth.add_metric(["jobs"], Job.objects.filter(state__in=[State.WAITING, State.RUNNING]).count())
    depth.add_metric(["corpora_to_rescore"], len(upgrading.outdated_corpora()))
    depth.add_metric(["mail"], outbox.unsent().count())
    return depth


def _longest_wait() -> Metric:
    uploads = Run.objects.unfinished().exclude(turn_at=None)
    oldest = uploads.aggregate(at=Min("received_at"))["at"]
    seconds = (timezone.now() - oldest).total_seconds() if oldest else 0
    return GaugeMetricFamily(
        "bakeoff_oldest_waiting_run_seconds", "The age of the oldest unscored upload.", seconds
    )


def _scoring_times() -> Metric:
    buckets = {str(bound): Count("pk", filter=Q(scoring_seconds__lte=bound)) for bound in BUCKET_SECONDS}
    buckets["+Inf"] = Count("scoring_seconds")
    counts = Run.objects.aggregate(**buckets, total_seconds=Sum("scoring_seconds", default=0))
    total_seconds = counts.pop("total_seconds")
    return HistogramMetricFamily(
        "bakeoff_scoring_seconds",
        "From a worker's claim of a run to its score.",
        list(counts.items()),
        total_seconds,
    )
