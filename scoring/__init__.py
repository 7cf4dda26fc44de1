"""Score the runs of a shared task, with intervals and rank ranges."""

from importlib import import_module
from typing import TYPE_CHECKING

from scoring.formats.text import File
from scoring.refusal import Refusal, ScorerFailed

__all__ = [
    "Checker",
    "File",
    "Refusal",
    "Result",
    "Scorer",
    "ScorerFailed",
    "Share",
    "make_task",
    "rank_ranges",
]

if TYPE_CHECKING:
    from scoring.checker import Checker
    from scoring.scorer import Result, Scorer, rank_ranges
    from scoring.stats.shares import Share
    from scoring.tasks import make_task
else:

    def __getattr__(name):
        """What needs NumPy is imported on first use, so that the command can configure NumPy before that."""
        if name not in __all__:
            raise AttributeError(f"module 'scoring' has no attribute {name!r}")
        module = import_module("scoring.tasks" if name == "make_task" else "scoring.scorer")
        return getattr(module, name)
