"""No bytes make a reader do anything but return or refuse."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import Checker, Refusal, make_task
from tests.library.helpers import bakeoff, file, refusal, scorer
from tests.library.samples import APF, SGM

XML = '<TEXT><SENTENCE><w><NAMEX TYPE="PERSON">好</NAMEX>人</w><w>来</w></SENTENCE></TEXT>'
CONLLU = "# newdoc\n1\t好\t_\tADJ\t_\t_\t0\troot\t_\t_\n2\t人 来\t_\tNOUN\t_\t_\t1\tdep\t_\t_\n"
SPANS = '{"text": "好人来", "spans": [{"start": 0, "end": 2, "label": "PER"}]}\n'
QUESTION = '{"id": "q", "question": "?", "answers": [{"text": "b"}]}'
SQUAD = '{"data": [{"paragraphs": [{"context": "a b", "qas": [' + QUESTION + "]}]}]}"
COLUMNS = ["好\tB-PER\n人\tE-PER\n来\tO\n", "-DOCSTART- O\n\n好,B\n人,I\n来,O\n", "好/B 人/I 来/O\n"]
SAMPLES = {
    "ws": ["好人 来\n了\n", XML, CONLLU],
    "ner": [*COLUMNS, XML, SPANS],
    "joint": [XML, *COLUMNS, SPANS],
    "pos": [*COLUMNS, CONLLU],
    "wspos": ["好人/n 来/v\n", *COLUMNS, CONLLU],
    "parse": [CONLLU, "# text = 好人来\n1-2\t好人来" + "\t_" * 8 + "\n" + CONLLU, "好人 来\n"],
    "qa": [
        SQUAD,
        '{"q": "b"}',
        '[{"id": "q", "answer": "b"}]',
        '{"id": "q", "answer": 1}\n{"id": 2, "answer": null}',
    ],
    "mt": ["a b, 3.\n好人\n"],
    "sum": ["a b<n>c\n好人\n"],
    "number": ["id,score\n1,0.5\n2,-1e3\n", "1;0,5\n2;1.200,5\n", '{"1": 1, "2": 0}', "1\n0\n"],
    "spans": [
        SPANS * 2,
        "id,text,spans\n1, a b,\"[(1, 2, 'X')]\"\n2,c,[]\n",
        "spans\ttext\n[0, 1]\tab\n[]\tc\n",
    ],
    "retrieval": [
        "1 a 2\n1 b 1\n",
        "1 0 a 1\n\n2 0 b -1\n",
        "# a\n1 Q0 a 1 0.5 x\n1 Q0 b 2 0.5 x\n",
        "qid,docid,score\n1,a,1\n",
        '{"1": {"a": 1, "b": 2}}',
        "<top>\n<num> Number: 1\n<title> a\n</top>\n",
    ],
    "multilabel": [
        "id,a,b\n1,0,1\n2,1,1\n",
        "id,labels\n1,a;b\n2,\"['a', 'b']\"\n",
        '{"id": 1, "labels": ["a", 2]}\n{"id": 2, "labels": [0, 0]}\n',
        "__label__a __label__b x\n__label__a y\n",
        "a,b\n\nb\n",
    ],
    "transcript": ["a b, 3.\n好人\n", "u1 a b\nu2\n", "a b (u1)\n(u2)\n", "u1\nu2\n"],
    "label": ["id,label\n1,a\n2,b\n", '1\t"a"\n2\tb\n', "Title\nlabel;text;id\na;x;1\nb;y;2\n"],
}
CHARACTERS = ' \t\r\n\n\n,;"#=<>&-/_O0好\x1a\x85\ufeff\u2028\u3000[]{}:1.|'
MARKUP = ["B-", "S-X", "-DOCSTART-", "<w>", "</w>", "# a = b", "null", "\\ud800", "\\u0000", "<n>"]
PIECES = [*CHARACTERS, *MARKUP]


@st.composite
def damaged(draw, *samples):
    text = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(0, 4))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(st.sampled_from(["", *PIECES])) + text[at + draw(st.integers(0, 3)) :]
    return text.encode()


def any_file(task):
    scraps = st.lists(st.sampled_from(PIECES), max_size=12).map(lambda pieces: "".join(pieces).encode())
    return st.one_of(damaged(*SAMPLES[task]), damaged(*SAMPLES[task]), scraps, st.binary(max_size=20))


@pytest.mark.parametrize("task", SAMPLES)
@settings(max_examples=300)
@given(st.data())
def test_any_file_in_any_role_is_read_or_refused(task, data):
    content = data.draw(any_file(task))
    good = SAMPLES[task][0]
    with suppress(Refusal):
        scorer(task, good, encoding="gb18030").score([file(content)])
    with suppress(Refusal):
        scorer(task, good, training=content).checker.baseline(file(content))
    with suppress(Refusal):
        make_task(task).statistics(file(content).decode(), file(content).decode())
    with suppress(Refusal):
        scorer(task, good, input=content)
    with suppress(Refusal):
        Checker(make_task(task), file(content)).check(file(good))
    with suppress(Refusal):
        prepared = scorer(task, content)
        assert len(prepared.score([file(content)])[0].tally) == prepared.units


@settings(max_examples=300)
@given(
    st.sampled_from(["ws", "ner", "pos"]).flatmap(any_file),
    st.sampled_from(["ws", "ner", "pos", "spans", "input"]),
)
def test_any_file_is_converted_or_refused(tmp_path, content, target):
    (tmp_path / "file").write_bytes(content)
    assert bakeoff("convert", tmp_path / "file", "--to", target).exit_code in (0, 1)
    assert bakeoff("conlleval", stdin=content).exit_code in (0, 1)


@settings(max_examples=300)
@given(
    st.one_of(st.tuples(damaged(SGM), st.just(APF.encode())), st.tuples(st.just(SGM.encode()), damaged(APF)))
)
def test_any_ace_document_is_converted_or_refused(tmp_path, contents):
    (tmp_path / "a.sgm").write_bytes(contents[0])
    (tmp_path / "a.apf.xml").write_bytes(contents[1])
    for target in ("ner", "spans", "input"):
        assert bakeoff("convert", tmp_path / "a.sgm", "--to", target).exit_code in (0, 1)


@pytest.mark.parametrize("task", SAMPLES)
def test_a_run_with_far_more_lines_than_its_input_could_need_is_refused_unread(task):
    queries = "1\ta query\n" if task == "retrieval" else None
    refused = refusal(task, SAMPLES[task][0], "a,b\n" * 200_000, input=queries)
    assert "the limit for this input" in refused.cause


@pytest.mark.parametrize("run", ["a" * 50_001 + "\tO\n", "a/O " * 12_501 + "\n"], ids=["columns", "slashed"])
def test_a_line_of_tags_past_the_limit_is_refused(run):
    assert "limit of 50,000 characters" in refusal("pos", COLUMNS[0], run).cause
