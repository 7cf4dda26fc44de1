"""Uploads over HTTP, on PostgreSQL and Redis: one at a time beside the reference tools, and in a deadline rush."""

import itertools
import statistics
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import httpx

from benchmarks.site.drill import SCORING_SECONDS, TEAMS, pku
from benchmarks.tools.peers import SIGHAN
from benchmarks.tools.timing import Setup, heading, output_of, report, seconds, timed
from tests.system import servers
from tests.system.faults.crowd import ROUNDS, Crowd
from tests.system.visitor import Visitor

WARM_UP = 6  # Each web and worker process prepares a corpus once.
READERS = 4
READ_PAUSE = 0.2
READ = ("/b/sighan/results/ws/pku/open/", "/api/v1/bakeoffs/sighan/results/ws/pku/closed", "/b/spring/", "/")


def latency(setup: Setup) -> None:
    heading("From an upload to its score with the interval")
    words = setup.data / "sighan/pku"
    texts = setup.data / "wmt22/en-de"
    segmented = sorted(words.glob("runs/*"))
    translated = sorted(texts.glob("runs/*"))
    sacrebleu = [Path(sys.executable).with_name("sacrebleu"), *sorted(texts.glob("reference_*"))]
    bleu_and_chrf = partial(output_of, *sacrebleu, "-i", translated[0], "-m", "bleu", "chrf")
    peers = {"mt": [("sacrebleu, BLEU and chrF", bleu_and_chrf)], "ws": []}
    if setup.sighan_score:
        arguments = (words / "training_words.utf8", words / "truth.utf8", segmented[0])
        peers["ws"].append((SIGHAN, partial(output_of, "perl", setup.sighan_score, *arguments)))
    with _site(setup) as site:
        for slug, place, runs, target in (
            ("wmt22", "mt/en-de", translated, 3),
            ("sighan", "ws/pku", segmented, 20),
        ):
            site.load(setup.data / slug)
            site.ask("lift_quotas", slug)
            team = Visitor(site.url, slug, f"{place}/open", slug)
            files = itertools.cycle(runs)
            bearer = {"Authorization": f"Bearer {team.token()}"}
            ways = {
                "page": partial(_by_page, team, files),
                "API": partial(_by_api, team, files, slug, place, bearer),
            }
            report(f"{place}, the first", seconds(ways["page"], 1))
            seconds(ways["page"], WARM_UP)
            theirs = [(name, seconds(work, 3)) for name, work in peers[place[:2]]]
            for way, work in ways.items():
                report(f"{place}, by the {way}. Target: {target}×", seconds(work, 15), theirs)


def rush(setup: Setup) -> None:
    crowd = Crowd(setup.scratch, production=True, truths=pku(setup), teams=TEAMS, seconds=SCORING_SECONDS)
    crowd.quotas = Counter(ROUNDS)
    reads: list[float] = []
    is_over = threading.Event()

    def read() -> None:
        with httpx.Client(base_url=crowd.site.url, trust_env=False, timeout=60) as client:
            for address in itertools.cycle(READ):
                start = time.perf_counter()
                client.get(address).raise_for_status()
                reads.append(time.perf_counter() - start)
                if is_over.wait(READ_PAUSE):
                    return

    with (
        crowd.serving() as site,
        ThreadPoolExecutor(READERS) as readers,
        ThreadPoolExecutor(TEAMS) as senders,
    ):
        site.load(setup.data / "sighan")
        reading = [readers.submit(read) for _ in range(READERS)]
        start = time.perf_counter()
        try:
            list(senders.map(crowd.send, crowd.uploads))
            crowd.wait_until_drained()
        finally:
            is_over.set()
        duration = time.perf_counter() - start
        for reader in reading:
            reader.result()
        figures = crowd.check()
    print(
        "\n### A deadline rush: runs of PKU's size from 50 clients\n\n| | Measured | Target |\n|---|---:|---:|"
    )
    print(f"| Uploads that met an error | {figures['uploads repeated']} of {figures['uploads']} | 0 |")
    print(f"| Runs scored, with their receipts mailed | {figures['receipts'] / duration:.1f} a second | 10 |")
    print(
        f"| {len(reads)} reads, the 95th percentile | {statistics.quantiles(reads, n=20)[-1] * 1000:.0f} ms | 250 ms |"
    )


def fairness(setup: Setup) -> None:
    heading("One team's upload, to its score, while others keep the site busy")
    crowd = Crowd(setup.scratch, production=True, truths=pku(setup), teams=20, seconds=SCORING_SECONDS)
    crowd.quotas = dict.fromkeys(ROUNDS, 1000)
    crowd.variables["BAKEOFF_UPLOAD_RATE"] = "9999"
    with crowd.serving() as site, ThreadPoolExecutor(4) as senders:
        team = Visitor(site.url, "spring", "ws/news/closed", inbox=crowd.inbox)
        run = setup.scratch / "run.txt"
        run.write_bytes(crowd.run_for("practice"))
        upload = partial(_by_page, team, itertools.repeat(run), "practice")
        list(senders.map(crowd.send, crowd.uploads))
        seconds(upload, WARM_UP)
        crowd.wait_until_drained()
        report("On an idle site", seconds(upload, 9))
        for name, start in (
            ("a correction rescores 200 runs", "correct"),
            ("200 runs of one team wait", "flood"),
        ):
            site.ask(start)
            durations: list[float] = []
            while not durations or any(map(crowd.depths().get, ["jobs", "uploads"])):
                durations.append(timed(upload)[0])
            report(f"While {name}: the median of {len(durations)}", statistics.median(durations))
            report(f"While {name}: the longest", max(durations))


@contextmanager
def _site(setup: Setup) -> Iterator[Any]:
    redis = servers.Redis(setup.scratch)
    redis.start()
    try:
        with servers.postgresql() as address:
            variables = {
                "DATABASE_URL": f"{address}/postgres",
                "REDIS_URL": redis.url,
                "BAKEOFF_API_RATE": "9999",
            }
            with servers.Site(setup.scratch, **variables).serving() as site:
                yield site
    finally:
        redis.stop()


def _by_page(team: Any, files: Iterator[Path], round: str = "post") -> None:
    receipt = team.upload(next(files).read_bytes(), round)
    servers.wait_for(lambda: team.has_score(receipt), "the score", pause=0.01)


def _by_api(team: Any, files: Iterator[Path], slug: str, place: str, bearer: dict[str, str]) -> None:
    # The declaration changes, so that the site does not take the upload for a repeat.
    fields = {"round": "post", "automatic": "true", "declaration": str(time.time())}
    address = f"/api/v1/bakeoffs/{slug}"
    file = {"file": next(files).read_bytes()}
    run = team.client.post(
        f"{address}/entries/{place}/open/runs", data=fields, files=file, headers=bearer
    ).json()
    ask = partial(team.client.get, f"{address}/runs/{run['number']}", headers=bearer)
    servers.wait_for(lambda: ask().json()["score"], "the score", pause=0.01)
