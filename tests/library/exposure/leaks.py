"""Seeded corpora, and the share of a truth that a file holds."""

import json
from random import Random

from scoring import make_task
from scoring.exposure import Search, Secret
from scoring.formats.text import Text
from scoring.tasks.base import TestSet
from tests.library.helpers import file, scorer

TAGS = ["NOUN", "VERB", "ADJ", "ADV", "PART"]
TYPES = ["PER", "LOC"]
LABELS = ["positive", "neutral", "negative"]


def share(task, truth, other, *, input=None, **options):
    """`other` may be a function of the release."""
    made = make_task(task, "", options)
    release = scorer(task, truth, input=input, **options).release
    truths = [Text("truth", text) for text in (truth if isinstance(truth, list) else [truth])]
    test_set = TestSet(truths, input=input and Text("input", input), roles=made.roles)
    search = Search({"truth": Secret.of(made, test_set, release)})
    return search.leaks(file(other(release) if callable(other) else other)).get("truth", 0)


def treebank(count=40, seed=0):
    """Sentences of words, each with its part of speech and its entity tag."""
    random = Random(seed)

    def sentence():
        length = random.randint(4, 9)
        words = [
            "".join(chr(0x4E00 + random.randrange(300)) for _ in range(1 + place % 3))
            for place in range(length)
        ]
        names = ["O"] * length
        start, kind = random.randrange(length - 1), random.choice(TYPES)
        names[start : start + 2] = [f"B-{kind}", f"I-{kind}"]
        return [*zip(words, random.choices(TAGS, k=length), names, strict=True), ("。", "PUNCT", "O")]

    return [sentence() for _ in range(count)]


def laid_out(sentences, token="{word}", between=" ", end="\n"):
    return "".join(
        between.join(
            token.format(number=number, word=word, tag=tag, name=name)
            for number, (word, tag, name) in enumerate(sentence, 1)
        )
        + end
        for sentence in sentences
    )


def in_columns(sentences, token):
    return laid_out(sentences, token, "\n", "\n\n")


def phrases(count=60, seed=0, words=6):
    random = Random(seed)
    return [
        " ".join("".join(random.choices("abcdefghiklmnoprstu", k=5)) for _ in range(words))
        for _ in range(count)
    ]


def items(count=200, seed=0, weights=None):
    labels = Random(seed).choices(LABELS, weights, k=count)
    return list(zip(map(str, range(count)), phrases(count, seed), labels, strict=True))


def as_lines(rows, layout="{}"):
    return "".join(layout.format(*([row] if isinstance(row, str) else row)) + "\n" for row in rows)


def as_table(rows):
    return "id,text,label\n" + as_lines(rows, "{},{},{}")


def as_json_lines(records):
    return as_lines(map(json.dumps, records))
