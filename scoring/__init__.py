"""Score the runs of a shared task, with intervals and rank ranges."""

from scoring.formats.text import File
from scoring.refusal import Refusal
from scoring.scorer import Checker, Result, Scorer, rank_ranges
from scoring.tasks import make_task

__all__ = ["Checker", "File", "Refusal", "Result", "Scorer", "make_task", "rank_ranges"]
