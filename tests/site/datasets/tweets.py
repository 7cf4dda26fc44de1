"""A classification whose truth is sorted by label, as real ones often are."""

import csv
import io

from tests.site.datasets.cases import corpus_of

LABELS = ["positive", "neutral", "negative"]
ITEMS = [(f"hidden_{number:03}", f"tweet {number * 37 % 101}", LABELS[number // 20]) for number in range(60)]
PAGE = "/b/spring/organize/corpora/label/news/"
DATA = "/b/spring/data/label/news/"
ENTRY = "entries/label/news/closed"


def table(header, rows, separator="\t"):
    return "".join(separator.join(row) + "\n" for row in [header.split(), *rows])


TRUTH = table("ID tweet label", ITEMS)


def load_tweets(load, truth=TRUTH, schedule=None, **keys):
    return load(truth=truth, corpus=corpus_of("label", language="en", **keys), schedule=schedule).bakeoff


def rows_of(person, key, separator=","):
    """A download's rows, without its header."""
    text = person.get(DATA + key).getvalue().decode()
    return list(csv.reader(io.StringIO(text), delimiter=separator))[1:]


def perfect_run(person, respelled=None):
    """With the ids of the input that the person gets."""
    labels = {tweet: (respelled or {}).get(label, label) for _, tweet, label in ITEMS}
    return table("id label", [(id, labels[tweet]) for id, tweet in rows_of(person, "test-input")], ",")
