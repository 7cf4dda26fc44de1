"""The remaining tasks, without a peer, at their usual size and at ten times it."""

import json
import random
from functools import partial

from benchmarks.timing import COMMAND, Setup, heading, output_of, report, seconds
from scoring import File, Scorer, make_task


def other_tasks(setup: Setup) -> None:
    heading("Other tasks")
    mixed, xml = setup.data / "mixed", File.read(setup.data / "sighan/msra/truth.xml")
    tagged = [File.read(mixed / "gsdsimp" / name) for name in ("truth.conllu", "runs/perceptron.tsv")]
    questions = [File.read(mixed / "xquad-zh" / name) for name in ("truth.json", "runs/mt5-base.json")]
    cases = {
        "`pos`, GSDSimp": ("pos", tagged),
        "`pos`, GSDSimp × 10": ("pos", [File(file.name, file.data * 10) for file in tagged]),
        "`qa`, XQuAD Chinese": ("qa", questions),
        "`qa`, XQuAD Chinese × 10": ("qa", _more_questions(questions[0], questions[1], times=10)),
        "`joint`, MSRA as XML": ("joint", [xml, xml]),
        "`label`, 10,000 items in 20 classes": ("label", _labels(10_000)),
        "`label`, 100,000 items in 20 classes": ("label", _labels(100_000)),
    }
    for name, (task, (truth, run)) in cases.items():
        scorer = Scorer(make_task(task), truth)
        report(f"{name}, with the interval", seconds(partial(scorer.score, [run]), 5))
    report(
        "`convert`, MSRA to tags, whole command",
        seconds(partial(output_of, COMMAND, "convert", xml.name, "--to", "ner"), 3),
    )


def _more_questions(truth: File, run: File, times: int) -> list[File]:
    articles: list[object] = []
    answers: dict[str, str] = {}
    for copy in range(times):
        articles += json.loads(truth.data.replace(b'"id": "', b'"id": "%d' % copy))["data"]
        answers |= {f"{copy}{id}": answer for id, answer in json.loads(run.data).items()}
    return [File("json", json.dumps(value).encode()) for value in ({"data": articles}, answers)]


def _labels(items: int) -> list[File]:
    rng = random.Random(items)
    true = [rng.randrange(20) for _ in range(items)]
    given = [label if rng.random() < 0.8 else rng.randrange(20) for label in true]
    tables = (
        "id,label\n" + "".join(f"{n},class {label}\n" for n, label in enumerate(own)) for own in (true, given)
    )
    return [File("csv", table.encode()) for table in tables]
