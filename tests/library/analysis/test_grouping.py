import numpy as np

from scoring.stats import tallies
from scoring.tasks.reviews.base import MOST_GROUPS, Items, grouping


def test_a_grouping_grows_with_its_items_and_not_with_its_groups():
    rows = np.arange(3000)
    true, given = Items(rows, rows % 30), Items(rows, np.where(rows % 60 >= 30, rows % 30, -1))
    names = list(map(str, range(MOST_GROUPS)))
    counts = grouping("Class", "F", "items", names, len(rows), true, rows % 60 >= 30, given).counts
    assert len(counts.counts) <= 3 * len(rows)
    assert tallies.totals(counts).reshape(-1, 3).tolist() == [[100, 50, 50]] * 30
