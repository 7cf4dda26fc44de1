"""What an edition's ratings come to, for the organizers."""

from dataclasses import dataclass

from scoring.ratings.means import RATED_ITEMS
from scoring.tasks.base import Metric
from submissions.domain.common.ordering import natural
from submissions.domain.ratings import to_rate
from submissions.domain.rules.visibility import Viewer
from submissions.models import Edition, Run, Score
from submissions.models.datasets.edition import final_under


@dataclass(frozen=True)
class Summary:
    metrics: list[Metric]
    scores: list[Score]  # The final ones of the rated runs.
    unrated: list[Run]  # Primary runs only.
    has_live_share: bool


def of(organizer: Viewer, edition: Edition) -> Summary | None:
    if not edition.measures:
        return None
    is_final = final_under(edition)
    scores = Score.objects.filter(is_final).exclude(rated_sha256="").defer(*Score.ARRAYS)
    primary_runs = Run.objects.filter(pk__in=to_rate.primary_run_numbers(organizer, edition.corpus))
    unrated = primary_runs.exclude(pk__in=scores.values("run"))
    return Summary(
        metrics=[RATED_ITEMS, *edition.measures],
        scores=sorted(scores.select_related("run__entry__team").order_by("run"), key=_team_order),
        unrated=list(unrated.select_related("entry__team").order_by("pk")),
        has_live_share=edition.parts.exists(),
    )


def _team_order(score: Score) -> str:
    assert score.run
    return natural(score.run.entry.team.name_key)
