"""A live table under real uploads and readers: 1,000 teams with 10,000 runs, beside 10 teams with 100."""

import http.client
import json
import random
import secrets
import statistics
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from typing import Any

import httpx

from benchmarks.site.stage import Stage, start_services
from benchmarks.tools.timing import Setup

PAGE = "/b/live/results/ws/news/closed/"
JSON = "/api/v1/bakeoffs/live/results/ws/news/closed"
UPLOAD = "/api/v1/bakeoffs/live/entries/ws/news/closed/runs"
SENTENCES = 1000
WARM_UP_SECONDS = 6
SECONDS = 25
UPLOADS_A_SECOND = 2
READ_PAUSE = 1  # On average. A page in a browser refreshes itself only every 15 s.
WATCH_PAUSE = 0.1
MOST_READ_SECONDS = 0.1
MOST_DELAY_SECONDS = 2


@dataclass(frozen=True)
class Reading:
    title: str
    addresses: list[str]
    readers: int
    is_signed_in: bool = False
    refreshes: bool = False


SORTED = [
    f"{PAGE}?sort={order}&page={page}" for order in ("team", "-recall", "-last_upload") for page in (1, 2)
]
READINGS = [
    Reading("Page", [PAGE], 3),
    Reading("Page, signed in", [PAGE], 3, is_signed_in=True),
    Reading("Refresh", [PAGE], 3, refreshes=True),
    Reading("Refresh, signed in", [PAGE], 3, is_signed_in=True, refreshes=True),
    Reading("JSON, 50 rows", [f"{JSON}?limit=50", f"{JSON}?primary=1&limit=50"], 2),
    Reading("JSON, 50 rows, with a token", [f"{JSON}?limit=50&offset=50"], 2, is_signed_in=True),
    Reading("Sorted and paged", SORTED, 2),
    Reading("Every run, paged", [f"{PAGE}?primary=0&page={page}" for page in (1, 2)], 2),
]


@dataclass
class Measured:
    reads: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    delays: list[float] = field(default_factory=list)  # From the storing of a score to its row.
    cores: float = 0

    @property
    def all_reads(self) -> list[float]:
        return [seconds for of_kind in self.reads.values() for seconds in of_kind]


def live(setup: Setup) -> None:
    seed = secrets.randbelow(10**6)
    lines = (setup.data / "sighan/pku/truth.utf8").read_text().splitlines()
    truth = "\n".join(random.Random(seed).sample([line for line in lines if line.strip()], SENTENCES)) + "\n"
    with ExitStack() as stack:
        services = start_services(stack, setup.scratch, ["small", "large"])
        small, large = (
            _measure(
                Stage(stack, setup.scratch / name, BAKEOFF_UPLOAD_RATE="9999", **services[name]),
                truth,
                teams,
                seed,
            )
            for name, teams in (("small", 10), ("large", 1000))
        )

    print(f"\n### A live table, with two uploads a second and 20 readers (seed {seed})\n")
    print("| Work | 10,000 runs | 100 runs | Ratio | Target | Met |\n|---|---:|---:|---:|---|---|")
    ours, theirs = _p95(large.all_reads), _p95(small.all_reads)
    work = f"All {len(large.all_reads)} reads, the 95th percentile"
    _line(work, ours, theirs, "under 100 ms, and at most 2×", ours < MOST_READ_SECONDS and ours <= 2 * theirs)
    ours, theirs = max(large.delays), max(small.delays)
    work = f"From a score to its row, the longest of {len(large.delays)}"
    _line(work, ours, theirs, "at most 2 s", ours <= MOST_DELAY_SECONDS)
    for reading in READINGS:
        ours, theirs = (statistics.median(site.reads[reading.title]) for site in (large, small))
        _line(f"{reading.title}, the median", ours, theirs)
    print(f"| Cores that the site's own processes used | {large.cores:.2f} | {small.cores:.2f} | | | |")


