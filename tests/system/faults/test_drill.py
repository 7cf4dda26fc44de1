"""No run is lost or stuck, whichever part of the site is killed."""

import pytest

from tests.system.faults.crowd import TINY_TRUTHS
from tests.system.faults.drill import Drill

pytestmark = [pytest.mark.slow, pytest.mark.takes(seconds=40)]


@pytest.mark.parametrize("production", [False, True], ids=["embedded", "production"])
def test_a_short_drill(tmp_path, production):
    figures = Drill(tmp_path, production=production, truths=TINY_TRUTHS, teams=15, seconds=8).run()
    assert (figures["uploads"], figures["receipts"]) == (150, 135)
    assert figures["uploads repeated"] > 0
    assert figures["the scheduler killed"] == 1
