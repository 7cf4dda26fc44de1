"""Pages and API lists over HTTP on loopback, in seeded bakeoffs: unchanged, changed, and a hundred times as large."""

import http.client
import multiprocessing
import os
import re
import shutil
import socket
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import django
import psycopg
import pytest

from benchmarks.timing import Setup, output_of
from tests.needs import ROOT
from tests.system.servers import Redis, Site, free_port, postgresql, wait_for

PAGE, JSON = "/b/{}/results/ws/news/closed/", "/api/v1/bakeoffs/{}/results/ws/news/closed"
SORTS = [
    sign + name for name in ("team", "recall", "precision", "interval", "cr", "run") for sign in ("", "-")
]
LOAD_SECONDS = 3
REPEATS = 5


class Stage:
    """A running site, with a process that works in its database."""

    def __init__(self, stack: ExitStack, folder: Path, **variables: str) -> None:
        folder.mkdir()
        self.site = Site(folder, BAKEOFF_API_RATE="1000000", **variables)
        spawn = multiprocessing.get_context("spawn")
        self.process = stack.enter_context(ProcessPoolExecutor(1, spawn, _set_up, (self.site.environment,)))
        self.connection = http.client.HTTPConnection("127.0.0.1", self.site.port, timeout=120)
        stack.callback(self.connection.close)

    def backstage(self, function: str, *arguments: object) -> Any:
        return self.process.submit(_call, function, *arguments).result()

    def get(
        self, address: str, headers: dict[str, str] | None = None
    ) -> tuple[float, http.client.HTTPResponse]:
        """On one connection, and so from one web process."""
        start = time.perf_counter()
        self.connection.request("GET", address, headers=headers or {})
        response = self.connection.getresponse()
        response.read()
        return time.perf_counter() - start, response

    def seconds(self, address: str, headers: dict[str, str] | None = None) -> float:
        duration, response = self.get(address, headers)
        if response.status != 200:
            raise SystemExit(f"{address} answers {response.status}.")
        return duration


def pages(setup: Setup) -> None:
    with ExitStack() as stack:
        small, large = (
            Stage(stack, setup.scratch / name, **variables)
            for name, variables in _services(stack, setup.scratch, ["small", "large"]).items()
        )
        small.backstage("seed", setup.scratch, "hundred", 100, 1)
        small.backstage("seed", small.site.folder, "crowd", 10, 10)
        large.backstage("seed", large.site.folder, "crowd", 1000, 10)
        stack.enter_context(small.site.serving())
        _unchanged(small)
        _changed(small)
        stack.enter_context(large.site.serving())
        _growth(small, large)


def _services(stack: ExitStack, folder: Path, names: list[str]) -> dict[str, dict[str, str]]:
    """For each site, the variables that give it a database and a cache of its own."""
    variables: dict[str, dict[str, str]] = {name: {} for name in names}
    try:
        server = stack.enter_context(postgresql())
        with psycopg.connect(f"{server}/postgres", autocommit=True) as database:
            for name in names:
                database.execute(f"CREATE DATABASE {name}".encode())
                variables[name]["DATABASE_URL"] = f"{server}/{name}"
    except (pytest.skip.Exception, pytest.fail.Exception) as missing:
        print(f"\nPages are timed on SQLite: {missing}.")
    try:
        redis = Redis(folder)
        redis.start()
        stack.callback(redis.stop)
        for number, name in enumerate(names):
            variables[name]["REDIS_URL"] = f"{redis.url.removesuffix('/0')}/{number}"
    except (pytest.skip.Exception, pytest.fail.Exception) as missing:
        print(f"\nPages are timed without Redis: {missing}.")
    return variables


def _unchanged(stage: Stage) -> None:
    _heading(
        "Public standings of 100 runs, unchanged. Target: at least 0.2 of the bare view", "Bare Django view"
    )
    if not shutil.which("wrk"):
        print("| Not timed: the program wrk is not installed | | | | |")
        return
    with _bare_view(stage) as bare:
        for kind, address in (("Page", PAGE.format("hundred")), ("JSON", JSON.format("hundred"))):
            tag = stage.get(address)[1].getheader("ETag", "")
            is_tagged = tag and stage.get(address, {"If-None-Match": tag})[1].status == 304
            rounds = [(_rate(stage.site.url + address), _rate(bare)) for _ in range(3)]
            ours, theirs = map(statistics.median, zip(*rounds, strict=True))
            work = f"{kind}, {'with an' if is_tagged else 'with no working'} ETag"
            _line(
                work,
                f"{ours:,.0f}/s",
                f"{theirs:,.0f}/s",
                ours / theirs,
                bool(is_tagged) and ours >= theirs / 5,
            )
    stage.connection.close()  # The server may have closed it in the meantime.


