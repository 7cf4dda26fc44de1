"""The sets of rounds that organizers start from. This is the only place that names a round."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from submissions.models import Bakeoff, Corpus, Counts, Round, Split
from submissions.models.bakeoffs.round import AT_ONCE, NEVER

Keys = dict[str, Any]  # A round's fields, by their names.

LIVE_SHARE = 0.3

PLAIN: Keys = {
    "corpora": [],
    "data": Split.TEST.value,
    "is_official": False,
    "closes": NEVER,
    "scores": AT_ONCE,
    "table": AT_ONCE,
    "counts": Counts.BEST.value,
    "daily": None,
    "total": None,
    "live_share": None,
}
FIELDS = ["slug", "title", "opens", *PLAIN]

_PRACTICE = PLAIN | {
    "slug": "practice",
    "title": "Practice",
    "data": Split.DEVELOPMENT.value,
    "opens": "training_release",
    "daily": 20,
}
_EVALUATION: Keys = PLAIN | {
    "slug": "evaluation",
    "title": "Evaluation",
    "is_official": True,
    "opens": "test_release",
    "closes": "deadline",
    "scores": "scores_release",
    "table": "results_public",
    "counts": Counts.PRIMARY.value,
    "total": 3,
}
_POST = PLAIN | {"slug": "post", "title": "Post", "opens": "results_public", "daily": 2, "total": 20}
_BENCHMARK = PLAIN | {
    "slug": "benchmark",
    "title": "Benchmark",
    "is_official": True,
    "opens": "test_release",
    "daily": 2,
    "total": 20,
}
_WITH_LIVE_TABLE = {"live_share": LIVE_SHARE, "counts": Counts.BEST.value, "daily": 5, "total": None}


@dataclass(frozen=True)
class Shape:
    title: str
    summary: str
    rounds: list[Keys]

    @property
    def has_deadline(self) -> bool:
        return any(keys["closes"] != NEVER for keys in self.rounds)

    @property
    def withholds_development(self) -> bool:
        return any(needs_withheld_truth(Round(**keys)) for keys in self.rounds)


DEFAULT = "blind"
SHAPES = {
    DEFAULT: Shape(
        "Blind evaluation, as in 2006",
        "Teams send a few runs, and see no test score until after the deadline.",
        [_PRACTICE, _EVALUATION, _POST],
    ),
    "live": Shape(
        "A live table with a hidden final",
        "Each run is scored at once on a secret 30% of the test set. The other 70% decide.",
        [_PRACTICE, _EVALUATION | _WITH_LIVE_TABLE, _POST | {"live_share": LIVE_SHARE}],
    ),
    "development": Shape(
        "Development, then test",
        "A public table on withheld development data, and then a blind test.",
        [
            _PRACTICE | {"slug": "development", "title": "Development", "closes": "test_release"},
            _EVALUATION | {"slug": "test", "title": "Test"},
            _POST,
        ],
    ),
    "benchmark": Shape(
        "An open-ended benchmark",
        "There is no deadline. Each run is scored at once, and joins a public table.",
        [_PRACTICE, _BENCHMARK],
    ),
}
# Before rounds were rows, a team's extension and an entry's choice of a run were for this one.
FIRST_OFFICIAL: str = _EVALUATION["slug"]


def rounds_of(bakeoff: Bakeoff, shape: str = DEFAULT) -> list[Round]:
    """They are not saved."""
    return [Round(bakeoff=bakeoff, **keys) for keys in SHAPES[shape].rounds]


def needs_withheld_truth(round: Round) -> bool:
    """A round on the development data is a contest if it is official or has a deadline. Otherwise it is for trials."""
    return round.data == Split.DEVELOPMENT and (round.is_official or round.closes != NEVER)


def withholds_development(rounds: Iterable[Round], corpus: Corpus) -> bool:
    """Whether these rounds need teams not to have the corpus's development truth."""
    return any(needs_withheld_truth(round) and round.covers(corpus) for round in rounds)


def keys_of(round: Round) -> Keys:
    return {field: getattr(round, field) for field in FIELDS}
