"""BLEU, chrF and ROUGE beside the reference tools, and beside the compiled scorers where they are installed.

Times are CPU time, of all threads. Every one is of a run that the scorer has not seen.
"""

import inspect
import math
import random
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from itertools import cycle, product
from typing import Any, NamedTuple

from rouge_score.rouge_scorer import RougeScorer
from sacrebleu import corpus_bleu, corpus_chrf

from benchmarks.tools import targets
from benchmarks.tools.timing import Setup, require_agreement, spell, timed
from scoring import File, Scorer, make_task
from scoring.formats.lines import split
from scoring.tasks.mt import Translation

KINDS = ["rouge1", "rouge2", "rougeL", "rougeLsum"]
TARGET = 2  # Times as fast as the compiled scorers.
FEWEST_TIMINGS = 15  # Of a small corpus, with a new scorer for each pass over its runs.
LARGE_LINES = 10_000
ENDINGS = cycle(product(" \v\f", repeat=5))
Lines = list[str]


class Peer(NamedTuple):
    name: str
    figures: Callable[[Lines], dict[str, float]]
    target: float = 0
    tolerance: float = 1e-6


def translation(setup: Setup) -> None:
    targets.heading("Translation, from bytes to tally, in CPU time")
    _note_if_missing("bleuscore")
    first, second, *runs = _files(setup, "wmt22/en-de", "reference_*")
    _translate("WMT22 en-de", "13a", [first], runs)
    _translate("WMT22 en-de, two references", "13a", [first, second], runs)
    truth, *larger_runs = _enlarged([first, *runs[:3]], 10)
    _translate("WMT22 en-de × 10", "13a", [truth], larger_runs)
    truth, *runs = _files(setup, "wmt22-human", "reference.en")
    _translate("WMT22 liv-en, 420 lines", "13a", [truth], runs)
    truth, *runs = _files(setup, "wmt22/en-zh", "reference_*")
    _translate("WMT22 en-zh", "zh", [truth], runs)


def summarization(setup: Setup) -> None:
    targets.heading("ROUGE-1, 2, L and Lsum, from bytes to tally, in CPU time")
    _note_if_missing("rouge_score_rs")
    news = _files(setup, "mixed/cnndm", "truth.txt")
    corpora = {
        "WMT22 en-de, 2,037 lines": _files(setup, "wmt22/en-de", "reference_A.de"),
        "WMT22 liv-en, 420 lines": _files(setup, "wmt22-human", "reference.en"),
        "CNN/DM, 76 summaries": news,
        "CNN/DM × 150": _enlarged(news, 150),
    }
    for name, (truth, *runs) in corpora.items():
        for stem in (False, True):
            _summarize(f"{name}, stemmed" if stem else name, stem, truth, runs)


def _summarize(name: str, stem: bool, truth: Lines, runs: list[Lines]) -> None:
    # The peers drop the letters that are not ASCII, so on such text their scores are only near ours.
    is_ascii = all(line.isascii() for lines in (truth, *runs) for line in lines)
    tolerance = 1e-6 if is_ascii else 0.03
    peers = []
    if len(truth) < LARGE_LINES:  # Else it takes half a minute a run.
        reference_tool = RougeScorer(KINDS, use_stemmer=stem)
        peers.append(Peer("rouge-score", partial(_rouge, reference_tool, truth), tolerance=tolerance))
    if find_spec("rouge_score_rs"):
        compiled = import_module("rouge_score_rs.rouge_scorer").RougeScorer(KINDS, use_stemmer=stem)
        peers.append(Peer("rouge-score-rs", partial(_rouge, compiled, truth), TARGET, tolerance))
    prepare = partial(Scorer, make_task("sum", options={"stem": stem}), _file(truth))
    _compare(name, prepare, Scorer.tally, runs, peers)


