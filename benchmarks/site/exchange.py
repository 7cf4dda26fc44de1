"""Work in and out of the site: the client, the analysis pages and the exports, on the SIGHAN bakeoff."""

import html
import re
import subprocess
import time
from functools import partial
from pathlib import Path

import httpx

from benchmarks.tools.timing import COMMAND, Setup, heading, report, seconds
from tests.system.servers import Site, clean_environment
from tests.system.visitor import Visitor

POLL_SECONDS = 0.05
MOST_POLLS = 1200


def exchange(setup: Setup) -> None:
    heading("The client, analysis pages and exports")
    folder = setup.data / "sighan"
    server = Site(setup.scratch)
    server.load(folder)
    for export, target in (("report", "report"), ("archive", "sighan.zip"), ("static", "static")):
        duration = seconds(partial(_succeed, server, export, "sighan", target), 1)
        report(f"`bakeoff-site {export}`: 4 corpora, 14 runs", duration)
    empty = setup.scratch / "empty"
    empty.mkdir()
    load = partial(Site(empty).load, setup.scratch / "sighan.zip")
    report("`bakeoff-site load` of that archive", seconds(load, 1))

    server = Site(empty)  # No export has filled its cache.
    with server.serving():
        _pages(server.url)
        _client(server.url, setup.scratch, folder / "pku/runs/pku_test_result_WS_O_a.utf8")


def _succeed(server: Site, *arguments: str) -> None:
    server.run(*arguments).check_returncode()


def _pages(url: str) -> None:
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:

        def view(address: str) -> str:
            """A page that waits for its analysis asks for itself again."""
            for _ in range(MOST_POLLS):
                page = client.get(address).raise_for_status().text
                if f'hx-get="{html.escape(address)}"' not in page or "/results/" in address:
                    return page
                time.sleep(POLL_SECONDS)
            raise SystemExit(f"{address} never got its analysis.")

        for corpus in ("ws/pku", "ner/msra"):
            table = html.unescape(view(f"/b/sighan/results/{corpus}/closed/"))
            for page, link in (("A run's page", "runs/"), ("A comparison", "compare")):
                work = partial(view, re.findall(rf'href="(/b/sighan/{link}[^"]*)"', table)[0])
                report(f"{page}, {corpus}, the first view", seconds(work, 1))
                report(f"{page}, {corpus}, later views", seconds(work, 9))


def _client(url: str, home: Path, run: Path) -> None:
    def bakeoff(*arguments: str | Path) -> None:
        environment = clean_environment(XDG_CONFIG_HOME=str(home))
        subprocess.run([COMMAND, *arguments], cwd=home, env=environment, check=True, capture_output=True)

    submit = partial(bakeoff, "submit", "sighan", run, "--round", "post", "--automatic", "--wait")
    for team, turn in enumerate(("the first", "a later one")):
        bakeoff("login", url, "--token", Visitor(url, "sighan", "ws/pku/open", f"team{team}").token())
        download = seconds(partial(bakeoff, "download", "sighan", "--to", str(team), "--accept-licence"), 1)
        report(f"`bakeoff download`, ws/pku, {turn}", download)
        report(
            f"`bakeoff submit --wait`, ws/pku, {turn}", seconds(partial(submit, "--resources", "None."), 1)
        )
    report("`bakeoff status`", seconds(partial(bakeoff, "status", "sighan"), 5))