def _measure(stage: Stage, truth: str, teams: int, seed: int) -> Measured:
    count = (WARM_UP_SECONDS + SECONDS) * UPLOADS_A_SECOND
    readings = [reading for reading in READINGS for _ in range(reading.readers)]
    members = sum(reading.is_signed_in for reading in readings)
    uploads, headers = stage.backstage("seed_live", stage.site.folder, truth, teams, count, members, seed)
    measured = Measured()
    is_over = threading.Event()

    with stage.site.serving() as site, ThreadPoolExecutor(len(readings) + 9) as threads:
        stage.seconds(PAGE)
        start = time.time()
        watching = threads.submit(_watch, site.port, teams * 10, count)
        reading_tasks = [
            threads.submit(
                _read,
                site.port,
                reading,
                headers.pop() if reading.is_signed_in else {},
                start,
                measured,
                is_over,
            )
            for reading in readings
        ]
        try:
            with httpx.Client(base_url=site.url, trust_env=False, timeout=60) as client:
                sending = []
                for number, (token, data) in enumerate(uploads):
                    time.sleep(max(0, start + number / UPLOADS_A_SECOND - time.time()))
                    if number == WARM_UP_SECONDS * UPLOADS_A_SECOND:
                        used_before = _cpu_seconds(site.descendants())
                    sending.append(threads.submit(_send, client, token, data))
                measured.cores = (_cpu_seconds(site.descendants()) - used_before) / SECONDS
                for task in sending:
                    task.result()
            seen_at = watching.result()
        finally:
            is_over.set()
        for task in reading_tasks:
            task.result()

    delays = [
        seen - stored for seen, stored in zip(seen_at, stage.backstage("times_of_scores", count), strict=True)
    ]
    measured.delays = delays[WARM_UP_SECONDS * UPLOADS_A_SECOND :]
    return measured


def _send(client: httpx.Client, token: str, data: bytes) -> None:
    fields = {"round": "evaluation", "automatic": "true"}
    headers = {"Authorization": f"Bearer {token}"}
    client.post(UPLOAD, data=fields, files={"file": data}, headers=headers).raise_for_status()


def _read(
    port: int,
    reading: Reading,
    account: dict[str, str],
    start: float,
    measured: Measured,
    is_over: threading.Event,
) -> None:
    credential = "Authorization" if reading.addresses[0].startswith(JSON) else "Cookie"
    headers = {credential: account[credential]} if account else {}
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        while not is_over.wait(random.uniform(0, 2 * READ_PAUSE)):
            asked_at = time.time()
            response, _ = _get(connection, random.choice(reading.addresses), headers)
            if asked_at > start + WARM_UP_SECONDS:
                measured.reads[reading.title].append(time.time() - asked_at)
            if reading.refreshes and response.status == 200:
                headers |= {"Table-Version": response.headers["Table-Version"], "HX-Request": "true"}


def _watch(port: int, seeded: int, uploads: int) -> list[float]:
    """When a visitor first saw one new row, two new rows, and so on."""
    seen_at: list[float] = []
    give_up_at = time.time() + 4 * (WARM_UP_SECONDS + SECONDS)
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        while len(seen_at) < uploads:
            if time.time() > give_up_at:
                raise SystemExit(f"Only {len(seen_at)} of {uploads} uploads came into the table.")
            _, content = _get(connection, f"{JSON}?limit=1", {})
            seen_at += [time.time()] * (json.loads(content)["count"] - seeded - len(seen_at))
            time.sleep(WATCH_PAUSE)
    return seen_at


def _get(
    connection: http.client.HTTPConnection, address: str, headers: dict[str, str]
) -> tuple[http.client.HTTPResponse, bytes]:
    connection.request("GET", address, headers=headers)
    response = connection.getresponse()
    content = response.read()
    if response.status not in (200, 204):
        raise SystemExit(f"{address} answers {response.status}.")
    return response, content


def _cpu_seconds(processes: list[Any]) -> float:
    return float(sum(sum(process.cpu_times()[:2]) for process in processes))


def _p95(seconds: list[float]) -> float:
    return statistics.quantiles(seconds, n=20)[-1]


def _line(work: str, ours: float, theirs: float, target: str = "", is_met: bool = False) -> None:
    verdict = ("yes" if is_met else "**no**") if target else ""
    figures = f"{ours * 1000:,.0f} ms | {theirs * 1000:,.0f} ms | {ours / theirs:.2f}×"
    print(f"| {work} | {figures} | {target} | {verdict} |", flush=True)
