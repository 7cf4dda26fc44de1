"""Random sequences of steps, played on the site and on a plain model of the rules.

A failure prints its steps, which `test_known_games.py` can replay. With `-rP`, pytest shows how many games
reached each rare situation. BAKEOFF_GAMES=50 makes the slow test play that many.
"""

import os
from collections import Counter
from contextlib import ExitStack
from random import Random

import pytest
from hypothesis import Phase, note, seed, settings, strategies
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from tests.site.sequences import choosing
from tests.site.sequences.model import shapes, steps
from tests.site.sequences.situations import situations


class RandomGame(RuleBasedStateMachine):
    """It has one rule, because Hypothesis cannot weight rules. `Game.play` checks everything after each step."""

    def __init__(self, new_game, series, reached):
        super().__init__()
        self.series = series
        self.reached = reached
        self.cleanup = ExitStack()
        self.game = self.cleanup.enter_context(new_game())
        self.met = set()

    @initialize(number=strategies.integers(0, 10**6))
    def start(self, number):
        """Hypothesis likes to repeat its draws, which wastes a short test. So it draws only the game's seed."""
        self.random = Random(f"{self.series} {number}")

    @rule()
    def take_a_step(self):
        record = self.game.record
        step = choosing.next_step(record, self.game.undoing, self.met, self.random)
        note(f"{step},")
        self.met |= situations(record, step, *steps.take(record, step))
        self.game.play(step)

    def teardown(self):
        self.cleanup.close()
        self.reached.update(self.met)


def play_games(new_game, games, length, series):
    """Each series has its own games. Returns the situations that they reached."""
    reached = Counter()
    # Shrinking would replay hundreds of games, at several seconds each.
    options = settings(max_examples=games, stateful_step_count=length, phases=[Phase.generate])
    run_state_machine_as_test(seed(series)(lambda: RandomGame(new_game, series, reached)), settings=options)
    for situation, count in sorted(reached.items()):
        print(f"{count:4} {situation}")
    return reached


@pytest.mark.takes(seconds=6)
def test_the_site_follows_the_model_through_one_game(new_game):
    reached = play_games(new_game, games=1, length=50, series=36)
    assert len(reached) >= 15


@pytest.mark.slow
@pytest.mark.takes(seconds=30)
def test_the_site_follows_the_model_through_more_games(new_game):
    games = int(os.environ.get("BAKEOFF_GAMES", 5))
    reached = play_games(new_game, games, length=60, series=2)
    assert len(reached) >= 35


@pytest.mark.slow
@pytest.mark.takes(seconds=12)
@pytest.mark.parametrize("shape", shapes.OTHERS.values(), ids=shapes.OTHERS)
def test_the_site_follows_the_model_in_every_shape(new_game):
    games = int(os.environ.get("BAKEOFF_GAMES", 2))
    reached = play_games(new_game, games, length=60, series=3)
    assert len(reached) >= 15
