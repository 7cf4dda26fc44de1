import pytest

from submissions.domain.caching import lru
from submissions.domain.caching.lru import LruCache

pytestmark = pytest.mark.no_database


@pytest.mark.parametrize(
    ("asked", "made"),
    [
        ([1, 2, 3, 4, 1, 2, 3, 4], [1, 2, 3, 4]),
        ([4, 5, 4, 6, 1, 4, 5], [4, 5, 6, 1, 5]),
        ([99, 99, 1, 99], [99, 1, 99]),
    ],
    ids=["small things stay", "the least recently used goes first", "a huge thing stays until the next"],
)
def test_what_has_to_be_made_again(asked, made):
    memory = LruCache(10)
    missed = []
    for size in asked:
        if memory.get(size) is None:
            missed.append(size)
            memory.put(size, "thing", size)
    assert missed == made


def test_room_is_made_from_the_oldest_and_a_replaced_value_counts_once():
    memory = LruCache(10)
    for key in "abb":
        memory.put(key, key.upper(), 4)
    memory.make_room(2)
    assert memory.get("a") == "A"
    memory.make_room(5)
    assert list(map(memory.get, "ab")) == ["A", None]


def test_all_caches_together_stay_within_the_total_and_the_fullest_gives_way(monkeypatch):
    monkeypatch.setattr(lru, "_all_caches", set())
    monkeypatch.setattr(lru, "_most_total_bytes", 10)
    tables, pages = LruCache(100), LruCache(100)
    for name in "abc":
        tables.put(name, name, 3)
    pages.put("d", "d", 3)
    assert [*map(tables.get, "abc"), pages.get("d")] == [None, "b", "c", "d"]
    pages.put("e", "e", 50)
    assert [*map(tables.get, "bc"), *map(pages.get, "de")] == [None, None, None, "e"]
