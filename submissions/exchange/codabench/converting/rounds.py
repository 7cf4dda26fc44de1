"""Phases as rounds, changed as little as it takes for no round to give another's scores away."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import permutations
from typing import Any

from scoring.refusal import quote
from submissions.domain.rules import shapes
from submissions.domain.rules.schedule import format_time
from submissions.exchange.codabench.converting import pairing, words
from submissions.exchange.codabench.reading.bundle import Phase
from submissions.exchange.manifest_types import UNLIMITED
from submissions.models import Split
from submissions.models.bakeoffs.round import AT_ONCE, LONGEST_SLUG, NEVER

NOTICE = timedelta(days=7)  # Before a first phase that has no date.
USUAL_LENGTH = timedelta(days=28)
LARGEST_LIMIT = 1_000_000


@dataclass
class Planned:
    phase: Phase
    split: Split
    corpora: list[str]
    opens: datetime
    closes: datetime | None
    scores: datetime | None  # None for at once.
    is_official: bool = False

    def shares_truth_with(self, other: "Planned") -> bool:
        return self.split == other.split and not set(self.corpora).isdisjoint(other.corpora)


def dated(phases: Sequence[Phase], now: datetime, notes: list[str]) -> list[Phase]:
    """Each with a start, in that order. Only one that shows its scores may have no end."""
    started: list[Phase] = []
    for phase in phases:
        if phase.start is None:
            start = _guessed_start(phase, started, now)
            phase = replace(phase, start=start)
            notes.append(f"The phase {_name(phase)} has no start. It opens on {format_time(start)}.")
        started.append(phase)
    started.sort(key=_start)

    ended = []
    for phase in started:
        end = phase.end
        if end and end <= _start(phase):
            notes.append(f"The phase {_name(phase)} would end before it starts, so its end was left out.")
            end = None
        if end is None and not phase.never_ends:
            end = next((_start(later) for later in started if _start(later) > _start(phase)), None)
        if end is None and phase.hides_scores:
            end = max(_start(phase), _midnight(now)) + USUAL_LENGTH
            notes.append(
                f"The phase {_name(phase)} hides its scores and has no end. It closes on {format_time(end)}."
            )
        ended.append(replace(phase, end=end))
    if past := [_name(phase) for phase in ended if _start(phase) < now]:
        notes.append(
            f"These phases start in the past: {', '.join(past)}. Their dates were kept, and take effect when you "
            "publish. Move them first to hold the competition anew."
        )
    return ended


def of_phase(phase: Phase, split: Split, corpora: list[str]) -> Planned:
    return Planned(phase, split, corpora, _start(phase), phase.end, phase.end if phase.hides_scores else None)


def settle(rounds: Sequence[Planned], phases: Sequence[Phase], notes: list[str]) -> None:
    on_test = [round for round in rounds if round.split == Split.TEST]
    deciding = [
        round
        for round in on_test
        if not (pairing.is_for_development(round.phase, phases) or pairing.is_afterwards(round.phase))
    ]
    for round in deciding or on_test[-1:]:
        round.is_official = True

    before = [replace(round) for round in rounds]
    while any(_mend(holding, other) for holding, other in permutations(rounds, 2)):
        pass
    for old, round in zip(before, rounds, strict=True):
        notes += _notes(old, round)


def sections(rounds: Sequence[Planned], all_corpora: set[str], now: datetime) -> dict[str, Any]:
    """The manifest's schedule and rounds. The last official round follows the schedule's dates."""
    main = [round for round in rounds if round.is_official][-1]
    first_start = min(round.opens for round in rounds)
    deadline = main.closes or main.opens
    schedule = {
        "registration_opens": min(_midnight(now), first_start),
        "training_release": first_start,
        "test_release": main.opens,
        "deadline": deadline,
        "scores_release": main.scores or deadline,
        "results_public": main.scores or deadline,
    }
    # A round that begins or ends with one of these goes on doing so when the organizers move it.
    followed = {schedule[name]: name for name in ("training_release", "deadline", "test_release")}
    listed: dict[str, dict[str, Any]] = {}
    for round in rounds:
        slug = words.free_slug(_short(round.phase.name), "round", listed, LONGEST_SLUG)
        is_with_main = round.scores == schedule["scores_release"]
        scores = "scores_release" if is_with_main else round.scores or AT_ONCE
        table = "results_public" if is_with_main else scores
        opens_after_main = main.scores is not None and round.opens == main.scores
        listed[slug] = {
            "slug": slug,
            "title": words.free_title(
                _short(round.phase.name), [keys["title"] for keys in listed.values()], 60
            ),
            "corpora": [] if set(round.corpora) == all_corpora else round.corpora,
            "data": round.split,
            "official": round.is_official,
            "opens": "results_public" if opens_after_main else followed.get(round.opens, round.opens),
            "closes": followed.get(round.closes, round.closes) if round.closes else NEVER,
            "scores": scores,
            "table": NEVER if round.phase.hides_table else table,
            "counts": round.phase.counts,
            "quota": {"daily": _limit(round.phase.daily), "total": _limit(round.phase.total)},
        }
    usual = [keys["slug"] for keys in shapes.SHAPES[shapes.DEFAULT].rounds]
    dropped = [{"slug": slug, "dropped": True} for slug in usual if slug not in listed]
    return {"schedule": schedule, "round": [*listed.values(), *dropped]}


def _mend(holding: Planned, other: Planned) -> bool:
    """Whether it moved a time. Times only move forward, and to those of other rounds, so the mending ends."""
    if holding.scores is None or not holding.shares_truth_with(other) or other.opens >= holding.scores:
        return False
    if other.closes is None:
        other.opens = holding.scores
        return True
    if other.scores is None or (other.closes > holding.opens and other.scores < holding.scores):
        other.scores = max(other.closes, holding.scores)
        return True
    return False


def _notes(old: Planned, round: Planned) -> Iterator[str]:
    name = _name(round.phase)
    cause = f"The phase {name} would give away the scores that another phase hides on the same reference data"
    if round.opens != old.opens:
        yield f"{cause}. It opens on {format_time(round.opens)} instead."
    if round.scores and round.scores != old.scores:
        yield (
            f"{cause}. Its scores are held back until {format_time(round.scores)}. To show scores earlier, "
            "give it development data or use a live share."
        )
    elif round.scores:
        yield (
            f"The phase {name} hides its results, and the bundle has no date for showing them. "
            f"They are released when it closes, on {format_time(round.scores)}."
        )
    if round.phase.hides_table:
        yield "The leaderboard is hidden, so no table is ever public. Give a round's table a time to publish it."
    if 0 in (round.phase.daily, round.phase.total):
        yield f"The phase {name} allows no submissions, and so its round takes no runs."


def _guessed_start(phase: Phase, earlier: Sequence[Phase], now: datetime) -> datetime:
    start = (earlier[-1].end or _start(earlier[-1]) + USUAL_LENGTH) if earlier else _midnight(now) + NOTICE
    return phase.end - USUAL_LENGTH if phase.end and phase.end <= start else start


def _start(phase: Phase) -> datetime:
    assert phase.start
    return phase.start


def _midnight(now: datetime) -> datetime:
    return now.replace(hour=0, minute=0, second=0, microsecond=0)


def _name(phase: Phase) -> str:
    return quote(phase.name, 60)


def _short(name: str) -> str:
    """Pages say "the … round"."""
    return name[: -len(" phase")] if name.lower().endswith(" phase") else name


def _limit(number: int | None) -> int | str:
    return UNLIMITED if number is None or number > LARGEST_LIMIT else number
