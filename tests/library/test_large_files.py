"""What makes large files cheap changes no result: each shortcut is held to a plain, slow version."""

import gc
import hashlib
import subprocess
import sys
import tracemalloc
from collections import Counter
from itertools import chain
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import File, Refusal, Scorer, make_task, signature
from scoring.analysis import Analyst
from scoring.footprint import footprint
from scoring.formats import bakeoff_xml, columns, conllu, lines, segmented, xml_events
from scoring.formats.text import Text
from scoring.tasks.parts import matching, ngrams, rouge_tokens
from tests.library.helpers import file, score
from tests.library.test_bakeoff_xml import XML

ROWS = ["a O", "a O", "好\tB-X", "bc I-X", "x B", "", "", "  O", " ", "-DOCSTART- O", "a b\tO\r", "lone"]
CONLLU = "# newdoc\n1\ta\t_\tX\t_\t_\t_\t_\t_\t_\n2\tb\t_\tY\t_\t_\t_\t_\t_\t_\n\n"


def outcome(reader, text):
    try:
        return repr(reader(text))
    except Refusal as refusal:
        return str(refusal)


@pytest.mark.parametrize("reader", [columns.read, columns.read_tokens, segmented.read])
@given(st.lists(st.sampled_from(ROWS), max_size=20).map("\n".join))
def test_lines_read_the_same_in_chunks(reader, text):
    whole = outcome(reader, text)
    with patch.object(lines, "CHUNK_CHARACTERS", 5):
        assert outcome(reader, text) == whole


@pytest.mark.parametrize(
    ("reader", "module", "text"),
    [
        (conllu.read, lines, CONLLU * 3),
        (conllu.read, lines, CONLLU * 3 + "cut"),
        (bakeoff_xml.read, xml_events, XML),
    ],
    ids=range(3),
)
def test_other_formats_read_the_same_in_chunks(reader, module, text):
    whole = outcome(reader, text)
    with patch.object(module, "CHUNK_CHARACTERS", 5):
        assert outcome(reader, text) == whole


@pytest.mark.parametrize(("task", "options"), [("mt", {}), ("sum", {"stem": True})])
def test_lines_score_the_same_in_batches(task, options, monkeypatch):
    truth, run = (
        "cats sat, here\n\ndogs barked. <n> loudly\nbirds sing\n",
        "cat sat,\nx\ndog barking.\nsings birds\n",
    )
    whole = score(task, truth, run, **options).tally
    for module in (ngrams, rouge_tokens):
        monkeypatch.setattr(module, "BATCH_LINES", 1)
    assert np.array_equal(score(task, truth, run, **options).tally, whole)


@pytest.mark.parametrize("key_bits", [12, 63])  # With few, the keys fill up and are ranked.
@given(st.lists(st.tuples(*[st.lists(st.sampled_from([2, 2, 3, 4, 70_000]), max_size=9)] * 3), min_size=1))
def test_matches_equal_those_of_counters(key_bits, segments):
    def counted(symbols, order):
        return Counter(tuple(symbols[at : at + order]) for at in range(len(symbols) - order + 1))

    run, *references = (
        ngrams.Stream(np.array([*chain.from_iterable([*own, 0] for own in text)]))
        for text in zip(*segments, strict=True)
    )
    with patch.multiple(ngrams, KEY_BITS=key_bits, BLOCK_SYMBOLS=40):
        apart, pooled = (ngrams.matches(run, references, 5, pooled=own) for own in (False, True))
    for row, texts in enumerate(segments):
        for order in range(5):
            own, first, second = (counted(text, order + 1) for text in texts)
            assert apart[order, :, row].tolist() == [(own & first).total(), (own & second).total()]
            assert pooled[order, 0, row] == (own & (first | second)).total()


@given(
    st.lists(st.text("abc", min_size=1, max_size=4), unique=True),
    st.lists(st.text("abcd", min_size=1), min_size=1),
)
def test_longest_matching_goes_from_left_to_right(lexicon, sentences):
    expected, offset = [], 0
    for rest in sentences:
        while rest:
            word = max(filter(rest.startswith, lexicon), key=len, default="")
            expected += [(offset, offset + len(word), lexicon.index(word))] if word else []
            offset, rest = offset + (len(word) or 1), rest[len(word) or 1 :]
    with patch.object(matching, "CHUNK", 3):
        found = matching.longest_matches(lexicon, segmented.read("\n".join(sentences)).by_character())
    assert list(zip(*found, strict=True)) == expected


@given(st.lists(st.text("a好 \r\n"), min_size=1, max_size=3))
def test_the_signature_hashes_the_text_without_its_line_ends(contents):
    plain = "\0".join(own.replace("\r\n", "\n").rstrip() for own in contents)
    with patch.object(signature, "STEP", 2):
        line = signature.signature(make_task("ws"), {}, {"truth": [Text("", own) for own in contents]})
    assert line.endswith("truth:" + hashlib.sha256(plain.encode()).hexdigest()[:12])


@pytest.mark.parametrize("task", ["ws", "ner", "joint", "pos"])
def test_a_text_is_parsed_once_for_scorer_baseline_and_statistics(task):
    reader, own = segmented if task == "ws" else columns, make_task(task)
    truth, training = Text("truth", "a B-X\nb O\n"), Text("training", "a B-X\nc O\n")
    with patch.object(reader, "read", wraps=reader.read) as read:
        checker = Analyst(own, truth, training=training).checker
        for text in (truth, training):
            checker.baseline(text)
        own.statistics(truth, training)
    parsed = Counter(call.args[0] for call in read.call_args_list)
    assert (parsed[truth.content], parsed[training.content]) == (1, 1)


def test_a_text_can_keep_only_what_was_parsed_and_still_be_read():
    source = File("truth", ("河水 " * 100_000).encode("gb18030"))
    text = source.decode("gb18030")
    assert text.parse_once(len) == 300_000
    held = footprint([text, source])
    text.keep_only_parsed(source, "gb18030")
    assert footprint([text, source]) < held - 500_000
    assert text.content == "河水 " * 100_000


@pytest.mark.parametrize("kind", [Scorer, Analyst])
@pytest.mark.parametrize("task", ["ws", "ner", "mt", "sum", "label"])
def test_the_footprint_is_near_what_is_allocated(kind, task):
    row = {"ner": "w{0} B-X\nis O\n\n", "label": "{0},class{1}\n"}.get(task, "w{0} is a word{1}.\n")
    truth = file("".join(row.format(number, number % 3) for number in range(1500)))

    def made():
        prepared = kind(make_task(task), truth)
        expected = prepared.footprint()
        prepared.score([truth])
        return prepared, expected

    made()  # For its imports.
    tracemalloc.start()
    prepared, expected = made()
    gc.collect()
    allocated, _peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert [expected, prepared.footprint()] == pytest.approx([allocated] * 2, rel=0.15)


@pytest.mark.parametrize("task", ["ws", "ner", "mt"])
def test_the_command_starts_without_heavy_packages(task, tmp_path):
    (tmp_path / "text").write_text("a B-X\nb O\n")
    program = "from scoring.cli import main; import sys; main(standalone_mode=False); print(*sys.modules)"
    command = [sys.executable, "-c", program, "score", task, "--truth", "text", "text"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout.split()
    assert "numpy" in printed
    assert not {"sacrebleu", "httpx", "numpy.ma"}.intersection(printed)


def test_a_view_counts_the_array_that_it_keeps_alive():
    assert footprint(np.zeros(10_000, dtype=np.uint8)[:1]) > 10_000
