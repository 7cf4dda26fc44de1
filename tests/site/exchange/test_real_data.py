"""Real bakeoffs, loaded by the command and read back from the public pages."""

import io
import json
import tomllib

import pytest
from bs4 import BeautifulSoup
from django.core.management import call_command

from submissions.models import Corpus, Edition, Role


@pytest.mark.slow
@pytest.mark.takes(seconds=3)
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("folder", ["sighan", "wnut17", "wmt22", "mixed"])
def test_pages_and_json_show_every_expected_figure(data, client, folder):
    printed = io.StringIO()
    call_command("load", data / folder / "bakeoff.toml", stdout=printed)
    manifest = tomllib.loads((data / folder / "bakeoff.toml").read_text())
    expected = json.loads((data / folder / "expected.json").read_text())
    # It is a second form of the truth, which no team sent.
    expected.get("ner/msra", {}).pop("msra/truth_resplit.bio", None)
    runs = {run["file"]: run for run in manifest["run"]}

    for place, rows in expected.items():
        task, slug = place.split("/")
        metrics = {m.key: m for m in Corpus.objects.get(task=task, slug=slug).edition("test").metrics}
        for name, figures in rows.items():
            run = runs.get(name, {"track": "closed"})
            table = client.get(f"/api/v1/bakeoffs/{folder}/results/{place}/{run['track']}").json()
            label = f"{run['team']} {run['id']}" if name in runs else name
            position, row = next(
                r for r in enumerate(table["runs"] + table["references"]) if r[1]["name"] == label
            )
            assert {key: row["metrics"][key] for key in figures} == pytest.approx(figures, abs=1e-6), name

            page = BeautifulSoup(
                client.get(f"/b/{folder}/results/{place}/{run['track']}/").text, "html.parser"
            )
            header, *lines = (
                [c.get_text(strip=True) for c in tr.select("th, td")] for tr in page.select("tr")
            )
            shown = dict(zip(header, lines[position], strict=True))
            for key in figures:
                metric = metrics[key]
                text = page.select_one(".caption").text if metric.of_corpus else shown[metric.label]
                assert metric.format(row["metrics"][key]) in text, (name, key)

    if folder == "sighan":
        assert "UTF-8 only, because of its line 476" in printed.getvalue()
        assert not Edition.objects.get(corpus__slug="cityu").copies.filter(role=Role.INPUT, is_local=True)
