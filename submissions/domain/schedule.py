"""A bakeoff's dates, and the rounds that they open."""

from dataclasses import dataclass
from datetime import UTC, datetime

from submissions.models import Bakeoff, Corpus, Round

MILESTONES = {
    "registration_opens": "Registration opens",
    "training_release": "Training data is released",
    "test_release": "Test input is released",
    "deadline": "Deadline for evaluation runs",
    "scores_release": "Teams see their scores",
    "results_public": "Results are public",
    "truth_release": "Teams get the test truth",
}


@dataclass(frozen=True)
class Milestone:
    label: str
    at: datetime
    is_past: bool


def milestones(bakeoff: Bakeoff, now: datetime) -> list[Milestone]:
    dates = ((label, getattr(bakeoff, field)) for field, label in MILESTONES.items())
    return sorted((Milestone(label, at, at <= now) for label, at in dates if at), key=lambda m: m.at)


def next_milestone(bakeoff: Bakeoff, now: datetime) -> Milestone | None:
    return next((milestone for milestone in milestones(bakeoff, now) if not milestone.is_past), None)


def stage(bakeoff: Bakeoff, now: datetime) -> str:
    if now < bakeoff.registration_opens:
        return "Announced"
    if now <= bakeoff.deadline:
        return "Running"
    return "Awaiting results" if now < bakeoff.results_public else "Finished"


def window(bakeoff: Bakeoff, round: Round) -> tuple[datetime, datetime | None]:
    """The first and the last moment at which a round takes runs."""
    return {
        Round.PRACTICE: (bakeoff.training_release, None),
        Round.EVALUATION: (bakeoff.test_release, bakeoff.deadline),
        Round.POST: (bakeoff.results_public, None),
    }[round]


def why_closed(corpus: Corpus, round: Round, at: datetime) -> str | None:
    opens, closes = window(corpus.bakeoff, round)
    if corpus.edition(round.data_split) is None:
        return f"This corpus has no {round.data_split} data, so it has no {round} round."
    if at < opens:
        return f"The {round} round opens on {spell(opens)}."
    if closes and at > closes:
        return f"The {round} round closed on {spell(closes)}."
    return None


def spell(moment: datetime, *, seconds: bool = False) -> str:
    moment = moment.astimezone(UTC)
    return f"{moment.day} {moment:%b %Y, %H:%M}{f'{moment::%S}' if seconds else ''} UTC"