def _changed(stage: Stage) -> None:
    _heading(
        "The first view of 100 ranked runs, 50 to a page. Target: at most 0.5 of the default rendering",
        "django-tables2's default, 100 rows",
    )
    page, after_score, in_new_order, default = PAGE.format("hundred"), [], [], []
    stage.seconds(page)
    for sort in SORTS:
        stage.backstage("new_score", "hundred")
        after_score.append(stage.seconds(page))
        in_new_order.append(stage.seconds(f"{page}?sort={sort}"))
        default.append(stage.backstage("default_rendering", "hundred", 100))
    theirs = statistics.median(default)
    for work, times in (("After a new score", after_score), ("In a new sort order", in_new_order)):
        ours = statistics.median(times)
        _line(f"{work}, the whole request", _ms(ours), _ms(theirs), ours / theirs, ours <= theirs / 2)


def _growth(small: Stage, large: Stage) -> None:
    """Each address is timed for the reader for whom it grows most."""
    stages, timings = (small, large), []
    readers = [stage.backstage("readers", "crowd") for stage in stages]
    for (name, address), (_, other) in zip(
        *(own.backstage("addresses", "crowd") for own in stages), strict=True
    ):
        query = re.sub(r"\?a=.*", "", address[len(address.partition("?")[0]) :])
        visits = {
            reader: list(zip(stages, (address, other), (own[reader] for own in readers), strict=True))
            for reader in readers[0]
            if small.get(address, readers[0][reader])[1].status == 200
        }
        for reader, both in visits.items():
            timings.append((name + query, "Unchanged", reader, _medians(both, REPEATS, is_changed=False)))
        for reader, both in list(visits.items())[-1:]:
            timings.append((name + query, "Changed", reader, _medians(both, 3, is_changed=True)))
    for state, title in (("Unchanged", "a repeated view"), ("Changed", "the first view after a new score")):
        _heading(f"1,000 teams and 10,000 runs, {title}. Target: at most 2", "10 teams and 100 runs")
        worst = {}
        for name, _, reader, (few, many) in sorted(
            (own for own in timings if own[1] == state), key=lambda own: own[3][1] / own[3][0]
        ):
            worst[name] = (f"`{name}`, {reader}", _ms(many), _ms(few), many / few, many <= 2 * few)
        lines = sorted(worst.values(), key=lambda line: -line[3])
        shown = sum(not line[4] for line in lines) + 5
        for line in lines[:shown]:
            _line(*line)
        print(f"| The other {len(lines[shown:])} addresses | | | at most {lines[shown][3]:.2f} | yes |")


def _medians(visits: list[tuple[Stage, str, dict[str, str]]], repeats: int, is_changed: bool) -> list[float]:
    """The sites take turns, so that a busy machine slows both."""

    def visit(stage: Stage, address: str, headers: dict[str, str]) -> float:
        if is_changed:
            stage.backstage("new_score", "crowd")
        return stage.seconds(address, headers)

    if not is_changed:
        for own in visits:
            visit(*own)
    rounds = [[visit(*own) for own in visits] for _ in range(repeats)]
    return list(map(statistics.median, zip(*rounds, strict=True)))


@contextmanager
def _bare_view(stage: Stage) -> Iterator[str]:
    """Under the site's own web server, with the same options."""
    port = free_port()
    command = [
        word.replace("bakeoff_site.wsgi", "benchmarks.bare") for word in stage.backstage("web_server", port)
    ]
    with subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(ROOT)}) as server:
        try:
            wait_for(lambda: _listens(port), "the bare view")
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.terminate()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _rate(url: str) -> float:
    output = output_of("wrk", "-t1", "-c16", f"-d{LOAD_SECONDS}s", url).decode()
    if "Non-2xx" in output:
        raise SystemExit(f"{url} gave errors under load:\n{output}")
    return float(re.findall(r"Requests/sec:\s*([\d.]+)", output)[0])


def _set_up(environment: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(environment, DJANGO_SETTINGS_MODULE="bakeoff_site.settings")
    django.setup()


def _call(function: str, *arguments: object) -> object:
    return getattr(import_module("benchmarks.backstage"), function)(*arguments)


def _heading(title: str, reference: str) -> None:
    print(f"\n### {title}\n\n| Work | Bakeoff | {reference} | Ratio | Met |\n|---|---:|---:|---:|---|")


def _line(work: str, ours: str, theirs: str, ratio: float, is_met: bool) -> None:
    print(f"| {work} | {ours} | {theirs} | {ratio:,.2f} | {'yes' if is_met else 'no'} |", flush=True)


def _ms(duration: float) -> str:
    return f"{duration * 1000:,.1f} ms"
