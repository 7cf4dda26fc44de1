"""What has happened so far, and what follows from it: which runs stand, and how many attempts are left."""

import pickle
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from string import ascii_lowercase
from typing import NamedTuple

from tests.bakeoffs import DAYS, SENTENCES, START
from tests.site.sequences.model.shapes import BLIND, Shape

MINUTE = timedelta(minutes=1)
HOUR = timedelta(hours=1)
DAY = timedelta(days=1)

TEST_RELEASE = START + DAYS["test_release"] * DAY
DEADLINE = START + DAYS["deadline"] * DAY
SCORES_RELEASE = START + DAYS["scores_release"] * DAY
RESULTS_PUBLIC = START + DAYS["results_public"] * DAY
NEVER = START + 10_000 * DAY

DIGITS = 4
TEAMS = ["ann", "bo"]
TRACKS = ["closed", "open"]
ROUNDS = ["practice", "evaluation", "post"]
QUOTAS = {"practice": {"daily": 2}, "evaluation": {"total": 3}, "post": {"daily": 2, "total": 3}}
RESOURCES = "A lexicon."


class Refused(Exception):
    """The rules do not allow a step."""


def require(condition, cause):
    if not condition:
        raise Refused(cause)


def other(track):
    return "open" if track == "closed" else "closed"


class File(NamedTuple):
    """A run or a truth: one sentence many times over. In its first `split` lines, one word is split in two."""

    text: str
    split: int


FIRST_TRUTH = File("spring", 0)
DEVELOPMENT_TRUTH = File("rain", 0)


@dataclass
class Team:
    is_declined: bool = False
    approved_again_at: datetime | None = None
    has_used_corpus: bool = False
    exclusion: str | None = None  # The organizers' note, while they leave it out of the official ranking.
    extended_to: datetime | None = None


@dataclass
class Entry:
    is_entered: bool = True
    chosen_id: str | None = None
    grants: int = 0  # Extra evaluation attempts, whether used or not.


@dataclass(eq=False)
class Run:
    number: int  # Its place in `Record.runs`.
    team: str
    track: str
    round: str
    id: str
    file: File
    received_at: datetime
    resources: str
    uses_grant: bool
    is_by_organizers: bool = False
    is_withdrawn: bool = False
    is_disqualified: bool = False
    is_void: bool = False
    is_set_aside: bool = False  # It does not fit the corrected text.
    home_id: str | None = None  # Its id in the other track, while the organizers have moved it from there.
    notes: list[str] = field(default_factory=list)

    @property
    def counts(self):
        """Whether it uses an attempt, and replaces earlier runs with its id."""
        return self.is_disqualified or not (self.is_void or self.is_set_aside)

    @property
    def arrival(self):
        return self.received_at, self.number


@dataclass
class WaitingFile:
    team: str
    file: File
    arrived_at: datetime
    held_track: str
    is_settled: bool = False


