"""The tasks spans and retrieval beside their oracles, in CPU time and with the truth prepared."""

import json
import random
from collections.abc import Callable, Sequence
from statistics import fmean

import numpy as np
import pytrec_eval
from scipy import stats

from benchmarks.tools import targets
from benchmarks.tools.timing import Setup, processor_time, require_agreement, seconds, spell
from scoring import File, Scorer, make_task
from scoring.stats import tallies
from scoring.stats.bootstrap import RESAMPLES
from tests.library.spans import oracle

BATCH_BYTES = 10**6  # A small run is scored many times in a row, so that the clock can measure it.
TIMED_RESAMPLES = 5  # SciPy's time for these is scaled up.
CUT = {"ndcg": "ndcg_cut", "map": "map_cut", "precision": "P", "recall": "recall"}
TREC_NAMES = {"map": "map", "mrr": "recip_rank"} | {
    f"{key}@{cutoff}": f"{name}_{cutoff}" for key, name in CUT.items() for cutoff in (1, 5, 10, 20, 100)
}


def retrieval(setup: Setup) -> None:
    targets.heading("Retrieval")
    folder = setup.data / "recent/checkthat"
    _time_lists("CheckThat!", File.read(folder / "truth.qrels"), File.read(folder / "runs/tfidf.run"))
    _time_lists("1,000,000 lines", *_generated_lists("{}", "{:.6f}"))
    _time_lists("The same, with long ids and scores", *_generated_lists("clueweb12-0000tw-{:08}", "{!r}"))
    _time_lists("The same, with most scores tied", *_generated_lists("{}", "{:.1f}"))


def spans(setup: Setup) -> None:
    targets.heading("Spans")
    folder = setup.data / "recent/mushroom"
    truth, run = File.read(folder / "truth.jsonl"), File.read(folder / "runs/capitals.jsonl")
    _time_spans("Mu-SHROOM", truth, run)
    _time_spans("Mu-SHROOM × 200", _repeated(truth, 200), _repeated(run, 200))


def _generated_lists(document_form: str, score_form: str) -> tuple[File, File]:
    """A thousand documents for each of a thousand queries, and 60 judgements of each."""
    rng = random.Random(0)
    qrels, run = [], []
    for query in range(1000):
        documents = list(map(document_form.format, rng.sample(range(8_000_000), 1020)))
        judged = rng.sample(documents[:100], 40) + documents[1000:]
        qrels += [f"{query} 0 {document} {rng.randrange(4)}\n" for document in judged]
        scores = sorted((20 * rng.random() for _ in range(1000)), reverse=True)
        for rank, (document, score) in enumerate(zip(documents, scores, strict=False), 1):
            run.append(f"{query} Q0 {document} {rank} {score_form.format(score)} bm25\n")
    return File("qrels", "".join(qrels).encode()), File("run", "".join(run).encode())


def _repeated(file: File, times: int) -> File:
    fields = ("model_output_text", "hard_labels")
    records = list(map(json.loads, file.data.splitlines())) * times
    kept = (
        {"id": f"i{row}"} | {key: record[key] for key in fields if key in record}
        for row, record in enumerate(records)
    )
    return File(file.name, "\n".join(map(json.dumps, kept)).encode())


def _time_lists(name: str, truth: File, run: File) -> None:
    """pytrec_eval is the trec_eval that ir-measures calls, and is the quicker of the two."""
    qrels = pytrec_eval.parse_qrel(truth.data.decode().splitlines())
    evaluator = pytrec_eval.RelevanceEvaluator(qrels, TREC_NAMES.values())
    listed = pytrec_eval.parse_run(run.data.decode().splitlines())
    queries = list(qrels)

    def their_scores() -> dict[str, float]:
        by_query = evaluator.evaluate(pytrec_eval.parse_run(run.data.decode().splitlines())).values()
        return {
            key: sum(figures[measure] for figures in by_query) / len(qrels)
            for key, measure in TREC_NAMES.items()
        }

    def of_resample(rows: Sequence[int]) -> float:
        drawn_qrels = {str(draw): qrels[queries[row]] for draw, row in enumerate(rows)}
        drawn_run = {str(draw): listed[queries[row]] for draw, row in enumerate(rows)}
        figures = pytrec_eval.RelevanceEvaluator(drawn_qrels, ["ndcg_cut_10"]).evaluate(drawn_run)
        return fmean(figure["ndcg_cut_10"] for figure in figures.values())

    _report(name, Scorer(make_task("retrieval"), truth), run, "pytrec_eval", their_scores, of_resample)


def _time_spans(name: str, truth: File, run: File) -> None:
    options = {"text": "model_output_text", "answer": "hard_labels", "rank_by": "iou"}
    true = oracle.read(truth.data, "hard_labels")
    given = oracle.read(run.data, "hard_labels")
    pairs = [(true[id], given[id]) for id in true]

    def their_scores() -> dict[str, float]:
        by_id = oracle.read(run.data, "hard_labels")
        return oracle.metrics(true.values(), [by_id[id] for id in true])

    def of_resample(rows: Sequence[int]) -> float:
        return oracle.metrics(*zip(*(pairs[row] for row in rows), strict=True))["iou"]

    scorer = Scorer(make_task("spans", options=options), truth)
    _report(name, scorer, run, "Sets of characters", their_scores, of_resample)


def _report(
    name: str,
    scorer: Scorer,
    run: File,
    peer: str,
    their_scores: Callable[[], dict[str, float]],
    of_resample: Callable[[Sequence[int]], float],
) -> None:
    def our_scores() -> None:
        scorer.task.compute(scorer._answers, tallies.totals(scorer.tally(run, []))[:, None])

    def their_resamples() -> None:
        rows = (np.arange(scorer.rows),)
        stats.bootstrap(rows, of_resample, n_resamples=TIMED_RESAMPLES, vectorized=False, method="percentile")

    [result] = scorer.score([run])
    for key, value in their_scores().items():
        require_agreement(f"{name}, {key}", result.metrics[key], value, 1e-9)
    ours, theirs = (
        _seconds_each(work, 1 + BATCH_BYTES // len(run.data)) for work in (our_scores, their_scores)
    )
    targets.report(f"{name}, all scores", spell(ours), f"{peer}, {spell(theirs)}", theirs / ours, least=2)
    ours = seconds(lambda: scorer.score([run]), 3, processor_time)
    theirs = seconds(their_resamples, 1, processor_time) * RESAMPLES / TIMED_RESAMPLES
    reference = f"`scipy.stats.bootstrap`, {spell(theirs)}"
    targets.report(f"{name}, with its interval", spell(ours), reference, theirs / ours, least=20)


def _seconds_each(work: Callable[[], object], times: int) -> float:
    return seconds(lambda: [work() for _ in range(times)], 5, processor_time) / times
