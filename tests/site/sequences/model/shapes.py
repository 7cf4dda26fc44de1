"""The shapes that a bakeoff's rounds can have.

The model calls its rounds by their parts in the blind shape: "evaluation" is whichever round is official.
"""

from typing import NamedTuple


class Shape(NamedTuple):
    name: str
    slugs: dict  # The site's name for each of the model's rounds. A shape may lack one.
    has_deadline: bool = True
    holds_scores: bool = True
    counts_best: bool = False
    practice_closes: bool = False  # It then does so when the test input is released.
    has_live_share: bool = False
    more: str = ""  # TOML that adjusts the named shape.

    @property
    def lets_choose(self):
        return not self.counts_best or self.has_live_share


USUAL = {"practice": "practice", "evaluation": "evaluation", "post": "post"}
# Each side of a share needs twenty of the sixty sentences.
HALVES = '[[round]]\nslug = "evaluation"\nlive_share = 0.5\n[[round]]\nslug = "post"\nlive_share = 0.5\n'
AT_ONCE = '[[round]]\nslug = "evaluation"\nscores = "at_once"\ncounts = "best"\n'

BLIND = Shape("blind", USUAL)
OTHERS = {
    "live": Shape("live", USUAL, counts_best=True, has_live_share=True, more=HALVES),
    "development": Shape(
        "development", {"practice": "development", "evaluation": "test", "post": "post"}, practice_closes=True
    ),
    "benchmark": Shape(
        "benchmark",
        {"practice": "practice", "evaluation": "benchmark"},
        has_deadline=False,
        holds_scores=False,
        counts_best=True,
    ),
    "scores at once": Shape("blind", USUAL, holds_scores=False, counts_best=True, more=AT_ONCE),
}
