"""Ranking many runs, comparing two, and analysing one."""

import os
import sys
from functools import partial
from pathlib import Path

import httpx
import numpy as np
import scipy.stats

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
from scoring import File, make_task
from scoring.analysis import Analyst
from scoring.arrays import Floats, Ints
from scoring.comparison import compare
from scoring.stats.permutation import PERMUTATIONS
from scoring.stats.ranks import Ranking
from tests.bakeoffs import started_days_ago, write_manifest
from tests.system.servers import Site

RUNS, SENTENCES = 1000, 2000
RIGHT, WRONG = "我们 喜欢 春天 。\n", "我们 喜欢 春 天 。\n"


def ranking(setup: Setup) -> None:
    heading("Ranks, comparisons and analysis")
    _many_runs(setup)
    _two_runs(setup)
    _all_pairs(setup)


def _all_pairs(setup: Setup) -> None:
    folder = setup.data / "wmt22" / "en-de"
    truth = sorted(folder.glob("ref*"))[0]
    runs = sorted((folder / "runs").iterdir())
    ours = partial(output_of, COMMAND, "score", "mt", "--truth", truth, *runs)
    peer: list[str | Path] = [
        Path(sys.executable).with_name("sacrebleu"),
        truth,
        "-i",
        *runs,
        "-f",
        "text",
        "-m",
        "bleu",
        "--paired-ar",
    ]
    report(
        "`bakeoff score`, nine WMT22 systems, all 36 pairs",
        seconds(ours, 3),
        [("`sacrebleu --paired-ar`, BLEU alone, 8 pairs", seconds(partial(output_of, *peer), 1))],
    )


def _many_runs(setup: Setup) -> None:
    random = np.random.default_rng(1)
    texts = [
        "".join(np.where(random.random(SENTENCES) < rate, WRONG, RIGHT))
        for rate in random.uniform(0.1, 0.4, RUNS)
    ]
    scorer = Analyst(make_task("ws"), File("truth", (RIGHT * SENTENCES).encode()))
    results = (scorer.score([File("run", text.encode())])[0] for text in texts)
    evidence = [result.evidence for result in results if result.evidence]
    report(f"Rank {RUNS:,} runs from their replicates", seconds(lambda: Ranking(evidence).ranges, 5))
    report(
        f"The same for {RUNS:,} copies of one run", seconds(lambda: Ranking(evidence[:1] * RUNS).ranges, 3)
    )

    runs = [{"team": f"Team {number}", "text": text} for number, text in enumerate(texts)]
    server = Site(setup.scratch)
    server.load(
        write_manifest(setup.scratch / "many", start=started_days_ago(60), truth=RIGHT * SENTENCES, runs=runs)
    )
    with server.serving(), httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client:
        page = "/b/spring/results/ws/news/{}/"
        # Each web process must first import its code and compile its templates.
        for _ in range(4 * (os.cpu_count() or 1)):
            httpx.get(server.url + page.format("open"), trust_env=False, timeout=60).raise_for_status()
        view = partial(client.get, page.format("closed"))
        report("Their standings page, the first view, which reads and ranks them", seconds(view, 1))
        view().raise_for_status()
        report("Their standings page, later views", seconds(view, 9))


def _two_runs(setup: Setup) -> None:
    folder = setup.data / "sighan" / "pku"
    analyst = Analyst(
        make_task("ws"),
        File.read(folder / "truth.utf8"),
        training=File.read(folder / "training_words.utf8"),
        encoding="gb18030",
    )
    runs = [File.read(path) for path in sorted((folder / "runs").glob("*_C_*"))]
    results = analyst.score(runs)
    counts = np.vstack([np.asarray(result.tally)[:, :3] for result in results]).astype(np.float64)
    sentences = np.arange(len(counts) // 2)

    def gap(first: Ints, second: Ints, axis: int) -> Floats:
        sums = (counts[sample].sum(axis=-2).T for sample in (first, second))
        return np.asarray(np.subtract(*(2 * right / (true + predicted) for true, predicted, right in sums)))

    options = {"permutation_type": "samples", "n_resamples": PERMUTATIONS - 1, "batch": 500, "rng": 1}
    peer_time, peer = timed(
        lambda: scipy.stats.permutation_test((sentences, sentences + len(sentences)), gap, **options)
    )
    [ours] = compare(analyst, results, [(0, 1)])
    require_agreement("p", ours.p if ours else None, peer.pvalue, 0.02)
    report(
        "Compare two PKU runs: 10,000 permutations",
        seconds(lambda: compare(analyst, results, [(0, 1)]), 5),
        [("`scipy.stats.permutation_test`", peer_time)],
    )
    analyst.review(runs[0])
    breakdown = seconds(lambda: analyst.breakdown(analyst.review(runs[0]), results[0].tally), 5)
    report("Break one PKU run down, with intervals", breakdown)
