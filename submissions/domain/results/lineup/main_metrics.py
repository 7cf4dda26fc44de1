"""Which metrics a table has beside the ranking one, where the organizers have chosen none."""

from collections import Counter

from scoring.tasks.base import Metric
from submissions.models import Edition

MOST_ON_A_PAGE = 4


def usual(edition: Edition, metrics: list[Metric]) -> list[Metric]:
    """Those that a paper would print. Margins such as Cr belong with the 2006 bakeoff's rule, so they are left out."""
    left_out = {edition.ranking.key, *edition.corpus.task_class.margins.values()}
    return [
        metric
        for metric in metrics
        if metric.is_shown and not metric.of_corpus and metric.key not in left_out
    ]


def few(edition: Edition, metrics: list[Metric]) -> list[Metric]:
    """For a page's first view. A series with one meaning, such as the F of each class, is detail."""
    candidates = usual(edition, metrics)
    uses = Counter(metric.meaning for metric in candidates if metric.meaning and not metric.is_rating)
    return [metric for metric in candidates if uses[metric.meaning] < 2][:MOST_ON_A_PAGE]