def _translate(name: str, tokenizer: str, references: list[Lines], runs: list[Lines]) -> None:
    by_segment = list(map(list, zip(*references, strict=True)))

    def reference_tool(run: Lines) -> dict[str, float]:
        _empty_sacrebleu_caches()
        bleu = corpus_bleu(run, references, tokenize=tokenizer)
        return {"bleu": bleu.score, "chrf": corpus_chrf(run, references).score}

    def bleuscore(run: Lines) -> dict[str, float]:
        figures = import_module("bleuscore").compute(by_segment, run, ref_len_method="closest")
        return {"bleu": 100 * figures["bleu"]}

    def mojo(run: Lines) -> dict[str, float]:
        module = import_module("sacrebleu_mojo")
        return {
            "bleu": module.corpus_bleu(run, references).score,
            "chrf": module.corpus_chrf(run, references).score,
        }

    prepare = partial(Scorer, make_task("mt", options={"tokenize": tokenizer}), list(map(_file, references)))
    peers = [Peer("sacrebleu", reference_tool)] if len(by_segment) < LARGE_LINES else []
    if tokenizer == "13a" and find_spec("sacrebleu_mojo"):  # The compiled scorers have no other tokenizer.
        peers.append(Peer("sacrebleu-mojo", mojo))
    if tokenizer == "13a" and find_spec("bleuscore"):
        peers.append(Peer("bleuscore, BLEU alone", bleuscore, TARGET, tolerance=0.05))
        _compare(f"{name}, BLEU", prepare, _bleu_tally, runs, peers[-1:])
    _compare(f"{name}, BLEU and chrF", prepare, Scorer.tally, runs, peers)


def _bleu_tally(scorer: Scorer, run: File, notices: list[str]) -> object:
    """All that `Scorer.tally` does, but for chrF."""
    assert isinstance(scorer.task, Translation)
    return scorer.task.bleu_columns(scorer._answers, scorer.organizers_checker.read(run, notices), notices)


def _rouge(peer: Any, truth: Lines, run: Lines) -> dict[str, float]:
    truths, predictions = ([line.replace("<n>", "\n") for line in lines] for lines in (truth, run))
    scores = (
        peer.score_batch(truths, predictions)
        if hasattr(peer, "score_batch")
        else list(map(peer.score, truths, predictions))
    )
    return {kind: sum(score[kind].fmeasure for score in scores) / len(scores) for kind in KINDS}


def _compare(
    name: str,
    prepare: Callable[[], Scorer],
    tally: Callable[[Scorer, File, list[str]], object],
    runs: Sequence[Lines],
    peers: Sequence[Peer],
) -> None:
    """Medians. A peer with a target takes turns with us, and a slow one is timed on the first run only."""
    ours: list[float] = []
    theirs: dict[str, list[float]] = {peer.name: [] for peer in peers}
    passes = 1 if len(runs[0]) >= LARGE_LINES else math.ceil(FEWEST_TIMINGS / len(runs))
    for _ in range(passes):
        scorer = prepare()
        for run in map(_unseen, runs):
            ours.append(timed(partial(tally, scorer, _file(run), []), time.process_time)[0])
            for peer in peers:
                if peer.target or not theirs[peer.name]:
                    theirs[peer.name].append(timed(partial(peer.figures, run), time.process_time)[0])
    [result] = scorer.score([_file(runs[0])])
    our_time = statistics.median(ours)
    for peer in peers:
        for key, value in peer.figures(runs[0]).items():
            require_agreement(f"{name}, {key}, {peer.name}", result.metrics[key], value, peer.tolerance)
        their_time = statistics.median(theirs[peer.name])
        reference = f"{peer.name}, {spell(their_time)}"
        targets.report(name, spell(our_time), reference, their_time / our_time, least=peer.target)
    if not peers:
        print(f"| {name} | {spell(our_time)} | | | | |", flush=True)


def _unseen(run: Lines) -> Lines:
    """bleuscore remembers the lines that it has tokenized, so each timing's lines end in other white space."""
    ending = "".join(next(ENDINGS))
    return [line + ending for line in run]


def _note_if_missing(module: str) -> None:
    if not find_spec(module):
        print(f"| The target | | not timed: install `{module.replace('_', '-')}` | | | |")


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


def _files(setup: Setup, folder: str, truths: str) -> list[Lines]:
    """The truths, and then the runs."""
    paths = [path for pattern in (truths, "runs/*") for path in sorted((setup.data / folder).glob(pattern))]
    return [split(path.read_text()) for path in paths]


def _file(lines: Lines) -> File:
    return File("lines", "\n".join(lines).encode())
