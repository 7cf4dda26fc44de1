"""A competition, whichever version of the format describes it."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from scoring import Refusal
from scoring.refusal import quote
from submissions.models import Counts


@dataclass(frozen=True)
class Task:
    """Its parts are named by their paths, and are empty where it has none."""

    name: str
    description: str
    scoring_program: str
    reference_data: str
    input_data: str
    solutions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Phase:
    name: str
    description: str
    tasks: list[Task]
    start: datetime | None
    end: datetime | None
    daily: int | None
    total: int | None
    seconds: int  # 0 if it is not given.
    counts: Counts
    hides_scores: bool
    hides_table: bool
    public_data: str
    starting_kit: str
    never_ends: bool = False  # Otherwise one without an end lasts until the next begins.


@dataclass(frozen=True)
class Column:
    key: str
    title: str
    lower_is_better: bool
    is_primary: bool
    is_hidden: bool
    is_computed: bool


@dataclass(frozen=True)
class Bundle:
    title: str
    description: str
    terms: str  # A path.
    pages: list[tuple[str, str]]  # A title and a path.
    phases: list[Phase]
    columns: list[Column]
    approves_by_hand: bool
    docker_image: str
    unused_keys: list[str]
    is_anonymous: bool = False
    shares_programs: bool = False
    questions: list[dict[str, Any]] = field(default_factory=list)  # As a manifest has them.


def runs_code(subject: str, name: str, sign: str) -> Refusal:
    return Refusal(
        f"This bundle runs participants' code: the {subject} {quote(name, 80)} {sign}. "
        "Bakeoff scores the results that teams upload, and never runs their code."
    )
