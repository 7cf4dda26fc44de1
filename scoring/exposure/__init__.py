"""Whether a file holds a truth's answers, in whatever encoding, order or layout.

A file holds an answer when it pairs a unit's text or id with its whole answer, or shows the answer outright.
A task says what its truth hides in `Task.hides`.
"""

from scoring.exposure.search import Search, Secret

__all__ = ["Search", "Secret"]
