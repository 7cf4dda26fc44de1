"""Pages and API lists over HTTP on loopback, in seeded bakeoffs: unchanged, changed, and a hundred times as large."""

import os
import re
import shutil
import socket
import statistics
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from operator import attrgetter

from benchmarks.site.stage import Stage, start_services
from benchmarks.tools.timing import Setup, output_of
from tests.needs import ROOT
from tests.system.servers import free_port, wait_for

PAGE, JSON = "/b/{}/results/ws/news/closed/", "/api/v1/bakeoffs/{}/results/ws/news/closed"
SORTS = [
    sign + name for name in ("team", "recall", "precision", "interval", "cr", "run") for sign in ("", "-")
]
LOAD_SECONDS = 3
REPEATS = 5


def pages(setup: Setup) -> None:
    with ExitStack() as stack:
        small, large = (
            Stage(stack, setup.scratch / name, **variables)
            for name, variables in start_services(stack, setup.scratch, ["small", "large"]).items()
        )
        small.backstage("seed", setup.scratch, "hundred", 100, 1)
        small.backstage("seed", small.site.folder, "crowd", 10, 10)
        large.backstage("seed", large.site.folder, "crowd", 1000, 10)
        stack.enter_context(small.site.serving())
        _unchanged(small)
        _changed(small)
        stack.enter_context(large.site.serving())
        _growth(small, large)
        _after_ruling(small, large)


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
    page = PAGE.format("hundred")
    after_score, in_new_order, default = [], [], []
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


@dataclass(frozen=True)
class Growth:
    """The seconds that one reader waits for one route, on the small site and on the large one."""

    route: str
    reader: str
    small: float
    large: float

    @property
    def ratio(self) -> float:
        return self.large / self.small

    @property
    def is_met(self) -> bool:
        return self.large <= 2 * self.small


def _growth(small: Stage, large: Stage) -> None:
    small_readers = small.backstage("readers", "crowd")
    large_readers = large.backstage("readers", "crowd")
    small_addresses = small.backstage("addresses", "crowd")
    large_addresses = large.backstage("addresses", "crowd")
    unchanged, changed = [], []
    for (name, address), (_, large_address) in zip(small_addresses, large_addresses, strict=True):
        _, mark, query = address.partition("?")
        # The numbers of compared runs are left out.
        route = name + re.sub(r"\b([ab])=\d+", r"\1", mark + query)
        visits = {
            reader: [(small, address, headers), (large, large_address, large_readers[reader])]
            for reader, headers in small_readers.items()
            if small.get(address, headers)[1].status == 200
        }
        for reader, both in visits.items():
            unchanged.append(Growth(route, reader, *_medians(both, REPEATS)))
        if visits:
            last_reader = list(visits)[-1]
            changed.append(Growth(route, last_reader, *_medians(visits[last_reader], 3, "new_score")))
    _report_growth("a repeated view", unchanged)
    _report_growth("the first view after a new score", changed)


def _report_growth(title: str, growths: list[Growth]) -> None:
    """Lists the routes that miss the target and the next five, each for the reader for whom it grows most."""
    _heading(f"1,000 teams and 10,000 runs, {title}. Target: at most 2", "10 teams and 100 runs")
    worst_by_route = {growth.route: growth for growth in sorted(growths, key=attrgetter("ratio"))}
    worst = sorted(worst_by_route.values(), key=attrgetter("ratio"), reverse=True)
    shown = sum(not growth.is_met for growth in worst) + 5
    for growth in worst[:shown]:
        _line(
            f"`{growth.route}`, {growth.reader}",
            _ms(growth.large),
            _ms(growth.small),
            growth.ratio,
            growth.is_met,
        )
    print(f"| The other {len(worst[shown:])} addresses | | | at most {worst[shown].ratio:.2f} | yes |")


def _after_ruling(small: Stage, large: Stage) -> None:
    _heading("1,000 teams and 10,000 runs, the first view after a ruling", "10 teams and 100 runs")
    for kind, address in (("Page", PAGE.format("crowd")), ("JSON", JSON.format("crowd"))):
        of_small, of_large = _medians([(small, address, {}), (large, address, {})], REPEATS, "new_ruling")
        print(f"| {kind} | {_ms(of_large)} | {_ms(of_small)} | {of_large / of_small:,.2f} | |", flush=True)


def _medians(visits: list[tuple[Stage, str, dict[str, str]]], repeats: int, change: str = "") -> list[float]:
    """The sites take turns, so that a busy machine slows both. `change` names a step that precedes each visit."""

    def time_visit(stage: Stage, address: str, headers: dict[str, str]) -> float:
        if change:
            stage.backstage(change, "crowd")
        return stage.seconds(address, headers)

    if not change:
        for visit in visits:
            time_visit(*visit)
    rounds = [[time_visit(*visit) for visit in visits] for _ in range(repeats)]
    return list(map(statistics.median, zip(*rounds, strict=True)))


@contextmanager
def _bare_view(stage: Stage) -> Iterator[str]:
    """Serves `bare.py` by granian's own WSGI threads, with the site's other options, and yields its address."""
    port = free_port()
    command = [
        word.replace("bakeoff_site.front.rsgi", "benchmarks.site.bare").replace("=rsgi", "=wsgi")
        for word in stage.backstage("web_server", port)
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


def _heading(title: str, reference: str) -> None:
    print(f"\n### {title}\n\n| Work | Bakeoff | {reference} | Ratio | Met |\n|---|---:|---:|---:|---|")


def _line(work: str, ours: str, theirs: str, ratio: float, is_met: bool) -> None:
    print(f"| {work} | {ours} | {theirs} | {ratio:,.2f} | {'yes' if is_met else 'no'} |", flush=True)


def _ms(duration: float) -> str:
    return f"{duration * 1000:,.1f} ms"
