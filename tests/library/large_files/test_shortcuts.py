"""What makes large files cheap changes no result: each shortcut is held to a plain, slow version."""

import hashlib
from collections import Counter
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import Refusal, make_task, signature
from scoring.analysis import Analyst
from scoring.formats import columns, conllu, lines, segmented
from scoring.formats.markup import bakeoff_xml, xml
from scoring.formats.text import Text
from scoring.tasks.parts import matching
from scoring.tasks.texts import ngrams, tokens
from tests.library.helpers import score
from tests.library.samples import XML

LINES = ["a O", "a O", "好\tB-X", "bc I-X", "x B", "", "", "  O", " ", "-DOCSTART- O", "a b\tO\r", "lone"]
CONLLU = "# newdoc\n1\ta\t_\tX\t_\t_\t_\t_\t_\t_\n2\tb\t_\tY\t_\t_\t_\t_\t_\t_\n\n"


def outcome(reader, text):
    try:
        return repr(reader(text))
    except Refusal as refusal:
        return str(refusal)


@pytest.mark.parametrize("reader", [columns.read, columns.read_tokens, segmented.read])
@given(st.lists(st.sampled_from(LINES), max_size=20).map("\n".join))
def test_lines_read_the_same_in_chunks(reader, text):
    whole = outcome(reader, text)
    with patch.object(lines, "CHUNK_CHARACTERS", 5):
        assert outcome(reader, text) == whole


@pytest.mark.parametrize(
    ("reader", "module", "text"),
    [
        (conllu.read, lines, CONLLU * 3),
        (conllu.read, lines, CONLLU * 3 + "cut"),
        (bakeoff_xml.read, xml, XML),
    ],
    ids=range(3),
)
def test_other_formats_read_the_same_in_chunks(reader, module, text):
    whole = outcome(reader, text)
    with patch.object(module, "CHUNK_CHARACTERS", 5):
        assert outcome(reader, text) == whole


@pytest.mark.parametrize(("task", "options"), [("mt", {}), ("sum", {"stem": True})])
def test_lines_score_the_same_in_batches(task, options, monkeypatch):
    truth = "cats sat, here\n\ndogs barked. <n> loudly\nbirds sing\n"
    run = "cat sat,\nx\ndog barking.\nsings birds\n"
    whole = score(task, truth, run, **options).tally
    monkeypatch.setattr(tokens, "BATCH_CHARACTERS", 1)
    assert np.array_equal(score(task, truth, run, **options).tally, whole)


@pytest.mark.parametrize("key_bits", [12, 63])  # With few, the keys fill up and are ranked.
@given(st.lists(st.tuples(*[st.lists(st.sampled_from([2, 2, 3, 4, 70_000]), max_size=9)] * 3), min_size=1))
def test_matches_equal_those_of_counters(key_bits, segments):
    def counted(symbols, order):
        return Counter(tuple(symbols[at : at + order]) for at in range(len(symbols) - order + 1))

    def stream(text):
        return ngrams.Stream(np.concatenate([[*segment, ngrams.END] for segment in text]))

    run, *references = map(stream, zip(*segments, strict=True))
    with patch.multiple(ngrams, KEY_BITS=key_bits, BLOCK_SYMBOLS=40):
        apart = np.stack([ngrams.matches(run, reference, 5) for reference in references], axis=1)
        pooled = ngrams.pooled_matches(run, references, 5)
    for row, texts in enumerate(segments):
        for order in range(5):
            given, first, second = (counted(text, order + 1) for text in texts)
            assert apart[order, :, row].tolist() == [(given & first).total(), (given & second).total()]
            assert pooled[order, row] == (given & (first | second)).total()


@given(
    st.lists(st.text("abc", min_size=1, max_size=4), unique=True),
    st.lists(st.text("abcd", min_size=1), min_size=1),
)
def test_longest_matching_goes_from_left_to_right(lexicon, sentences):
    expected, offset = [], 0
    for rest in sentences:
        while rest:
            word = max(filter(rest.startswith, lexicon), key=len, default="")
            if word:
                expected.append((offset, offset + len(word), lexicon.index(word)))
            step = len(word) or 1
            offset += step
            rest = rest[step:]
    with patch.object(matching, "CHUNK", 3):
        matches = matching.longest_matches(lexicon, segmented.read("\n".join(sentences)).by_character())
    assert list(zip(*matches, strict=True)) == expected


@given(st.lists(st.text("a好 \r\n"), min_size=1, max_size=3))
def test_the_signature_hashes_the_text_without_its_line_ends(contents):
    plain = "\0".join(content.replace("\r\n", "\n").rstrip() for content in contents)
    texts = [Text("", content) for content in contents]
    with patch.object(signature, "STEP", 2):
        line = signature.signature(make_task("ws"), {}, {"truth": texts})
    assert line.endswith("truth:" + hashlib.sha256(plain.encode()).hexdigest()[:12])


@pytest.mark.parametrize("name", ["ws", "ner", "joint", "pos"])
def test_a_text_is_parsed_once_for_scorer_baseline_and_statistics(name):
    reader = segmented if name == "ws" else columns
    task = make_task(name)
    truth, training = Text("truth", "a B-X\nb O\n"), Text("training", "a B-X\nc O\n")
    with patch.object(reader, "read", wraps=reader.read) as read:
        checker = Analyst(task, truth, training=training).checker
        for text in (truth, training):
            checker.baseline(text)
        task.statistics(truth, training)
    parsed = Counter(call.args[0] for call in read.call_args_list)
    assert (parsed[truth.content], parsed[training.content]) == (1, 1)
