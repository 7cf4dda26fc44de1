"""A corpus for each task, at its real size or made larger with a seed."""

import json
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import tomli_w

from benchmarks.tools.timing import Setup
from scoring import File, Scorer, make_task
from scoring.arrays import to_codes, to_text

HAN = range(0x4E00, 0x9FA6)
VOWELS = "aeiouy"
DATES = (
    "registration_opens",
    "training_release",
    "test_release",
    "deadline",
    "scores_release",
    "results_public",
)
ITEMS, CLASSES = 10_000, 20
# The folder, the truths, the runs, and then the training data or the source.
REAL = {
    "ws": ("sighan/pku", "truth.utf8", "runs/*_O_a.utf8", "training_words.utf8"),
    "ner": ("sighan/msra", "truth_resplit.bio", "runs/*NER_C_a.utf8", "truth_resplit.bio"),
    "joint": ("sighan/msra", "truth.xml", "truth.xml", "truth.xml"),
    "pos": ("mixed/gsdsimp", "truth.conllu", "runs/*", "training.conllu"),
    "qa": ("mixed/xquad-zh", "truth.json", "runs/*", None),
    "mt": ("wmt22/en-de", "reference_*", "runs/*", "source.en"),
    "sum": ("mixed/cnndm", "truth.txt", "runs/*", "input.txt"),
}
TASKS = [*REAL, "label"]
LINE_TASKS = ("mt", "sum")


@dataclass(frozen=True)
class Corpus:
    task: str
    truths: list[Path]
    runs: list[Path]
    training: Path | None = None
    input: Path | None = None

    def scorer(self) -> Scorer:
        training, source = (File.read(path) if path else None for path in (self.training, self.input))
        return Scorer(
            make_task(self.task), list(map(File.read, self.truths)), training=training, input=source
        )


def corpus(
    setup: Setup, task: str, times: int = 1, *, most_runs: int = 1, with_training: bool = True
) -> Corpus:
    """MSRA's test set stands in for its training data, which is 13 times as large."""
    if task == "label":
        return _labels(setup.scratch, ITEMS * times)
    folder, truth_pattern, run_pattern, extra_pattern = REAL[task]

    def files(pattern: str, most: int | None = None) -> list[Path]:
        paths = sorted((setup.data / folder).glob(pattern))
        return [_enlarged_file(setup, path, times, task) for path in paths[:most]]

    truths = files(truth_pattern)
    runs = files(run_pattern, most_runs)
    extra = None
    if extra_pattern and (with_training or task in LINE_TASKS):
        extra = next(iter(files(extra_pattern)), None)
    if task in LINE_TASKS:
        return Corpus(task, truths, runs, input=extra)
    return Corpus(task, truths, runs, training=extra)


def enlarged(text: str, times: int, *, is_latin: bool) -> list[str]:
    """The text, then copies with their vowels or Han characters exchanged, so that each brings new words."""
    copies = [text]
    codes = to_codes(text)
    rng = np.random.default_rng(0)
    exchanged = to_codes(VOWELS) if is_latin else np.array(HAN)
    for _ in range(1, times):
        cipher = np.arange(max(HAN.stop, codes.max() + 1), dtype=np.uint32)
        cipher[exchanged] = rng.permutation(exchanged)
        copies.append(to_text(cipher[codes]))
    return copies


def varied_runs(segmented: Path, number: int, folder: Path) -> list[Path]:
    """Segmentations of differing quality: each drops a random share of the spaces in the given file."""
    codes = to_codes(segmented.read_text().replace("  ", " "))
    rng = np.random.default_rng(number)
    runs = [folder / f"{segmented.stem}-{run}.txt" for run in range(number)]
    for run in runs:
        is_dropped = (codes == ord(" ")) & (rng.random(len(codes)) < rng.uniform(0.005, 0.1))
        run.write_text(to_text(codes[~is_dropped]))
    return runs


def write_manifest(folder: Path, corpora: Sequence[Corpus]) -> Path:
    """The finished bakeoff `large`, where each corpus is called `main` and each run has a team of its own."""

    def linked(path: Path) -> str:
        link = folder / f"{path.parent.name}-{path.name}"
        if not link.exists():
            link.symlink_to(path)
        return link.name

    def section(files: Corpus) -> dict[str, object]:
        truths = list(map(linked, files.truths))
        fields: dict[str, object] = {"task": files.task, "slug": "main", "title": files.task, "truth": truths}
        if files.training:
            fields["training"] = linked(files.training)
        if files.input:
            fields["input"] = linked(files.input)
        return fields

    folder.mkdir(exist_ok=True)
    start = datetime(2020, 1, 1, tzinfo=UTC)
    manifest = {
        "slug": "large",
        "title": "Large",
        "schedule": {name: start + timedelta(days) for days, name in enumerate(DATES)},
        "corpus": list(map(section, corpora)),
        "run": [
            {
                "team": f"Team {number}",
                "task": files.task,
                "corpus": "main",
                "track": "closed",
                "file": linked(run),
            }
            for files in corpora
            for number, run in enumerate(files.runs)
        ],
    }
    (folder / "bakeoff.toml").write_text(tomli_w.dumps(manifest))
    return folder


def _enlarged_file(setup: Setup, path: Path, times: int, task: str) -> Path:
    if times == 1:
        return path
    copy = setup.scratch / f"{path.parent.name}-{times}-{path.name}"
    if copy.exists():
        return copy
    text = path.read_text("utf-8-sig")
    if task == "qa":
        text = json.dumps(json.loads(text), ensure_ascii=False)
    copies = enlarged(text, times, is_latin=task in LINE_TASKS)
    if task == "qa":
        copy.write_text(_joined_json(copies))
    elif task == "joint":
        copy.write_text(re.sub(r"</TEXT>\s*<\?xml.*\s*<TEXT>", "", "".join(copies)))
    else:
        copy.write_text("".join(copies))
    return copy


def _joined_json(copies: list[str]) -> str:
    """SQuAD's articles or a run's answers, with each copy's number before its ids."""
    values = [json.loads(text.replace('"id": "', f'"id": "{number}-')) for number, text in enumerate(copies)]
    articles = [article for value in values for article in value.get("data", [])]
    answers = {
        f"{number}-{question}": answer
        for number, value in enumerate(values)
        for question, answer in value.items()
    }
    return json.dumps({"data": articles} if articles else answers, ensure_ascii=False)


def _labels(folder: Path, items: int) -> Corpus:
    rng = random.Random(items)
    true, known = (rng.choices(range(CLASSES), k=items) for _ in range(2))
    given = [label if rng.random() < 0.8 else rng.randrange(CLASSES) for label in true]
    truth, run, training = paths = [folder / f"{items}-{name}.csv" for name in ("truth", "run", "training")]
    for path, labels in zip(paths, (true, given, known), strict=True):
        path.write_text(
            "id,label\n" + "".join(f"{number},class {label}\n" for number, label in enumerate(labels))
        )
    return Corpus("label", [truth], [run], training)
