"""BLEU, chrF and ROUGE beside the reference tools, and beside the compiled scorers where they are installed.

Every timing is of a run that the scorer has not seen.
"""

import inspect
import random
import statistics
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rouge_score.rouge_scorer import RougeScorer
from sacrebleu import corpus_bleu, corpus_chrf

from benchmarks.tools.timing import (
    COMMAND,
    Setup,
    heading,
    output_of,
    report,
    require_agreement,
    seconds,
    timed,
)
from scoring import File, Scorer, make_task
from scoring.formats.lines import split

KINDS = ["rouge1", "rouge2", "rougeL", "rougeLsum"]
Lines = list[str]
Peer = Callable[[Lines], dict[str, float]]


def translation(setup: Setup) -> None:
    heading("Translation: BLEU and chrF")
    for pair, tokenizer in (("en-de", "13a"), ("en-zh", "zh")):
        folder = setup.data / "wmt22" / pair
        truths = sorted(folder.glob("reference_*"))
        runs = sorted(folder.glob("runs/*"))
        _translate(f"WMT22 {pair}", tokenizer, list(map(_lines, truths)), list(map(_lines, runs)))
        command = partial(output_of, COMMAND, "score", "mt", *(f"--truth={truth}" for truth in truths), *runs)
        report(f"WMT22 {pair}, whole command for {len(runs)} runs", seconds(command, 3))
    folder = setup.data / "wmt22/en-de"
    larger = _enlarged(
        [_lines(path) for path in [folder / "reference_A.de", *sorted(folder.glob("runs/*"))[:2]]], 10
    )
    _translate("en-de × 10, one reference", "13a", larger[:1], larger[1:])


def summarization(setup: Setup) -> None:
    heading("Summarization: ROUGE-1, 2, L and Lsum")
    folder = setup.data / "mixed/cnndm"
    real = [_lines(path) for path in [folder / "truth.txt", *sorted(folder.glob("runs/*"))]]
    for name, (truth, *runs) in (("CNN/DM, 76 summaries", real), ("CNN/DM × 150", _enlarged(real[:3], 150))):
        for stem in (False, True):
            peers = {"rouge-score": partial(_rouge, RougeScorer(KINDS, use_stemmer=stem), truth)}
            if find_spec("rouge_score_rs"):
                compiled = import_module("rouge_score_rs.rouge_scorer").RougeScorer(KINDS, use_stemmer=stem)
                peers["rouge-score-rs"] = partial(_rouge, compiled, truth)
            scorer = Scorer(make_task("sum", options={"stem": stem}), _file(truth))
            _compare(f"{name}, stemmed" if stem else name, scorer, runs, peers)


def _translate(name: str, tokenizer: str, references: list[Lines], runs: list[Lines]) -> None:
    def reference_tool(run: Lines) -> dict[str, float]:
        bleu = corpus_bleu(run, references, tokenize=tokenizer)
        return {"bleu": bleu.score, "chrf": corpus_chrf(run, references).score}

    def mojo(run: Lines) -> dict[str, float]:
        module = import_module("sacrebleu_mojo")
        return {
            "bleu": module.corpus_bleu(run, references).score,
            "chrf": module.corpus_chrf(run, references).score,
        }

    def bleuscore(run: Lines) -> dict[str, float]:
        by_segment = list(map(list, zip(*references, strict=True)))
        figures = import_module("bleuscore").compute(by_segment, run, ref_len_method="closest")
        return {"bleu": 100 * figures["bleu"]}

    peers: dict[str, Peer] = {"sacrebleu": reference_tool}
    if tokenizer == "13a":  # The compiled scorers have no other tokenizer.
        compiled = {
            "sacrebleu_mojo": ("sacrebleu-mojo", mojo),
            "bleuscore": ("bleuscore, BLEU only", bleuscore),
        }
        peers |= {
            label: peer
            for module, (label, peer) in compiled.items()
            if find_spec(module) and import_module(module)
        }
    scorer = Scorer(make_task("mt", options={"tokenize": tokenizer}), list(map(_file, references)))
    _compare(name, scorer, runs, peers)


def _rouge(peer: Any, truth: Lines, run: Lines) -> dict[str, float]:
    targets, predictions = ([line.replace("<n>", "\n") for line in lines] for lines in (truth, run))
    scores = (
        peer.score_batch(targets, predictions)
        if hasattr(peer, "score_batch")
        else list(map(peer.score, targets, predictions))
    )
    return {kind: sum(score[kind].fmeasure for score in scores) / len(scores) for kind in KINDS}


def _compare(name: str, scorer: Scorer, runs: Sequence[Lines], peers: Mapping[str, Peer]) -> None:
    times: dict[str, list[float]] = {label: [] for label in ["ours", *peers]}
    for run in runs:
        times["ours"].append(seconds(partial(scorer.tally, _file(run), []), 1))
        [result] = scorer.score([_file(run)])
        for label, peer in peers.items():
            _empty_sacrebleu_caches()
            took, figures = timed(partial(peer, run))
            times[label].append(took)
            for key, value in figures.items():
                require_agreement(
                    f"{name}, {key}, {label}", result.metrics[key], value, 0.05 if "only" in label else 1e-6
                )
    medians = {label: statistics.median(durations) for label, durations in times.items()}
    report(f"{name}, bytes to tally", medians.pop("ours"), list(medians.items()))


def _empty_sacrebleu_caches() -> None:
    """sacrebleu remembers the lines that it has tokenized, which would spare it the references on later runs."""
    for name, module in list(sys.modules.items()):
        if not name.startswith("sacrebleu.tokenizers."):
            continue
        for _, tokenizer in inspect.getmembers(module, inspect.isclass):
            if hasattr(tokenizer.__call__, "cache_clear"):
                tokenizer.__call__.cache_clear()


def _enlarged(files: list[Lines], times: int) -> list[Lines]:
    """Seeded copies with their vowels shuffled, so that each copy brings new words and no line repeats."""
    rng = random.Random(times)
    ciphers = [str.maketrans("aeiouy", "".join(rng.sample("aeiouy", 6))) for _ in range(times)]
    return [[line.translate(cipher) for cipher in ciphers for line in lines] for lines in files]


def _lines(path: Path) -> Lines:
    return split(path.read_text())


def _file(lines: Lines) -> File:
    return File("lines", "\n".join(lines).encode())
