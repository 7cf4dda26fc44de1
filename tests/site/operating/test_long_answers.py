"""The pieces in which an answer that was made whole goes out."""

import random
from contextlib import ExitStack, closing

import pytest

from bakeoff_site.front.answers import MOST_BYTES_AT_ONCE, PIECE_BYTES, Parked

pytestmark = pytest.mark.no_database

LONG = random.Random(1).randbytes(4 * MOST_BYTES_AT_ONCE)


@pytest.mark.parametrize("beyond", [1, PIECE_BYTES, PIECE_BYTES + 1, MOST_BYTES_AT_ONCE, 700_001])
def test_it_arrives_whole_and_ends_in_small_pieces(beyond):
    content = LONG[: MOST_BYTES_AT_ONCE + beyond]
    with closing(Parked(content)) as answer:
        pieces = list(iter(answer.next_piece, b""))
    assert b"".join(pieces) == content
    assert max(map(len, pieces[-8:])) == PIECE_BYTES


def test_the_more_readers_wait_the_smaller_are_the_next_one_s_pieces():
    for _ in range(2):  # The second round has the places of the first.
        with ExitStack() as stack:
            answers = [stack.enter_context(closing(Parked(LONG))) for _ in range(34)]
            sizes = [len(answer.next_piece()) for answer in answers]
        assert sizes == [MOST_BYTES_AT_ONCE] * 4 + [PIECE_BYTES] * 28 + [8192] * 2
