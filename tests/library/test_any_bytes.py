"""No bytes make a reader do anything but return or refuse."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import Checker, Refusal, make_task
from tests.library.helpers import file, scorer

XML = '<TEXT><SENTENCE><w><NAMEX TYPE="PERSON">好</NAMEX>人</w><w>来</w></SENTENCE></TEXT>'
SAMPLES = {
    "ws": ["好人 来\n了\n", XML],
    "ner": ["好\tB-PER\n人\tE-PER\n来\tO\n", "-DOCSTART- O\n\n好,B\n人,I\n来,O\n", XML],
}
PIECES = [
    *' \t\r\n\n\n,;"#=<>&-/_O0好\x1a\x85\ufeff\u2028\u3000',
    "B-",
    "S-X",
    "-DOCSTART-",
    "<w>",
    "</w>",
    "# a = b",
]


@st.composite
def damaged(draw, task):
    text = draw(st.sampled_from(SAMPLES[task]))
    for _ in range(draw(st.integers(0, 4))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(st.sampled_from(["", *PIECES])) + text[at + draw(st.integers(0, 3)) :]
    return text.encode()


def any_file(task):
    scraps = st.lists(st.sampled_from(PIECES), max_size=12).map(lambda pieces: "".join(pieces).encode())
    return st.one_of(damaged(task), damaged(task), scraps, st.binary(max_size=20))


@pytest.mark.parametrize("task", SAMPLES)
@settings(max_examples=300)
@given(st.data())
def test_any_file_in_any_role_is_read_or_refused(task, data):
    content, good = data.draw(any_file(task)), SAMPLES[task][0]
    with suppress(Refusal):
        scorer(task, good, encoding="gb18030").score([file(content)])
    with suppress(Refusal):
        scorer(task, good, training=content).checker.baseline(file(content))
    with suppress(Refusal):
        Checker(make_task(task), file(content)).check(file(good))
    try:
        prepared = scorer(task, content)
    except Refusal:
        return
    [itself] = prepared.score([file(content)])
    assert len(itself.tally) == prepared.units
