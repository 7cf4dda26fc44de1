"""The results are released: 200 visitors come at once, and the organizers make the static copy."""

import html
import itertools
import random
import re
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import httpx

from benchmarks.site.stage import Stage, start_services
from benchmarks.tools import targets
from benchmarks.tools.timing import Setup, spell, timed
from tests.system.servers import wait_for

VISITORS, SECONDS = 200, 10
MOST_SECONDS = 0.5
TOP_RUNS = 10
WAITING = "The analysis is being made"
COPIED_CORPORA, COPIED_TEAMS, RUNS_A_TEAM = 30, 70, 3
MOST_COPY_SECONDS = 60


@dataclass(frozen=True)
class Visit:
    answered: float  # Seconds from the visitor's arrival.
    filled: float
    has_waited: bool
    has_failed: bool


def results_day(setup: Setup) -> None:
    with ExitStack() as stack:
        variables = start_services(stack, setup.scratch, ["day"])["day"]
        stage = Stage(stack, setup.scratch / "day", **variables)
        _backstage(stage, "seed_mixed", stage.site.folder, setup.data / "sighan/pku/truth.utf8", 30, 2)
        site = stack.enter_context(stage.site.serving())
        wait_for(lambda: _backstage(stage, "foresee") == 0, "the foreseen analyses", 900, pause=2)
        addresses = _addresses(_backstage(stage, "ranked_numbers"))
        client = stack.enter_context(httpx.Client(base_url=site.url, trust_env=False, timeout=60))
        _backstage(stage, "release")
        visits = _crowd(client, addresses)
        alone = [_visit(client, address, time.perf_counter()).answered for address in addresses]

    targets.heading(
        f"Results day: {VISITORS} visitors open different pages within {SECONDS} s of the release"
    )
    reference = _percentile(alone)
    waits = [visit.filled for visit in visits if visit.has_waited]
    lines = {
        "To the answer, the 95th percentile": _percentile([visit.answered for visit in visits]),
        "To the whole page, the 95th percentile": _percentile([visit.filled for visit in visits]),
    }
    for work, figure in lines.items():
        _line(work, figure, f"{spell(reference)}, alone and seen before", reference, MOST_SECONDS)
    if waits:
        for work, figure in (("the median", statistics.median(waits)), ("the longest", max(waits))):
            _line(f"{len(waits)} pages that filled themselves in, {work}", figure, "the same", reference)
    errors = sum(visit.has_failed for visit in visits)
    print(f"| Errors | {errors} | | | 0 | {'**no**' if errors else 'yes'} |")


def static_copy(setup: Setup) -> None:
    runs = COPIED_CORPORA * COPIED_TEAMS * RUNS_A_TEAM
    with ExitStack() as stack:
        tenth, cold = _copy(stack, setup.scratch / "tenth", COPIED_CORPORA // 10)
        whole, whole_cold = _copy(stack, setup.scratch / "whole", COPIED_CORPORA)
    targets.heading(
        f"The static copy of {COPIED_CORPORA} corpora and {runs:,} runs, by `bakeoff-site static`"
    )
    _line("With its analyses stored", whole, f"{spell(tenth)} for a tenth", tenth, MOST_COPY_SECONDS)
    _line("Making every analysis itself", whole_cold, f"{spell(cold)} for a tenth", cold, MOST_COPY_SECONDS)


def _copy(stack: ExitStack, folder: Path, corpora: int) -> tuple[float, float]:
    """The seconds of the second copy, and of the first, which finds no analysis."""
    stage = Stage(stack, folder)
    _backstage(stage, "seed_languages", folder, corpora, COPIED_TEAMS, RUNS_A_TEAM)
    _backstage(stage, "release")

    def copy(name: str) -> float:
        duration, result = timed(lambda: stage.site.run("static", "large", folder / name))
        if result.returncode:
            raise SystemExit(result.stderr)
        _require_whole(folder / name, corpora * COPIED_TEAMS * RUNS_A_TEAM)
        return duration

    first = copy("first")
    return copy("second"), first


def _require_whole(folder: Path, runs: int) -> None:
    names = {str(path.relative_to(folder)) for path in folder.rglob("*")}
    if sum(name.startswith("run-") for name in names) != runs:
        raise SystemExit("The copy lacks a run.")
    for path in folder.glob("*.html"):
        text = path.read_text()
        links = {html.unescape(link) for link in re.findall(r'(?:href|src)="([^"#]+)', text)}
        if WAITING in text or not links <= names:
            raise SystemExit(f"{path.name} waits, or has a dead link.")


def _addresses(tables: list[list[int]]) -> list[str]:
    """Half are runs' pages. Of the comparisons, half are in a table's matrix, and the others are any two runs."""
    rng = random.Random(0)
    in_matrix = [pair for runs in tables for pair in itertools.combinations(runs[:TOP_RUNS], 2)]
    others = [pair for runs in tables for pair in itertools.combinations(runs, 2) if pair not in in_matrix]
    pairs = rng.sample(in_matrix, VISITORS // 4) + rng.sample(others, VISITORS // 4)
    numbers = rng.sample([number for runs in tables for number in runs], VISITORS // 2)
    addresses = [f"/b/large/compare/?a={first}&b={second}" for first, second in pairs]
    addresses += [f"/b/large/runs/{number}/" for number in numbers]
    return rng.sample(addresses, VISITORS)


def _crowd(client: httpx.Client, addresses: list[str]) -> list[Visit]:
    rng = random.Random(0)
    release = time.perf_counter()
    arrivals = sorted(release + rng.uniform(0, SECONDS) for _ in addresses)
    with ThreadPoolExecutor(VISITORS) as visitors:
        return list(visitors.map(_visit, itertools.repeat(client), addresses, arrivals))


def _visit(client: httpx.Client, address: str, arrival: float) -> Visit:
    """A waiting page polls as its script does: at once, and then every second."""
    time.sleep(max(0, arrival - time.perf_counter()))
    response = client.get(address)
    loaded = time.perf_counter()
    has_waited = WAITING in response.text
    for second in range(60 if has_waited else 0):
        time.sleep(max(0, loaded + second - time.perf_counter()))
        response = client.get(address, headers={"HX-Request": "true"})
        if response.status_code != httpx.codes.NO_CONTENT:
            break
    has_failed = response.status_code != httpx.codes.OK or 'role="alert"' in response.text
    return Visit(loaded - arrival, time.perf_counter() - arrival, has_waited, has_failed)


def _percentile(durations: list[float]) -> float:
    return statistics.quantiles(durations, n=20)[-1]


def _line(work: str, figure: float, reference: str, reference_seconds: float, most: float = 0) -> None:
    verdict = f"under {spell(most)} | {'yes' if figure < most else '**no**'}" if most else " | "
    print(f"| {work} | {spell(figure)} | {reference} | {figure / reference_seconds:,.1f}× | {verdict} |")


def _backstage(stage: Stage, function: str, *arguments: object) -> Any:
    return stage.process.submit(_call, function, *arguments).result()


def _call(function: str, *arguments: object) -> object:
    """That module needs Django, which only the stage's process has set up."""
    return getattr(import_module("benchmarks.scale.entrants"), function)(*arguments)
