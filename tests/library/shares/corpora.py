"""A corpus for every task, made unit by unit, so that a test can swap some units' answers or leave units out."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from random import Random

from scoring import Scorer, make_task
from tests.library.helpers import columns, file, trees

HAN = "天地玄黄宇宙洪荒日月盈昃辰宿列张寒来暑往秋收冬藏"
WORDS = "red green blue cat dog bird runs sleeps sings near under over river hill town".split()  # noqa: SIM905
USUAL = ["aa", "bb", "cc"]
# So many that a tally of them all is sparse.
RARE = [f"r{letter}" for letter in "abcdefghijklmnopqrst"]
RELATIONS = {"aa": "nsubj", "bb": "det", "cc": "obj"}


def characters(unit):
    return "".join(Random(unit).choices(HAN, k=6 + unit % 9))


def tokens(unit):
    return [*Random(unit).choices(WORDS, k=4 + unit % 6), f"w{unit}"]


def segmented(unit, draw):
    text = characters(unit)
    cuts = sorted(draw.sample(range(1, len(text)), len(text) // 2))
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]


def entity_tags(count, draw, classes):
    tags = ["O"]
    while len(tags) < count:
        name = draw.choice(classes)
        tags += draw.choice([["O"], [f"B-{name}"], [f"B-{name}", f"I-{name}"]])
    return tags[:count]


def tagged(words, tags):
    return columns(" ".join(map("/".join, zip(words, tags, strict=True))))


def words(unit, draw, classes):
    return " ".join(segmented(unit, draw)) + "\n"


def entities(unit, draw, classes):
    return tagged(tokens(unit), entity_tags(len(tokens(unit)), draw, classes))


def words_and_names(unit, draw, classes):
    pieces = segmented(unit, draw)
    return tagged(pieces, entity_tags(len(pieces), draw, classes))


def tags(unit, draw, classes):
    return tagged(tokens(unit), draw.choices(classes, k=len(tokens(unit))))


def words_and_tags(unit, draw, classes):
    return " ".join(f"{word}/{draw.choice(classes)}" for word in segmented(unit, draw)) + "\n"


def tree(unit, draw, classes):
    fields, number = [], 0
    for token in segmented(unit, draw):
        is_multiword = len(token) > 1 and draw.random() < 0.3
        fields += [f"{token}=2"] * is_multiword
        for form in (token[0], token[1:]) if is_multiword else (token,):
            name = draw.choice(classes)
            head, relation = (draw.randint(1, number), RELATIONS.get(name, name)) if number else (0, "root")
            fields.append(f"{form}/{name.upper()}/{head}/{relation}")
            number += 1
    return trees(" ".join(fields))


def reworded(unit, draw, classes):
    return " ".join(word if draw.random() < 0.7 else draw.choice(classes) for word in tokens(unit)) + "\n"


def record(unit, **answers):
    return json.dumps({"id": f"u{unit}", "text": " ".join(tokens(unit)), **answers}) + "\n"


def label(unit, draw, classes):
    return record(unit, label=draw.choice(classes))


def grade(unit, draw, classes):
    return record(unit, label=2 * [*USUAL, *RARE].index(draw.choice(classes).lower()) % 7)


def labels(unit, draw, classes):
    return record(unit, labels=draw.sample(classes, draw.randint(0, 2)))


def number(unit, draw, classes):
    return record(unit, score=round(draw.random() * len(classes), 1))


def binary_or_not(unit, draw, classes):
    return record(unit, score=draw.randrange(len(classes) - 1))


def spans(unit, draw, classes):
    starts = draw.sample(range(10), draw.randint(0, 3))
    return record(unit, spans=[[start, start + draw.randint(1, 5), draw.choice(classes)] for start in starts])


def question(unit, draw, classes):
    answers = [reworded(unit, draw, classes).strip() for _answer in range(draw.randint(1, len(classes)))]
    return json.dumps({"id": f"u{unit}", "question": " ".join(tokens(unit)), "answers": answers}) + "\n"


def answer(unit, draw, classes):
    return json.dumps({"id": f"u{unit}", "answer": reworded(unit, draw, classes).strip()}) + "\n"


def judgements(unit, draw, classes):
    documents = draw.sample(range(12), draw.randint(1, 5))
    return "".join(f"u{unit} 0 d{document} {draw.randrange(len(classes) - 1)}\n" for document in documents)


def ranked_list(unit, draw, classes):
    documents = enumerate(draw.sample(range(12), 8), 1)
    return "".join(f"u{unit} Q0 d{document} {rank} {20 - rank} run\n" for rank, document in documents)


def source(unit):
    return " ".join(tokens(unit)) + "\n"


@dataclass(frozen=True)
class Corpus:
    task: str
    unit: Callable
    options: dict = field(default_factory=dict)
    run_unit: Callable | None = None
    input_unit: Callable | None = None
    references: int = 1
    has_training: bool = True
    document_mark: str = ""  # If given, it opens every third unit.

    def __str__(self):
        return "-".join(
            [self.task, *map(str, self.options.values()), *["documents"] * bool(self.document_mark)]
        )

    def truth(self, units, seed, swapped=(), reference=0):
        """The swapped units have other answers, with classes that no other unit has."""
        texts = []
        for unit in units:
            is_swapped = unit in swapped
            draw = Random(f"{seed} {unit} {reference} {is_swapped}")
            texts.append(self.document_mark * (unit % 3 == 0))
            texts.append(self.unit(unit, draw, USUAL + RARE * is_swapped))
        return "".join(texts)

    def scorer(self, units, seed=0, swapped=(), kind=Scorer, **more):
        truths = [
            file(self.truth(units, seed, swapped, number), "truth") for number in range(self.references)
        ]
        # The training data holds every class, so the public set of answers is always the same.
        training = self.truth(range(1000, 1150), 0, range(1000, 1150))
        return kind(
            make_task(self.task, "", self.options),
            truths,
            training=file(training, "training") if self.has_training else None,
            input=self.input_unit and file("".join(map(self.input_unit, units)), "input"),
            **more,
        )

    def run(self, units, seed=0, name="first"):
        """It is right in about half of the units. In the others it also has rare classes, in either letter case."""
        texts = []
        for unit in units:
            draw = Random(f"{seed} {unit} {name}")
            is_right = draw.random() < 0.5
            classes = USUAL if is_right else [*USUAL, *USUAL, "ra", "RA", "RB"]
            draw = Random(f"{seed} {unit} 0 False") if is_right else draw
            texts.append((self.run_unit or self.unit)(unit, draw, classes))
        return file("".join(texts), name)


LINES = {"input_unit": source, "has_training": False}
CORPORA = [
    Corpus("ws", words),
    Corpus("ner", entities),
    Corpus("ner", entities, {"rank_by": "macro_f1"}, document_mark="-DOCSTART-\tO\n\n"),
    Corpus("joint", words_and_names),
    Corpus("pos", tags, {"rank_by": "macro_f1", "positive": "bb"}),
    Corpus("wspos", words_and_tags),
    Corpus("parse", tree),
    Corpus("parse", tree, {"rank_by": "clas"}, document_mark="# newdoc\n"),
    Corpus("qa", question, run_unit=answer, has_training=False),
    Corpus("mt", reworded, references=2, **LINES),
    Corpus("sum", reworded, references=2, **LINES),
    Corpus("transcript", reworded, **LINES),
    Corpus("label", label, {"positive": "cc"}),
    Corpus("label", label, {"rank_by": "mcc"}),
    Corpus("label", grade, {"rank_by": "quadratic_kappa"}),
    Corpus("multilabel", labels),
    Corpus("number", number),
    Corpus("number", binary_or_not, {"rank_by": "pearson"}, run_unit=number),
    Corpus("spans", spans),
    Corpus(
        "retrieval",
        judgements,
        run_unit=ranked_list,
        input_unit=lambda unit: f"u{unit}\t{source(unit)}",
        has_training=False,
    ),
]
