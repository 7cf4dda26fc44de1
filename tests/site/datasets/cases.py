"""A tiny corpus and a run for each task but segmentation."""

import json
from pathlib import Path

from tests.library.helpers import columns, trees
from tests.library.test_qa import squad

TAGGED = columns("青河/B-LOC 两岸/O", "林青/B-PER 来/O") * 5


NESTED = [{"start": 0, "end": 4, "label": "ORG"}, {"start": 0, "end": 2, "label": "LOC"}]


SPANS = json.dumps({"text": "青河银行", "spans": NESTED})


WORDS_AND_TAGS = "青河/ns 两岸/n\n林青/nr 来/v\n" * 5


TREES = trees("the/DET/2/det river/NOUN/3/nsubj rose/VERB/0/root", "roads/NOUN/2/nsubj closed/VERB/0/root")


LINES = "the river rose all night\nroads were closed at dawn\n"


LABELS = "id,text,label\n1,fine,=yes\n2,poor,<no>\n3,bad,<no>\n"


# The task, its truth, a run, and what marks an answer.
CASES = {
    "ner": ("ner", SPANS, SPANS.replace("LOC", "ORG"), "ORG"),
    "joint": ("joint", TAGGED, TAGGED.replace("B-PER", "O"), "LOC"),
    "pos": ("pos", TAGGED, TAGGED.replace("B-PER", "O"), "LOC"),
    "wspos": ("wspos", WORDS_AND_TAGS, WORDS_AND_TAGS.replace("nr", "ns"), "ns"),
    "parse": ("parse", TREES, TREES.replace("det", "nsubj"), "nsubj"),
    "qa": ("qa", squad(["red kite"], []), '{"q0": "kite", "q1": ""}', "kite"),
    "mt": ("mt", LINES, LINES.replace("night", "day"), "river"),
    "sum": ("sum", LINES, LINES.replace("night", "day"), "river"),
    "spans": ("spans", SPANS, SPANS.replace("LOC", "ORG"), "ORG"),
    "retrieval": ("retrieval", "1 0 kite 1\n2 0 owl 2\n", "1 Q0 owl 1 2 a\n1 Q0 kite 2 1 a\n", "kite"),
    "multilabel": ("multilabel", LABELS.replace("=yes", "=yes;well"), LABELS, "yes"),
    "transcript": ("transcript", LINES, LINES.replace("night", "day"), "river"),
    "label": ("label", LABELS, "id,label\n1,=yes\n2,=yes\n3,<no>\n", "yes"),
    "custom": ("custom", LABELS, "id,label\n1,=yes\n2,=yes\n3,<no>\n", "yes"),
}
SCORER = Path(__file__).with_name("share_right.py")


OTHER_WORDS = {
    "青": "白",
    "春": "秋",
    "kite": "fox",
    "river": "tide",
    "roads": "gates",
    "poor": "dull",
    "bad": "sad",
}


def with_other_texts(truth):
    """The same layout and kinds of answer, for data that teams get."""
    for word, other in OTHER_WORDS.items():
        truth = truth.replace(word, other).replace(json.dumps(word)[1:-1], other)
    return truth


def corpus_of(task, **keys):
    if task == "custom":
        keys = {"scorer": str(SCORER), "share_scorer": True} | keys
    return {"task": task, "training": None, "development": None, "language": ""} | keys
