"""A corrected truth: the 2006 bakeoff's 144 runs, of about 100,000 words each, are scored again and ranked."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.tools import isolation, peers, targets
from benchmarks.tools.corpora import Corpus, corpus, varied_runs, write_manifest
from benchmarks.tools.isolation import Work
from benchmarks.tools.timing import Setup, require_agreement, spell, timed
from scoring import File, rank_ranges
from scoring.stats import ranks

RUNS = 144
Outcome = tuple[list[float | None], list[tuple[int, int] | None]]  # Each run's F and rank range.


def rescoring(setup: Setup) -> None:
    targets.heading(f"Rescoring and ranking {RUNS} runs of PKU")
    old = corpus(setup, "ws")
    old = replace(old, runs=old.runs + varied_runs(old.truths[0], RUNS - 1, setup.scratch))
    new = replace(old, truths=[setup.scratch / "corrected.txt"])
    new.truths[0].write_text(old.truths[0].read_text().replace("中国", "中 国"))
    load = partial(
        isolation.site_command, setup.scratch, "load", write_manifest(setup.scratch / "old", [old])
    )
    isolation.cost(setup, load, once=True)

    library = isolation.cost(setup, partial(_in_the_library, new))
    site = isolation.cost(setup, partial(_on_the_site, setup.scratch, new.truths[0]), once=True)
    if site.outcome != library.outcome:
        raise SystemExit("The site's scores or ranks differ from the library's.")
    lines = {"In the library": library.seconds, "On the site, with the new edition, all stored": site.seconds}
    if not setup.sighan_score:
        for name, ours in lines.items():
            targets.without_peer(name, spell(ours), "--sighan-score")
        return
    peer = partial(peers.sighan_f, setup.sighan_score, new.training, new.truths[0])
    theirs, scores = timed(lambda: list(map(peer, new.runs[:2])), setup.clock)
    for our_f, their_f in zip(library.outcome[0], scores, strict=False):
        require_agreement("Rescoring", our_f, their_f, peers.SIGHAN_TOLERANCE)
    for name, ours in lines.items():
        targets.report(
            name, spell(ours), f"{peers.SIGHAN} on two runs, {spell(theirs)}", theirs / ours, least=1
        )


def _in_the_library(files: Corpus) -> Work:
    def work() -> Outcome:
        results = files.scorer().score(list(map(File.read, files.runs)))
        return [result.metrics["f1"] for result in results], rank_ranges(results)

    return work


def _on_the_site(folder: Path, truth: Path) -> Work:
    """What a worker does with a correction."""
    isolation.start_django(folder)
    from submissions.domain.background.jobs import Progress
    from submissions.domain.corrections.rescoring import rescore_all, switch
    from submissions.domain.datasets import editions
    from submissions.domain.datasets.sources import Sources
    from submissions.models import Edition, Role, Split

    def work() -> Outcome:
        old = Edition.objects.get()
        sources = Sources.of(old)
        files = [(role, File.read(truth) if role == Role.TRUTH else file) for role, file in sources.files]
        new = editions.find_or_make(old.corpus, Split.TEST, replace(sources, files=files), Progress())
        switch(old.corpus, [rescore_all(new)])
        scores = new.scores.exclude(run=None).order_by("run")
        values = [score.value for score in scores]
        evidence = [score.evidence(new) for score in scores]
        return values, list(ranks.rank_ranges(evidence))

    return work
