"""`bakeoff score` as a whole process, with its intervals and tests, beside the reference tools' commands."""

import compileall
import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import scoring
from benchmarks.tools import peers, targets
from benchmarks.tools.corpora import Corpus, corpus
from benchmarks.tools.timing import COMMAND, Setup, output_of, require_agreement, seconds, spell, timed


def commands(setup: Setup) -> None:
    targets.heading("`bakeoff score` as a whole process")
    compileall.compile_dir(Path(scoring.__file__).parent, quiet=1)  # pip compiled sacrebleu too.
    for times, name in ((1, "PKU"), (3, "PKU × 3")):
        _segmentation(setup, name, corpus(setup, "ws", times))
    for times, name, least in ((1, "MSRA", 1), (10, "MSRA × 10", 2)):
        _entities(setup, name, replace(corpus(setup, "ner", times), training=None), least)
    real = corpus(setup, "mt", most_runs=9)
    _translation(setup, "Nine WMT22 systems, two references", real, ["bleu", "chrf"], 8)
    real = replace(real, truths=real.truths[:1])
    _translation(setup, "The same, one reference", real, ["bleu", "chrf"], 8)
    _translation(setup, "The same", real, ["bleu"], 0)
    larger = corpus(setup, "mt", 2, most_runs=9)
    _translation(setup, "The same × 2", replace(larger, truths=larger.truths[:1]), ["bleu", "chrf"], 8)


def _segmentation(setup: Setup, name: str, files: Corpus) -> None:
    ours, [metrics] = _score(setup, files)
    if not setup.sighan_score:
        return targets.without_peer(name, spell(ours), "--sighan-score")
    work = partial(peers.sighan_f, setup.sighan_score, files.training, files.truths[0], files.runs[0])
    theirs, their_f = _peer(setup, work)
    require_agreement(name, metrics["f1"], their_f, peers.SIGHAN_TOLERANCE)
    return targets.report(name, spell(ours), f"{peers.SIGHAN}, {spell(theirs)}", theirs / ours, least=10)


def _entities(setup: Setup, name: str, files: Corpus, least: float) -> None:
    ours, [metrics] = _score(setup, files)
    if not setup.conlleval:
        return targets.without_peer(name, spell(ours), "--conlleval")
    columns = peers.conlleval_input(files.truths[0], files.runs[0])
    theirs, their_f = _peer(setup, partial(peers.conlleval_f, setup.conlleval, columns))
    require_agreement(name, metrics["f1"], their_f, 0.00005)
    return targets.report(name, spell(ours), f"conlleval.pl, {spell(theirs)}", theirs / ours, least=least)


def _translation(setup: Setup, name: str, files: Corpus, keys: list[str], least: float) -> None:
    """Bakeoff always computes both metrics, and tests all 36 pairs where sacrebleu tests 8."""
    ours, runs = _score(setup, files)
    theirs, scores = _peer(setup, partial(peers.paired_bootstrap, files, keys))
    for metrics, their_scores in zip(runs, scores, strict=True):
        for key, value in zip(keys, their_scores, strict=True):
            require_agreement(f"{name}, {key}", metrics[key], value, 0.00005)
    peer = f"`sacrebleu --paired-bs -m {' '.join(keys)}`, {spell(theirs)}"
    targets.report(name, spell(ours), peer, theirs / ours, least=least)


def _score(setup: Setup, files: Corpus) -> tuple[float, list[dict[str, float]]]:
    """The time to print the table, and each run's metrics from a separate call with --json."""
    options = [f"--truth={truth}" for truth in files.truths]
    if files.training:
        options.append(f"--training={files.training}")
    command = partial(output_of, COMMAND, "score", files.task, *options, *files.runs)
    runs = json.loads(command("--json"))["runs"]
    return seconds(command, 3, setup.clock), [run["metrics"] for run in runs]


def _peer(setup: Setup, work: Callable[[], Any]) -> tuple[float, Any]:
    """The median of three times, or one if it is long."""
    took, outcome = timed(work, setup.clock)
    if took < 2:
        took = seconds(work, 3, setup.clock)
    return took, outcome
