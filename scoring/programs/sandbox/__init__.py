"""Runs code that is not trusted, under bubblewrap."""

from scoring.programs.sandbox.bubblewrap import Unavailable
from scoring.programs.sandbox.limits import Limits, Outcome
from scoring.programs.sandbox.probe import problem
from scoring.programs.sandbox.running import run

__all__ = ["Limits", "Outcome", "Unavailable", "problem", "run"]