@dataclass
class Record:
    shape: Shape = BLIND
    live_lines: frozenset = frozenset()  # Numbered from 0.
    now: datetime = TEST_RELEASE
    deadline: datetime = DEADLINE
    truth: File = FIRST_TRUTH
    earlier_truth: File | None = None
    teams: dict = field(default_factory=lambda: {team: Team() for team in TEAMS})
    entries: dict = field(
        default_factory=lambda: {(team, track): Entry() for team in TEAMS for track in TRACKS}
    )
    runs: list[Run] = field(default_factory=list)
    waiting_files: list[WaitingFile] = field(default_factory=list)

    def copy(self):
        return pickle.loads(pickle.dumps(self))  # Several times as quick as `deepcopy`.

    @property
    def reason(self):
        """What the organizers give as their reason. Each step has its own minute, and so its own reason."""
        return f"reason {(self.now - TEST_RELEASE) // MINUTE}"

    def truth_of(self, round):
        return DEVELOPMENT_TRUTH if round == "practice" else self.truth

    def fits(self, file, round):
        return file.text == self.truth_of(round).text

    def score(self, run, *, live=False):
        """F, from the words. A line has four, or five if one is split, and three are right either way."""
        if not self.fits(run.file, run.round):
            return None
        lines = set(range(SENTENCES))
        if self.shape.has_live_share and run.round != "practice":
            lines = self.live_lines if live else lines - self.live_lines
        in_run = sum(line < run.file.split for line in lines)
        in_truth = sum(line < self.truth_of(run.round).split for line in lines)
        right = 4 * len(lines) + min(in_run, in_truth) - abs(in_run - in_truth)
        return round(2 * right / (8 * len(lines) + in_run + in_truth), DIGITS)

    # Dates

    @property
    def closes(self):
        return self.deadline if self.shape.has_deadline else NEVER

    @property
    def last_extension(self):
        """When the official round first gives something away."""
        if not self.shape.has_deadline:
            return NEVER
        return SCORES_RELEASE if self.shape.holds_scores else RESULTS_PUBLIC

    def first_table(self, round):
        """When a table of the round is first public."""
        is_early = self.shape.has_live_share or not self.shape.has_deadline
        return TEST_RELEASE if round == "evaluation" and is_early else RESULTS_PUBLIC

    def deadline_of(self, team):
        return max(self.closes, self.teams[team].extended_to or self.closes)

    def is_open(self, team, round, at):
        if round == "evaluation":
            return at <= self.deadline_of(team)
        if round == "practice":
            return not self.shape.practice_closes
        return round in self.shape.slugs and at >= RESULTS_PUBLIC

    def still_waits(self, waiting):
        last_moment = min(self.deadline_of(waiting.team) + HOUR, self.last_extension)
        return not waiting.is_settled and self.now <= last_moment

    # Runs

    def runs_in(self, team, track, round):
        return [run for run in self.runs if (run.team, run.track, run.round) == (team, track, round)]

    def moved_from(self, team, track, round):
        return [run for run in self.runs_in(team, other(track), round) if run.home_id]

    def with_same_id(self, run):
        return [each for each in self.runs_in(run.team, run.track, run.round) if each.id == run.id]

    def stands(self, run):
        """Whether the run belongs in its table."""
        if run.is_disqualified:
            return True
        is_replaced = any(each.counts and each.arrival > run.arrival for each in self.with_same_id(run))
        return run.counts and not run.is_withdrawn and not is_replaced

    def standing(self, team, track, round):
        return [run for run in self.runs_in(team, track, round) if self.stands(run)]

    def replaced_by(self, run):
        """The run that would stand, had this one and all later ones not come."""
        earlier = [each for each in self.with_same_id(run) if each.counts and each.arrival < run.arrival]
        last = max(earlier, key=lambda each: each.arrival, default=None)
        if run.counts and last and not (last.is_withdrawn or last.is_disqualified):
            return last
        return None

    def primary(self, team, track):
        """The chosen run, or else the team's best or latest, or else the latest that the organizers moved in."""
        eligible = [run for run in self.standing(team, track, "evaluation") if not run.is_disqualified]
        chosen = [run for run in eligible if run.id == self.entries[team, track].chosen_id]
        if self.shape.counts_best and not chosen:
            return self.best(eligible)
        at_home = [run for run in eligible if not run.home_id]
        return max(chosen or at_home or eligible, key=lambda run: run.arrival, default=None)

    def best(self, runs):
        """On the live share, if there is one."""
        return min(runs, key=lambda run: (-self.score(run, live=True), run.id), default=None)

    def free_id(self, team, track, round, wanted=None):
        taken = [run.id for run in self.runs_in(team, track, round)]
        taken += [run.home_id for run in self.moved_from(team, track, round)]
        return next(id for id in [wanted, *ascii_lowercase] if id and id not in taken)

    # Attempts

    def grants_used(self, team, track):
        return sum(run.counts and run.uses_grant for run in self.runs_in(team, track, "evaluation"))

    def attempts(self, team, track, round, *, ignore_held=False):
        """What is left of the quota, and of the grants. Waiting files hold the former first."""
        quota = QUOTAS[round]
        used = [run for run in self.runs_in(team, track, round) if run.counts and not run.uses_grant]
        used_today = [run for run in used if self.now - run.received_at < DAY]
        uses = {"total": len(used), "daily": len(used_today)}
        regular = max(0, min(limit - uses[span] for span, limit in quota.items()))
        if round != "evaluation":
            return regular, 0

        granted = max(0, self.entries[team, track].grants - self.grants_used(team, track))
        for waiting in [] if ignore_held else filter(self.still_waits, self.waiting_files):
            if (waiting.team, waiting.held_track) != (team, track):
                continue
            if regular:
                regular -= 1
            elif granted:
                granted -= 1
        return regular, granted

    def add_grants(self, team, track, number):
        """A restored run may use a grant that was taken back. New grants do not go to pay for it."""
        entry = self.entries[team, track]
        entry.grants = max(entry.grants, self.grants_used(team, track)) + number
