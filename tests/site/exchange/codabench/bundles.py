"""Small bundles, and a way to import them."""

import random
from io import StringIO

import yaml
from django.core.management import call_command

from scoring import File
from submissions.exchange import importing
from submissions.exchange.codabench import drafts
from submissions.models import Bakeoff
from tests.archives import zip_of

PROGRAM = """
import json, sys, time
def rows(path):
    return dict(line.rstrip("\\n").split("\\t") for line in list(open(path))[1:])
truth, run = rows(sys.argv[1] + "/ref/truth.tsv"), rows(sys.argv[1] + "/res/answer.tsv")
right = sum(run[key] == truth[key] for key in truth) / len(truth)
figures = {"right": right, "wrong": 1 - right, "other": 7, "clock": time.time() % 1 + time.time_ns() % 1000}
json.dump(figures, open(sys.argv[2] + "/scores.json", "w"))
"""
METADATA = "command: python $program/score.py $input $output"
ITEMS = 60


def truth(prefix, wrong=0):
    labels = random.Random(prefix).choices(["yes", "no"], k=ITEMS)
    labels[:wrong] = [{"yes": "no", "no": "yes"}[label] for label in labels[:wrong]]
    return "id\tlabel\n" + "".join(f"{prefix}{number}\t{label}\n" for number, label in enumerate(labels))


def texts(prefix):
    return "id\ttext\n" + "".join(
        f"{prefix}{number}\tText {number} of {prefix}.\n" for number in range(ITEMS)
    )


def phase(name, start, end=None, task=0, **more):
    return {"name": name, "start": start, "end": end, "tasks": [task]} | more


def task(index, folder, **more):
    paths = {"reference_data": f"{folder}/reference", "input_data": f"{folder}/input/"}
    return {"index": index, "name": f"{folder} task", "scoring_program": "program.zip"} | paths | more


def version2(files=(), **keys):
    columns = [
        {"key": "wrong", "title": "Error rate", "index": 1, "sorting": "asc"},
        {"key": "right", "title": "Accuracy", "index": 0},
    ]
    definition = {
        "version": 2,
        "title": "Yes or no",
        "description": "Come and try.",
        "terms": "terms.md",
        "pages": [{"title": "Overview", "file": "pages/overview.html"}],
        "tasks": [task(0, "dev"), task(1, "final")],
        "phases": [
            phase("Development Phase", "2040-01-01", "2040-02-01", starting_kit="kit", max_submissions=0),
            phase("Final", "2040-02-01 12:00:00+02:00", "2-10-2040", 1, hide_output=True, max_submissions=3),
        ],
        "leaderboards": [{"submission_rule": "Force_Best", "primary_index": 1, "columns": columns}],
    }
    return {
        "competition.yaml": yaml.safe_dump(definition | keys),
        "terms.md": "Be *fair*.",
        "pages/overview.html": "<h1>Hello</h1><p>Say <b>yes</b>.</p>",
        "program.zip": zip_of({"metadata": METADATA, "score.py": PROGRAM}),
        "dev/reference/truth.tsv": truth("d"),
        "dev/input/texts.tsv": texts("d"),
        "final/reference/truth.tsv": truth("test"),
        "final/input/texts.tsv": texts("test"),
        "kit/README.md": "Read me.",
        "kit/baseline.py": "print('yes')",
    } | dict(files)


def as_files(bundle):
    kept = {name: data for name, data in bundle.items() if data is not None}
    return [File(name, data.encode() if isinstance(data, str) else data) for name, data in kept.items()]


def read(bundle):
    return drafts.read(as_files(bundle), importing.budget())


def load(bundle) -> Bakeoff:
    return drafts.load(as_files(bundle), importing.budget())


def command(path):
    output = StringIO()
    call_command("load", path, stdout=output)
    return output.getvalue()
