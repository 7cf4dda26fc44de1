"""A team's entries and runs, as it may see them now."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import prefetch_related_objects
from django.utils.translation import gettext_noop

from submissions.domain.results.primary_run import can_change, primary_of
from submissions.domain.rules import quotas, schedule
from submissions.domain.rules.visibility import Viewer
from submissions.models import Edition, Entry, Round, Run, Score


@dataclass(frozen=True)
class TeamRun:
    run: Run
    is_live: bool
    is_primary: bool
    can_change: bool
    edition: Edition | None  # This and the score are None while scores are held back.
    score: Score | None

    @property
    def notices(self) -> list[str]:
        return list((self.score or self.run).notices)

    @property
    def state(self) -> str:
        return state_of(self.run, self.is_live)


@dataclass(frozen=True)
class EntryHistory:
    entry: Entry
    items: list[TeamRun]  # The latest run comes first.
    allowances: list[quotas.Allowance]  # Of the rounds that are open.

    @property
    def evaluation(self) -> list[TeamRun]:
        own = (item for item in self.items if item.is_live and item.run.round == Round.EVALUATION)
        return sorted(own, key=lambda item: item.run.label)

    @property
    def primary(self) -> TeamRun | None:
        return next((item for item in self.items if item.is_primary), None)


def state_of(run: Run, is_live: bool) -> str:
    if not (is_live or run.has_failed):
        return gettext_noop("Withdrawn") if run.withdrawn_at else gettext_noop("Superseded")
    return gettext_noop("Disqualified") if run.is_disqualified else run.get_state_display()


def of_entries(viewer: Viewer, entries: list[Entry]) -> list[EntryHistory]:
    every = Run.objects.filter(entry__in=entries)
    live = set(every.live().values_list("pk", flat=True))
    splits = {round.data_split for round in Round if viewer.may_see_team_scores(round.data_split)}
    visible = Score.objects.filter(
        run__entry__in=entries, edition__is_current=True, edition__split__in=splits
    )
    scores = {(score.run_id, score.edition_id): score for score in visible.defer(*Score.ARRAYS)}
    runs_of = defaultdict(list)
    for run in every.order_by("-pk"):
        runs_of[run.entry_id].append(run)
    prefetch_related_objects(entries, "corpus__bakeoff__special_quotas", "corpus__editions")

    def history(entry: Entry) -> EntryHistory:
        runs, items = runs_of[entry.pk], []
        for run in runs:
            run.entry = entry
        primary = primary_of(run for run in runs if run.pk in live and run.round == Round.EVALUATION)
        for run in filter(viewer.may_see_run, runs):
            split, is_live = Round(run.round).data_split, run.pk in live
            edition = entry.corpus.edition(split) if split in splits else None
            score = scores.get((run.pk, edition.pk)) if edition else None
            items.append(
                TeamRun(run, is_live, run == primary, is_live and can_change(run, viewer.now), edition, score)
            )
        rounds = [r for r in Round if not schedule.why_closed(entry.team, entry.corpus, r, viewer.now)]
        return EntryHistory(
            entry, items, [quotas.allowance(entry, round, viewer.now, runs) for round in rounds]
        )

    return list(map(history, entries))
