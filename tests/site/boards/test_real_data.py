import json
import tomllib

import pytest
import tomli_w

from scoring import File
from submissions.exchange import loading, manifest
from tests.site.browser import texts


@pytest.mark.slow
def test_the_board_of_afrisenti_has_the_expected_means(data, client):
    folder = data / "recent"
    keys = tomllib.loads((folder / "bakeoff.toml").read_text())
    [board] = keys["board"]
    keys["corpus"] = [
        corpus for corpus in keys["corpus"] if "{task}/{slug}".format(**corpus) in board["corpora"]
    ]
    keys["run"] = [run for run in keys["run"] if "{task}/{corpus}".format(**run) in board["corpora"]]
    parsed = manifest.parse(File(manifest.NAME, tomli_w.dumps(keys).encode()))
    loading.score_here(loading.load_manifest(parsed, lambda name: File.read(folder / name, name)).run_ids)

    expected = json.loads((folder / "expected.json").read_text())["boards/afrisenti"]
    teams = client.get("/api/v1/bakeoffs/recent/boards/afrisenti/closed").json()["teams"]
    assert {team["team"]: team["score"] for team in teams} == pytest.approx(expected, abs=1e-6)
    page = client.get("/b/recent/boards/afrisenti/closed/")
    assert texts(page, ".board tbody .ranking") == [
        f"{mean:.4f}" if mean else "–" for mean in expected.values()
    ]
