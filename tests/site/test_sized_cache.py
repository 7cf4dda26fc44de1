from dataclasses import dataclass

from submissions.domain.sized_cache import SizedCache


@dataclass
class Thing:
    size: int

    def footprint(self):
        return self.size


def made_for(*sizes):
    """Which of the things had to be made, when each is asked for in turn."""
    cache, made = SizedCache(most_bytes=10), []
    for size in sizes:
        assert cache.get(size, lambda size=size: made.append(size) or Thing(size)) == Thing(size)
    return made


def test_many_small_things_stay():
    assert made_for(1, 2, 3, 4, 1, 2, 3, 4) == [1, 2, 3, 4]


def test_the_least_recently_used_goes_first():
    assert made_for(4, 5, 4, 6, 1, 4, 5) == [4, 5, 6, 1, 5]


def test_a_thing_past_the_bound_stays_only_until_another_is_made():
    assert made_for(99, 99, 1, 99) == [99, 1, 99]


def test_room_is_made_from_the_oldest():
    cache = SizedCache(most_bytes=10)
    old, new = (cache.get(key, lambda: Thing(4)) for key in "ab")
    cache.make_room(5)
    assert cache.get("b", lambda: Thing(4)) is new
    assert cache.get("a", lambda: Thing(4)) is not old
