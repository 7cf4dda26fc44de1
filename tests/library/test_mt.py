import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF

from scoring.tasks.texts import bleu_tokens
from scoring.tasks.texts.tokens import END_TOKEN
from tests.library.helpers import bytes_held_by, file, refusal, score, scorer

PIECES = [*"aab  12..,,--'\"(€²_。好人ü—", "the ", "fox ", "&amp;", "&quot;", "<skipped>", "\u00a0", "\t"]
TOKENIZERS = ["13a", "zh", "intl", "char", "none"]
line = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


def text(lines):
    return "".join(f"{line}\n" for line in lines)


def without_blanks(references):
    """A segment's references for sacrebleu. A blank one is absent, unless the segment has no other."""
    present = [reference if reference.strip() else None for reference in references]
    return present if any(present) else ["", *present[1:]]


@pytest.mark.parametrize("tokenize", TOKENIZERS)
@settings(max_examples=200)
@given(st.integers(2, 4).flatmap(lambda texts: st.lists(st.tuples(*[line] * texts), min_size=1, max_size=4)))
def test_equals_sacrebleu(tokenize, rows):
    run, *references = ([*column, "the end"] for column in zip(*rows, strict=True))
    segments = map(without_blanks, zip(*references, strict=True))
    theirs = list(zip(*segments, strict=True))
    bleu = BLEU(tokenize=tokenize).corpus_score(run, theirs)

    result = score("mt", list(map(text, references)), text(run), tokenize=tokenize)

    assert result.tally.sum(axis=0)[:10].tolist() == [bleu.sys_len, bleu.ref_len, *bleu.counts, *bleu.totals]
    assert result.metrics["bleu"] == pytest.approx(bleu.score, abs=1e-9)
    assert result.metrics["chrf"] == pytest.approx(CHRF().corpus_score(run, theirs).score, abs=1e-9)


def test_the_worked_value():
    result = score("mt", "the quick brown fox jumps", "the the fox jumps", order=2)
    assert result.tally[0, :6].tolist() == [4, 5, 3, 1, 4, 3]
    assert round(result.metrics["bleu"], 1) == 38.9


@pytest.mark.parametrize(
    ("truth", "language", "tokenizer"),
    [
        ("a b", "", "13a"),
        ("a b", "zh-Hant", "zh"),
        ("a b", "JA_jp", "ja-mecab"),
        ("今天有风。", "", "zh"),
        ("heute 今天", "de", "13a"),
    ],
)
def test_the_signature_says_how_the_text_was_tokenized(truth, language, tokenizer):
    assert f"|references:2|tokenize:{tokenizer}|" in scorer("mt", [truth, truth], language=language).signature


def assert_same_tokens(lines, name):
    theirs = BLEU(tokenize=name).tokenizer
    expected = [token for line in lines for token in (*theirs(line.rstrip()).split(), END_TOKEN)]
    assert bleu_tokens.tokenize(lines, name).strings() == expected


@pytest.mark.parametrize("name", TOKENIZERS)
def test_every_short_line_of_marks_and_digits_has_sacrebleus_tokens(name):
    lines = ["".join(chars) for length in range(6) for chars in product("a1.-$ ", repeat=length)]
    assert_same_tokens([*lines, "&amp;lt;&amp;quot;&gt;", "1<skipped>.2", "&am<skipped>p;"], name)


@pytest.mark.parametrize("name", ["13a", "zh", "intl"])
def test_every_character_is_split_as_sacrebleu_splits_it(name):
    codes = [*range(1, 0xD800), *range(0xE000, 0x10000), *range(0x1F000, 0x20100)]
    # The three places tell a letter, a digit, a mark and a symbol apart.
    words = [f"a{char}1{char}1.{char}" for char in map(chr, codes) if char != "\n"]
    assert_same_tokens([" ".join(words)], name)


def test_scoring_runs_adds_nothing_to_a_scorers_memory():
    def after_scoring(run):
        prepared = scorer("mt", "a, b.\n" * 200)
        prepared.score([file(run)])
        return prepared

    known_words = "a, b.\n" * 200
    new_words = "".join(f"word{line}, other{line}.\n" for line in range(200))
    growth = bytes_held_by(lambda: after_scoring(new_words)) - bytes_held_by(
        lambda: after_scoring(known_words)
    )
    assert growth < 2000  # The 400 words would take over ten times that.


RNG = random.Random(3)
SOURCE = ["word " * RNG.randint(1, 30) for _ in range(200)]
RUN = [line.replace("word", "Wort") + "x" * RNG.randint(0, 4) for line in SOURCE]


@pytest.mark.parametrize(
    ("run", "lines", "cause"),
    [
        (RUN[:150], [151], "cut short"),
        (RUN[:70] + RUN[71:], range(68, 74), "dropped or joined"),
        ([*RUN[:70], *RUN[71:], ""], range(68, 74), "probably dropped"),
        ([*RUN[:120], "noch eine Zeile", *RUN[120:]], range(118, 124), "added"),
        (["System output", *RUN], [1, 2], "added"),
        ([*RUN, "done in 3 s"], [201], "a log"),
        ([*RUN[:70], *RUN[71:], "Ende"], range(68, 74), "belong 1 line later"),
        (["Titel", "des Laufs", *RUN[:-2]], range(1, 6), "belong 2 lines earlier"),
        (sorted(RUN, key=len), [1], "another order"),
        (SOURCE, [1], "the input itself"),
        (["a" * 50_001, *RUN[1:]], [1], "limit of 50,000"),
    ],
    ids=range(11),
)
def test_a_run_that_does_not_fit_is_refused_near_its_first_bad_line(run, lines, cause):
    refused = refusal("mt", text(RUN), text(run), input=text(SOURCE))
    assert refused.line in lines
    assert cause in refused.cause


@pytest.mark.parametrize(
    "run", [text(RUN) + "\n \n", "\n\n".join(RUN), "\r\n".join(RUN), text(RUN).encode("utf-16")], ids=range(4)
)
def test_a_run_as_people_save_it_scores_like_the_clean_one(run):
    assert score("mt", text(RUN), run, input=text(SOURCE)).metrics["bleu"] == 100


def test_a_blank_last_output_is_a_line():
    assert "the first is line 2" in score("mt", "a b c d\ne f\n", "a b c d\n\n").notices[0]


def test_references_and_source_must_have_the_same_lines():
    assert str(refusal("mt", ["a\nb\n", "a\n"], "a\nb\n")).startswith("truth, line 2: The file has 1 line")
    assert "has 2 lines and the input has 3" in refusal("mt", "a\nb\n", "a\nb\n", input="x\ny\nz\n").cause


def test_notices_explain_a_low_score():
    assert "seems tokenized" in scorer("mt", "It is so.").checker.check(file("It is so ."))[0]
    assert "BLEU is 0" in score("mt", "Harbour Street", "Harbour Street").notices[0]
    assert "composed form" in score("mt", "café", "cafe\u0301").notices[0]


def test_a_run_for_another_language_pair_is_refused_but_a_poor_one_is_scored():
    german = text(RUN)
    chinese = german.replace("Wort ", "词语")
    assert "another language pair" in refusal("mt", german, chinese, language="de").cause
    assert "another language pair" in refusal("mt", chinese, german, language="zh-Hans").cause
    assert score("mt", german, "nichts\n" * len(RUN), input=text(SOURCE), language="de").metrics["bleu"] == 0
