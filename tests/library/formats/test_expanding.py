"""Input that nests or expands is refused in little more memory than its text."""

import bz2
import gzip
import io
import json
import tracemalloc
import zipfile
from contextlib import contextmanager

import pytest

from scoring import File, Refusal, Scorer, limits, make_task
from scoring.exposure import decoding
from scoring.formats import json_values
from scoring.formats.kinds import packed

SIZE = 4 * 2**20
TRUTHS = {"ner": "a B-PER\nb O\n", "mt": "a b\nc d\n", "label": "id\ttext\tlabel\n1\tx\ta\n2\ty\tb\n"}
DEEP = "[" * 60 + "]" * 60


@contextmanager
def taking_at_most(most_bytes):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < most_bytes
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("task", "start", "repeated", "cause"),
    [
        ("ner", "<TEXT>", "<a>", "nest deeper"),
        ("ner", "<TEXT>", "<a>/><!--</a>-->", "nest deeper"),
        ("ner", '<?xml version="1.0"?><!DOCTYPE a [<!ELEMENT a ', "(", "document type is longer"),
        ("ner", '<?xml version="1.0"?><!DOCTYPE a [', '<!ATTLIST a b CDATA "c">', "more attributes"),
        ("ner", "<TEXT> <a", ' b=""', "A tag, comment"),
        ("ner", '{"id":"1","a":[', DEEP + ",", "nests deeper"),
        ("mt", '<?xml version="1.0"?><dataset>', "<a>", "nest deeper"),
        ("label", "", '{"a":' + DEEP + "}\n", "nests deeper"),
        ("label", '{"id":"1","a":[', "[[[[[[]]]]]],", "more lists and objects"),
    ],
    ids=range(9),
)
def test_a_run_that_nests_is_refused(task, start, repeated, cause, monkeypatch):
    monkeypatch.setattr(limits, "JSON_LISTS", 100_000)
    checker = Scorer(make_task(task, "en", {}), File("truth.txt", TRUTHS[task].encode())).checker
    run = File("run.txt", (start + repeated * (SIZE // len(repeated))).encode())
    with taking_at_most(10 * SIZE), pytest.raises(Refusal, match=cause):
        checker.check(run)


def test_a_cell_with_an_endless_python_list_is_not_parsed():
    checker = Scorer(make_task("mt", "en", {}), File("truth.txt", b"a b\nc d\n")).checker
    run = File("run.tsv", b"id\ttranslation\n1\t[" + b"'a'," * 100_000 + b"]\n2\t['a']\n")
    with taking_at_most(20 * 2**20), pytest.raises(Refusal):
        checker.check(run)


def test_brackets_in_strings_do_not_count():
    value = [["\\", '"[[[[{{'] for _ in range(60_000)]
    assert json_values.read(json.dumps(value)) == value


@pytest.mark.parametrize(("most_bytes", "cause"), [(2**23, "the upload is larger"), (2**25, "MB a file")])
def test_a_compressed_stream_is_measured_before_it_is_kept(monkeypatch, most_bytes, cause):
    monkeypatch.setattr(packed, "UNMEASURED_BYTES", 2**20)
    file = File("run.gz", gzip.compress(b"a" * 2**24, 1))
    with taking_at_most(SIZE), pytest.raises(Refusal, match=cause):
        packed.unpack([file], packed.Budget(most_bytes, 10, 2**22))
    [whole] = packed.unpack([File("run.bz2", bz2.compress(b"a" * 2**21))], packed.Budget(2**23, 10, 2**22))
    assert whole.data == b"a" * 2**21


def test_the_search_for_a_truth_unpacks_only_the_start_of_a_bzip2_member(monkeypatch):
    monkeypatch.setattr(decoding, "UNPACKED_BYTES", 1000)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("notes.txt", b"a" * 2**24)
    with taking_at_most(2 * SIZE):
        assert list(decoding.texts_in(data.getvalue(), [])) == ["a" * 1000]
