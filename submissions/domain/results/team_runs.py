"""A team's entries and runs, as it may see them now."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import prefetch_related_objects
from django.utils.translation import gettext_noop

from submissions.domain.results.primary_run import can_change, primary_of
from submissions.domain.rules import quotas, schedule, waiting_files
from submissions.domain.rules.visibility import Viewer
from submissions.models import Edition, Entry, Round, Run, Score, Split

ScoresByRunAndEdition = dict[tuple[int | None, int], Score]


@dataclass(frozen=True)
class TeamRun:
    run: Run
    is_live: bool
    is_primary: bool
    can_change: bool
    edition: Edition | None  # This and the score are None while scores are held back.
    score: Score | None
    replaced: Run | None  # The run with the same id that it superseded.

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
        """The live evaluation runs, by id."""
        official = [sent for sent in self.items if sent.is_live and sent.run.round == Round.EVALUATION]
        return sorted(official, key=lambda sent: sent.run.label)

    @property
    def primary(self) -> TeamRun | None:
        return next((sent for sent in self.items if sent.is_primary), None)


def state_of(run: Run, is_live: bool) -> str:
    if run.is_void:
        return gettext_noop("Void")
    if is_live or run.has_failed:
        return gettext_noop("Disqualified") if run.is_disqualified else run.get_state_display()
    return gettext_noop("Withdrawn") if run.withdrawn_at else gettext_noop("Superseded")


def replaced_runs(runs: Iterable[Run]) -> dict[int, Run]:
    """Among one entry's runs, the one that each superseded, by the number of the later run."""
    latest_by_id: dict[tuple[str, str], Run] = {}
    replaced = {}
    for run in sorted(runs, key=lambda run: (run.received_at, run.pk)):
        if not run.is_counted:
            continue
        earlier = latest_by_id.get((run.round, run.label))
        if earlier and not (earlier.withdrawn_at or earlier.is_disqualified):
            replaced[run.pk] = earlier
        latest_by_id[run.round, run.label] = run
    return replaced


def of_entries(viewer: Viewer, entries: list[Entry]) -> list[EntryHistory]:
    """It makes the same few queries for any number of entries and runs."""
    runs = Run.objects.filter(entry__in=entries)
    live_ids = set(runs.live().values_list("pk", flat=True))
    prefetch_related_objects(entries, "corpus__bakeoff__special_quotas", "corpus__editions")

    entry_by_id = {entry.pk: entry for entry in entries}
    runs_by_entry = defaultdict(list)
    for run in runs.order_by("-pk"):
        run.entry = entry_by_id[run.entry_id]
        runs_by_entry[run.entry_id].append(run)
    # After the runs, so that a run which is shown as scored always has its score.
    scores = _visible_scores(viewer, entries)
    held = waiting_files.held_attempts(entries, viewer.now)
    return [_history(viewer, entry, runs_by_entry[entry.pk], live_ids, scores, held) for entry in entries]


def _visible_scores(viewer: Viewer, entries: list[Entry]) -> ScoresByRunAndEdition:
    splits = [split for split in Split if viewer.may_see_team_scores(split)]
    scores = Score.objects.filter(run__entry__in=entries, edition__is_current=True, edition__split__in=splits)
    return {(score.run_id, score.edition_id): score for score in scores.defer(*Score.ARRAYS)}


def _history(
    viewer: Viewer,
    entry: Entry,
    runs: list[Run],
    live_ids: set[int],
    scores: ScoresByRunAndEdition,
    held: waiting_files.Held,
) -> EntryHistory:
    primary = primary_of(run for run in runs if run.pk in live_ids and run.round == Round.EVALUATION)
    visible_editions = {
        round.value: entry.corpus.edition(round.data_split)
        for round in Round
        if viewer.may_see_team_scores(round.data_split)
    }
    replaced = replaced_runs(runs)
    team_runs = []
    for run in filter(viewer.may_see_run, runs):
        is_live = run.pk in live_ids
        edition = visible_editions.get(run.round)
        team_runs.append(
            TeamRun(
                run,
                is_live=is_live,
                is_primary=run == primary,
                can_change=is_live and not run.is_disqualified and can_change(run, viewer.now),
                edition=edition,
                score=scores.get((run.pk, edition.pk)) if edition else None,
                replaced=replaced.get(run.pk),
            )
        )
    open_rounds = [
        round for round in Round if not schedule.why_closed(entry.team, entry.corpus, round, viewer.now)
    ]
    allowances = [quotas.allowance(entry, round, viewer.now, runs, held) for round in open_rounds]
    return EntryHistory(entry, team_runs, allowances)
