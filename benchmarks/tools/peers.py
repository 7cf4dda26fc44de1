"""The reference tools that run as commands, and the figures that they print."""

import re
import subprocess
import sys
from itertools import chain
from pathlib import Path

from benchmarks.tools.corpora import Corpus
from benchmarks.tools.timing import output_of

SIGHAN = "SIGHAN `score`"
SIGHAN_TOLERANCE = 0.002  # It prints three decimals, and its `diff` misaligns a few words.


def sighan_f(script: Path, words: Path | None, truth: Path, run: Path) -> float:
    assert words
    return float(re.findall(rb"F MEASURE:\s*(\S+)", output_of("perl", script, words, truth, run))[0])


def conlleval_input(truth: Path, run: Path) -> bytes:
    """The truth's lines, each with the run's tag added."""
    tags = chain.from_iterable(line.split()[-1:] for line in run.read_text().split("\n"))
    lines = map(str.split, truth.read_text().split("\n"))
    return "\n".join(" ".join([*fields, next(tags)]) if fields else "" for fields in lines).encode()


def conlleval_f(script: Path, columns: bytes) -> float:
    printed = subprocess.run(["perl", script], input=columns, check=True, capture_output=True).stdout
    return float(re.findall(rb"FB1:\s*(\S+)", printed)[0]) / 100


def paired_bootstrap(corpus: Corpus, metrics: list[str]) -> list[list[float]]:
    """Each run's scores, to four decimals."""
    command: list[str | Path] = [
        sys.executable,
        "-m",
        "sacrebleu",
        *corpus.truths,
        "-i",
        *corpus.runs,
        "-m",
        *metrics,
    ]
    table = output_of(*command, "--paired-bs", "--format", "text", "--width", "4", "--no-color").decode()
    scores_by_line = (re.findall(r"([\d.]+) \(\d", line) for line in table.split("\n"))
    return [list(map(float, scores)) for scores in scores_by_line if scores]
