"""The running site, over HTTP on loopback: from an upload to its score, and the public tables."""

from functools import partial

from benchmarks.tools.timing import Setup, heading, report, seconds
from tests.system.servers import Site, wait_for
from tests.system.visitor import Visitor

UPLOADS = {
    "ws/pku": "pku/runs/pku_test_result_WS_O_a.utf8",
    "ner/msra": "msra/runs/msra_test_result_NER_C_a.utf8",
}


def overview(setup: Setup) -> None:
    heading("The site, on the embedded default")
    folder = setup.data / "sighan"
    server = Site(setup.scratch)
    report("Load the SIGHAN bakeoff: 4 corpora, 14 runs", seconds(lambda: server.load(folder), 1))
    with server.serving():
        for place, path in UPLOADS.items():
            # A team has two post runs a day, so each upload comes from a team of its own.
            name = place.replace("/", "")
            teams = [Visitor(server.url, "sighan", f"{place}/open", f"{name}{number}") for number in range(8)]
            upload = partial(_upload_and_wait, teams, (folder / path).read_bytes())
            client = teams[0].client
            report(f"Upload to visible score, {place}, the first", seconds(upload, 1))
            report(f"Upload to visible score, {place}, later ones", seconds(upload, len(teams)))
            for kind, address in (
                ("page", "/b/sighan/results/{}/open/"),
                ("JSON", "/api/v1/bakeoffs/sighan/results/{}/open"),
            ):
                view = partial(client.get, address.format(place), params={"round": "post"})
                view().raise_for_status()
                report(f"Standings {kind}, {place}, 8 runs", seconds(view, 30))


def _upload_and_wait(teams: list[Visitor], run: bytes) -> None:
    team = teams.pop()
    receipt = team.upload(run, "post")
    wait_for(lambda: team.has_score(receipt), "the score")
