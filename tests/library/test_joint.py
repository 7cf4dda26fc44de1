from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.library.helpers import columns, file, metrics_of_any, refusal, scorer

TEXT = "青河两岸三月开花"


@st.composite
def analysis(draw):
    cuts = sorted(draw(st.sets(st.integers(1, len(TEXT) - 1))))
    return [
        (TEXT[start:end], draw(st.sampled_from(["O", "PER", "LOC"])))
        for start, end in pairwise([0, *cuts, len(TEXT)])
    ]


def as_xml(words):
    inner = (word if kind == "O" else f'<NAMEX TYPE="{kind}">{word}</NAMEX>' for word, kind in words)
    return "<TEXT><SENTENCE>" + "".join(f"<w>{part}</w>" for part in inner) + "</SENTENCE></TEXT>"


def as_columns(words):
    return columns(" ".join(f"{word}/{kind if kind == 'O' else 'B-' + kind}" for word, kind in words))


@given(analysis(), analysis(), st.sampled_from([as_xml, as_columns]), st.sampled_from([as_xml, as_columns]))
def test_equals_a_plain_version(truth, run, write_truth, write_run):
    def spans(words):
        bounds = accumulate((len(word) for word, _ in words), initial=0)
        return dict(zip(pairwise(bounds), [kind for _, kind in words], strict=True))

    def names(words):
        return {(span, kind) for span, kind in spans(words).items() if kind != "O"}

    def f_score(true, predicted):
        return 2 * len(true & predicted) / max(1, len(true) + len(predicted))

    ws = f_score(spans(truth).keys(), spans(run).keys())
    ner = f_score(names(truth), names(run))
    metrics = metrics_of_any("joint", write_truth(truth), write_run(run))
    assert metrics == pytest.approx({"f1": (ws + ner) / 2, "ws_f1": ws, "ner_f1": ner})


TRUTH = as_xml([("青河", "LOC"), ("两岸", "O"), ("三月", "O"), ("开花", "O")])


def test_the_input_has_neither_words_nor_names():
    assert scorer("joint", TRUTH).input == TEXT + "\n"


def test_baseline_finds_both():
    training = file(columns("青河/B-LOC 河两/O 开花/O"))
    assert scorer("joint", TRUTH).checker.baseline(training) == columns(
        "青河/B-LOC 两/O 岸/O 三/O 月/O 开花/O"
    )


def test_a_run_with_other_text_is_refused():
    assert "cut short" in refusal("joint", TRUTH, columns("青河/B-LOC 两岸/O")).cause


def test_a_title_above_the_truth_is_refused():
    tags = columns("青河/B-LOC 两岸/O") * 6
    assert "Is this line a title?" in refusal("joint", "Test set\n" + tags, tags).cause
