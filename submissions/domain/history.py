"""An entry's runs, as its team may see them now."""

from dataclasses import dataclass

from submissions.domain import intake
from submissions.domain.visibility import Viewer
from submissions.models import Edition, Entry, Round, Run, Score


@dataclass(frozen=True)
class Item:
    run: Run
    is_live: bool
    is_primary: bool
    can_change: bool
    edition: Edition | None  # This and the score are None while scores are held back.
    score: Score | None

    @property
    def notices(self) -> list[str]:
        return list((self.score or self.run).notices)


def of(viewer: Viewer, entry: Entry) -> list[Item]:
    """The latest run comes first."""
    runs = [run for run in entry.runs.order_by("-pk") if viewer.may_see_run(run)]
    live = set(entry.runs.live().values_list("pk", flat=True))
    primary = intake.primary_of(run for run in runs if run.pk in live and run.round == Round.EVALUATION)
    editions = {
        round.value: entry.corpus.edition(round.data_split)
        for round in Round
        if viewer.may_see_team_scores(round.data_split)
    }
    visible = Score.objects.filter(run__entry=entry, edition__in=filter(None, editions.values()))
    scores = {score.run_id: score for score in visible.defer(*Score.ARRAYS)}
    return [
        Item(
            run,
            is_live=run.pk in live,
            is_primary=run == primary,
            can_change=run.pk in live and intake.can_change(run, viewer.now),
            edition=editions.get(run.round),
            score=scores.get(run.pk),
        )
        for run in runs
    ]
