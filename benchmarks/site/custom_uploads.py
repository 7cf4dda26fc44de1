"""An organizer's own scorer through `serve`: from an upload to its score, and to its interval."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from benchmarks.library.custom_scorers import write_program
from benchmarks.tools import targets
from benchmarks.tools.timing import Setup, require_agreement, spell, timed
from tests import bakeoffs
from tests.system import servers
from tests.system.visitor import Visitor

ROUNDS = 5
WARM_UP = 2


class Upload(NamedTuple):
    to_score: float
    to_interval: float
    metrics: dict[str, float]


def custom_uploads(setup: Setup) -> None:
    targets.heading("An organizer's own scorer, from an upload to its score")
    with servers.Site(setup.scratch, BAKEOFF_API_RATE="99999").serving() as site:
        _function(setup, site)
        _program(setup, site)


def _function(setup: Setup, site: Any) -> None:
    folder = setup.data / "sigmorphon"
    corpus = {"scorer": "morphemes.py", "truth": "ces/truth.tsv", "input": "ces/input.tsv"}
    files = {key: str(folder / name) for key, name in corpus.items()}
    send = _sender(site, setup.scratch, "morphemes", files | {"options": {"answer": 2}})
    uploads = [send(folder / "ces/runs/CLUZH.tsv") for _ in range(WARM_UP + ROUNDS)]
    expected = json.loads((folder / "expected.json").read_text())["custom/ces"]["ces/runs/CLUZH.tsv"]
    require_agreement("morphemes.py", uploads[-1].metrics["f1"], expected["f1"], 1e-6)
    to_score, to_interval = _medians(uploads)
    work = "`morphemes.py` on 4,000 Czech words, to its score"
    targets.report(work, spell(to_score), "1 s", to_score)
    targets.report("To its interval", spell(to_interval), "1 s", to_interval, most=1.5)
    targets.report(
        "To its interval, for the site's first upload",
        spell(uploads[0].to_interval),
        "1 s",
        uploads[0].to_interval,
    )


def _program(setup: Setup, site: Any) -> None:
    folder = setup.scratch / "by-hand"
    write_program(setup, folder)
    run = folder / "input/res/answer.tsv"
    files = {"scorer": folder / "program", "truth": folder / "input/ref/truth.tsv", "trial_run": run}
    corpus = {key: str(path) for key, path in files.items()}
    # The truth is sorted by label. An input from a third party keeps its ids, so the same run fits by hand.
    send = _sender(
        site, setup.scratch, "tweets", corpus | {"data_link": "https://example.org", "link_has_test": True}
    )
    by_hand = partial(
        subprocess.run, [sys.executable, "program/score.py", "input", "."], cwd=folder, check=True
    )
    # Taking turns lets a busy machine disturb both alike.
    hand_times, uploads = [], []
    for _ in range(WARM_UP + ROUNDS):
        hand_times.append(timed(by_hand, time.perf_counter)[0])
        uploads.append(send(run))
    theirs = json.loads((folder / "scores.json").read_text())["weighted_f1"]
    require_agreement("The scoring program", uploads[-1].metrics["weighted_f1"], theirs, 1e-9)
    once = statistics.median(hand_times[WARM_UP:])
    to_score, to_interval = _medians(uploads)
    reference = f"once by hand, {spell(once)}"
    work = "A program with pandas and scikit-learn, to its score"
    targets.report(work, spell(to_score), reference, to_score / once, most=1.5)
    targets.report("To its interval", spell(to_interval), reference, to_interval / once, most=10)


def _medians(uploads: list[Upload]) -> tuple[float, float]:
    warm = uploads[WARM_UP:]
    to_score = statistics.median(upload.to_score for upload in warm)
    return to_score, statistics.median(upload.to_interval for upload in warm)


def _sender(site: Any, scratch: Path, slug: str, corpus: dict[str, Any]) -> Callable[[Path], Upload]:
    """Loads a finished bakeoff, and returns a function that uploads a run to it."""
    start = bakeoffs.started_days_ago(60)
    schedule = {name: start + timedelta(days=days) for name, days in bakeoffs.DAYS.items()}
    section = {"task": "custom", "slug": "test", "title": "Test", **corpus}
    manifest = {"slug": slug, "title": slug, "schedule": schedule, "corpus": [section]}
    (scratch / f"{slug}.toml").write_text(tomli_w.dumps(manifest))
    site.load(scratch / f"{slug}.toml")
    site.ask("lift_quotas", slug)
    team = Visitor(site.url, slug, "custom/test/open", slug)
    team.client.headers["Authorization"] = f"Bearer {team.token()}"
    address = f"/api/v1/bakeoffs/{slug}"

    def send(run: Path) -> Upload:
        # The declaration changes, so that the site does not take the upload for a repeat.
        fields = {"round": "post", "automatic": "true", "declaration": str(time.time())}
        sent_at = time.perf_counter()
        answer = team.client.post(
            f"{address}/entries/custom/test/open/runs", data=fields, files={"file": run.read_bytes()}
        )
        of_run = f"{address}/runs/{answer.raise_for_status().json()['number']}"
        score = servers.wait_for(lambda: team.client.get(of_run).json()["score"], "the score", pause=0.03)
        to_score = time.perf_counter() - sent_at
        servers.wait_for(
            lambda: team.client.get(of_run).json()["score"]["intervals"], "the interval", pause=0.05
        )
        return Upload(to_score, time.perf_counter() - sent_at, score["metrics"])

    return send
