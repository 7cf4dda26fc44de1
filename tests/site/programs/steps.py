"""A small corpus with a scorer of its own, and the workers' steps one at a time."""

from unittest import mock

from django.utils import timezone

from submissions import tasks
from submissions.domain.rules import quotas
from submissions.domain.runs.programs import turns
from submissions.models import Entry
from tests.site.addresses import ORGANIZE
from tests.site.steps import table as any_table

ITEMS = 12  # Each is a group of its own, and costs the interval one more scoring.
DATA = f"{ORGANIZE}corpora/custom/news/"
SECRET = "a secret of the truth"
SCORER = f"""
import time

def score(truth, run):
    if "crash" in run:
        raise RuntimeError("{SECRET}: " + truth[run.index("crash")])
    if "hang" in run:
        time.sleep(60)
    return {{"right": sum(map(str.__eq__, truth, run)) / len(truth) + 1e-9, "items": len(truth)}}
"""
CHECK = """
def check(run):
    if "dawdle" in run:
        time.sleep(1)
    if "rude" in run:
        raise ValueError("No answer may be rude.")
"""


def truth_of(items):
    return "id\ttext\tanswer\n" + "".join(f"{n}\tword {n}\t{_answer(n)}\n" for n in range(1, items + 1))


def run_text(wrong=0, items=ITEMS, **special):
    """`special` puts a word at the item with that number, as in crash=3."""
    answers = {n: "no" if n <= wrong else _answer(n) for n in range(1, items + 1)}
    answers |= {number: word for word, number in special.items()}
    return "id\tanswer\n" + "".join(f"{n}\t{answer}\n" for n, answer in answers.items())


def _answer(number):
    return f"plum{number * 7919 % 1009}"


TRUTH = truth_of(ITEMS)


def step(lane):
    """Do what a worker would with the first turn of that lane."""
    turn = next(turn for turn in turns.ready() if turn.lane == lane)
    with mock.patch.object(turns, "ready", lambda: [turn]):
        tasks.score_with_program(turns.seconds_for(turn.lane, turn.time_limit))


def left(person):
    """The attempts in the evaluation round."""
    entry = Entry.objects.get(pk=person.entry.pk)
    return quotas.allowance(entry, entry.corpus.bakeoff.round("evaluation"), timezone.now()).left


def organizers_page(run):
    return f"{ORGANIZE}runs/{run.pk}/"


def table():
    return any_table(corpus="custom/news")
