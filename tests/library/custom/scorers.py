"""Small scorers and test sets."""

import io
import random
import zipfile
from functools import cache
from textwrap import dedent

from scoring import File, Scorer, make_task
from scoring.programs import sandbox
from scoring.programs.evaluation import CustomScorer
from scoring.tasks.base import Metric
from tests.library.helpers import file
from tests.needs import missing

ACCURACY = """
def score(truth, run):
    return {"accuracy": sum(true == given for true, given in zip(truth, run, strict=True)) / len(truth)}
"""
# It pairs the lines by position, never closes its scores, and wants its own names.
BY_LINE = """
import sys
truth = open(sys.argv[1] + "/ref/truth.txt").read().splitlines()
run = open(sys.argv[1] + "/res/answer.txt").read().splitlines()
assert len(truth) == len(run)
scores = open(sys.argv[2] + "/scores.txt", "w")
scores.write(f"accuracy:{sum(map(str.__eq__, truth, run)) / len(truth)}\\n")
"""
COMMAND = "command: python $program/score.py $input $output\n"
METRICS = [Metric("accuracy", "accuracy", "")]

problem = cache(sandbox.problem)


def needs_sandbox():
    if problem():
        missing(f"there is no sandbox: {problem()}")


def zipped(files, name="files.zip"):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return File(name, data.getvalue())


def function(source=ACCURACY, **settings):
    return CustomScorer(file(dedent(source), "scorer.py"), **{"confined": not problem(), **settings})


def program(source=BY_LINE, metadata=COMMAND, more=None, **settings):
    files = {"metadata": metadata, "score.py": dedent(source), **(more or {})}
    return CustomScorer(zipped(files), **{"confined": not problem(), **settings})


def prepared(scorer, truth, test_input=None, kind=Scorer, **options):
    truths = truth if isinstance(truth, dict) else {"truth.txt": truth}
    return kind(
        make_task("custom", "", options),
        [file(text, name) for name, text in truths.items()],
        scorer=scorer,
        input=test_input and file(test_input, "input.txt"),
    )


def scored(scorer, run, at_once=True):
    run = run if isinstance(run, File) else file(run, "run.txt")
    return (scorer.without_intervals() if at_once else scorer).score([run])[0]


def labels(count=100, seed=0):
    draw = random.Random(seed).choice
    return [draw("abc") for _ in range(count)]


def with_errors(answers, wrong_rows):
    return ["x" if row in wrong_rows else answer for row, answer in enumerate(answers)]


def table(answers):
    return "id,label\n" + "".join(f"i{row},{answer}\n" for row, answer in enumerate(answers))


def lines(answers):
    return "".join(f"{answer}\n" for answer in answers)
