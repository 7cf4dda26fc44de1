"""Seeded text of many scripts scores as the reference tools have it, whole and in the smallest blocks."""

import random
import re
import unicodedata
from types import SimpleNamespace

import jiwer
import pytest
from nltk.stem.porter import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import BLEU, CHRF

from scoring.tasks.texts import lcs, ngrams, tokens
from tests.library.helpers import score

KINDS = ["rouge2", "rouge1", "rougeL", "rougeLsum"]
PIECES = [
    *"aab12.,-'_€²—好人𠀀น้ำ😀ΣσİßǅK한\u1112\u1161\u0301\u0338\u200d\u00a0\u2028\u3000\x1c\x85\t",
    *[" "] * 20,
    *[
        "<n>",
        " <n> ",
        "&amp;",
        "the ",
        "run ",
        "Running ",
        "dying ",
        "die ",
        "ПРИВЕТ ",
        "привет ",
        "e\u0301",
        "é",
    ],
    *["abcdefgh", "abcdefghijklmnop ", "internationalization ", "internationalizations "],
]


@pytest.fixture(params=["whole", "in blocks"], autouse=True)
def block_sizes(request, monkeypatch):
    if request.param == "in blocks":
        monkeypatch.setattr(tokens, "BATCH_CHARACTERS", 150)
        monkeypatch.setattr(ngrams, "BLOCK_SYMBOLS", 200)
        monkeypatch.setattr("scoring.tasks.sum.BLOCK_CHARACTERS", 2000)
        monkeypatch.setattr(lcs, "BLOCK_BYTES", 12)


def texts(count, seed):
    """Versions of 60 lines. Each keeps most of what they share."""
    rng = random.Random(seed)
    lines = [rng.choices(PIECES, k=rng.choice([2, 20, 120])) for _ in range(60)]

    def version(line):
        return "".join(piece if rng.random() < 0.8 else rng.choice(PIECES) for piece in line) + "x"

    return [list(map(version, lines)) for _ in range(count)]


def plain_rouge_tokens(text, stem):
    text = unicodedata.normalize("NFC", text).lower()
    kept = "".join(char if unicodedata.category(char)[0] in "LNM" else " " for char in text)
    words = re.sub("([好人𠀀\u0e00-\u0eff])", r" \1 ", kept).split()
    return [stem(word) if len(word) > 3 and word.isascii() else word for word in words]


@pytest.mark.parametrize("stem", [False, True])
def test_rouge(stem):
    run, *references = texts(3, seed=stem)
    stemmer = PorterStemmer().stem if stem else str
    oracle = RougeScorer(
        KINDS, tokenizer=SimpleNamespace(tokenize=lambda text: plain_rouge_tokens(text, stemmer))
    )

    tally = score("sum", list(map("\n".join, references)), "\n".join(run), stem=stem).tally

    for row, *lines in zip(tally.tolist(), run, *references, strict=True):
        given, *true = (line.replace("<n>", "\n") for line in lines)
        theirs = oracle.score_multi(true, given)
        assert row[1:] == [
            getattr(theirs[kind], part) for part in ("fmeasure", "recall", "precision") for kind in KINDS
        ]


@pytest.mark.parametrize("tokenize", ["13a", "zh", "intl"])
@pytest.mark.parametrize("count", [1, 3])
def test_bleu_and_chrf(tokenize, count):
    run, *references = texts(1 + count, seed=count)
    bleu = BLEU(tokenize=tokenize).corpus_score(run, references)

    result = score("mt", list(map("\n".join, references)), "\n".join(run), tokenize=tokenize)

    assert result.tally.sum(axis=0)[:10].tolist() == [bleu.sys_len, bleu.ref_len, *bleu.counts, *bleu.totals]
    assert result.metrics["chrf"] == pytest.approx(CHRF().corpus_score(run, references).score, abs=1e-9)


@pytest.mark.parametrize("is_tidy", [False, True])
def test_error_rates(is_tidy):
    run, truth = texts(2, seed=7)
    given, true = ([" ".join(line.split()) for line in lines] for lines in (run, truth))

    metrics = score("transcript", "\n".join(truth), "\n".join(given if is_tidy else run)).metrics

    assert (metrics["wer"], metrics["cer"]) == pytest.approx((jiwer.wer(true, given), jiwer.cer(true, given)))
