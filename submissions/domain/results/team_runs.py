"""A team's entries and runs, as it may see them now."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import prefetch_related_objects
from django.utils.translation import gettext, gettext_noop

from submissions.domain.results.primary_run import can_change, is_chosen, primary_of
from submissions.domain.rules import quotas, schedule, waiting_files
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Edition, Entry, Failure, Round, Run, Score

ScoresByRunAndEdition = dict[tuple[int | None, int], Score]


class _Editions(NamedTuple):
    """Under which the viewer sees the scores of one corpus, by round."""

    shown: dict[str, Edition | None]
    live: dict[str, Edition | None]


@dataclass(frozen=True)
class TeamRun:
    run: Run
    is_live: bool
    is_primary: bool
    can_change: bool
    edition: Edition | None  # This and the score are the final or the live ones, or None while held back.
    score: Score | None
    replaced: Run | None  # The run with the same id that it superseded.
    live_score: Score | None  # On the live share, if its round has one.

    @property
    def notices(self) -> list[str]:
        return list((self.score or self.run).notices)

    @property
    def final_score(self) -> Score | None:
        """On the rest of a test set that has a live share."""
        return self.score if self.live_score and self.score != self.live_score else None

    @property
    def is_chosen(self) -> bool:
        """Whether it is primary by a choice, and not by the round's rule."""
        return self.is_primary and is_chosen(self.run)

    @property
    def awaits_figures(self) -> bool:
        """Its score, or the interval that an organizer's own scorer gives later."""
        if self.score:
            return self.score.awaits_interval
        is_owed = (
            self.run.is_done and self.edition is not None and self.run.entry.corpus.task_class.takes_scorer
        )
        return is_owed or not self.run.is_finished

    @property
    def why_failed(self) -> str:
        return why_failed(self.run)

    @property
    def state(self) -> str:
        return state_of(self.run, self.is_live)


@dataclass(frozen=True)
class EntryHistory:
    entry: Entry
    items: list[TeamRun]  # The latest run comes first.
    allowances: list[quotas.Allowance]  # Of the rounds that are open.

    @property
    def official(self) -> list[TeamRun]:
        """The live runs of the official rounds, by round and id."""
        rounds = self.entry.corpus.bakeoff.official_rounds
        return [sent for round in rounds for sent in self.in_round(round)]

    def in_round(self, round: Round) -> list[TeamRun]:
        """Its live runs, by id."""
        live = [sent for sent in self.items if sent.is_live and sent.run.round == round.slug]
        return sorted(live, key=lambda sent: sent.run.label)

    def primary(self, round: Round) -> TeamRun | None:
        return next((sent for sent in self.in_round(round) if sent.is_primary), None)


def state_of(run: Run, is_live: bool) -> str:
    if run.is_void:
        return gettext_noop("Void")
    if is_live or run.has_failed:
        return gettext_noop("Disqualified") if run.is_disqualified else run.get_state_display()
    return gettext_noop("Withdrawn") if run.withdrawn_at else gettext_noop("Superseded")


def why_failed(run: Run) -> str:
    """All that its team may know of what an organizer's own scorer did with it. It is empty for any other run."""
    if run.failure == Failure.REFUSED:
        return gettext("The organizers' own check refused the run, so it used no attempt.")
    if run.failure == Failure.EXCUSED:
        return gettext("The organizers' scorer failed on the run. They have given its attempt back.")
    if run.failure == Failure.CRASHED:
        return gettext(
            "The run was not scored, because the organizers' scorer failed on it. "
            "It used an attempt, which they can give back."
        )
    return ""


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
    prefetch_related_objects(
        entries, "corpus__bakeoff__special_quotas", "corpus__bakeoff__round_rows", "corpus__editions"
    )

    entry_by_id = {entry.pk: entry for entry in entries}
    runs_by_entry = defaultdict(list)
    for run in runs.order_by("-pk"):
        run.entry = entry_by_id[run.entry_id]
        runs_by_entry[run.entry_id].append(run)
    editions = {corpus: _visible_editions(viewer, corpus) for corpus in {entry.corpus for entry in entries}}
    # After the runs, so that a run which is shown as scored always has its score.
    scores = _scores_under(editions.values(), entries)
    held = waiting_files.held_attempts(entries, viewer.now)
    return [
        _history(viewer, entry, runs_by_entry[entry.pk], live_ids, editions[entry.corpus], scores, held)
        for entry in entries
    ]


def _visible_editions(viewer: Viewer, corpus: Corpus) -> _Editions:
    editions = _Editions({}, {})
    for round in corpus.rounds:
        shown = editions.shown[round.slug] = viewer.team_edition(corpus, round)
        whole = corpus.edition(round.data) if shown else None
        editions.live[round.slug] = round.live_edition(whole) if whole else None
    return editions


def _scores_under(visible: Iterable[_Editions], entries: list[Entry]) -> ScoresByRunAndEdition:
    editions = {
        edition for shown, live in visible for edition in [*shown.values(), *live.values()] if edition
    }
    scores = Score.objects.filter(run__entry__in=entries, edition__in=editions)
    return {(score.run_id, score.edition_id): score for score in scores.defer(*Score.ARRAYS)}


def _history(
    viewer: Viewer,
    entry: Entry,
    runs: list[Run],
    live_ids: set[int],
    visible: _Editions,
    scores: ScoresByRunAndEdition,
    held: waiting_files.Held,
) -> EntryHistory:
    rounds = entry.corpus.rounds
    editions, live_editions = visible

    def score_of(run: Run, by_round: dict[str, Edition | None]) -> Score | None:
        edition = by_round.get(run.round)
        return scores.get((run.pk, edition.pk)) if edition else None

    # Only scores that the viewer sees pick the best run, or its mark would tell of those that are held back.
    choosing_scores = {run.pk: score_of(run, live_editions) or score_of(run, editions) for run in runs}
    values = {number: score.value for number, score in choosing_scores.items() if score}
    primaries = [
        primary_of(round, (run for run in runs if run.pk in live_ids and run.round == round.slug), values)
        for round in rounds
        if round.is_official or round.lets_choose
    ]
    replaced = replaced_runs(runs)
    team_runs = [
        TeamRun(
            run,
            is_live=run.pk in live_ids,
            is_primary=run in primaries,
            can_change=run.pk in live_ids and not run.is_disqualified and can_change(run, viewer.now),
            edition=editions.get(run.round),
            score=score_of(run, editions),
            replaced=replaced.get(run.pk),
            live_score=score_of(run, live_editions),
        )
        for run in filter(viewer.may_see_run, runs)
    ]
    open_rounds = [round for round in rounds if schedule.is_open(entry.team, round, viewer.now)]
    allowances = [quotas.allowance(entry, round, viewer.now, runs, held) for round in open_rounds]
    return EntryHistory(entry, team_runs, allowances)
