from types import SimpleNamespace

import pytest

from scoring.tasks.base import Metric
from scoring.tasks.ws import Segmentation
from submissions.domain.results.overview import difficulty_columns
from tests.library.helpers import file

WORD_TYPES = Metric("word_types", "Types", "How many distinct words the test has.", decimals=0)


class ByWordTypes(Segmentation):
    difficulty = (WORD_TYPES,)


class WithoutDifficulty(Segmentation):
    difficulty = ()


@pytest.mark.parametrize(
    ("task_class", "keys"),
    [(Segmentation, ["oov_rate"]), (ByWordTypes, ["word_types"]), (WithoutDifficulty, [])],
)
def test_a_tasks_choice_of_difficulty_decides_the_overviews_columns(task_class, keys):
    statistics = task_class().statistics(file("北京 大学\n").decode(), file("北京\n").decode())
    standings = SimpleNamespace(
        corpus=SimpleNamespace(task_class=task_class),
        edition=SimpleNamespace(whole=None, shown_statistics=statistics),
    )
    assert [column.key for column in difficulty_columns([standings])] == keys
