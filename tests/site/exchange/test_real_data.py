"""Real bakeoffs, loaded by the command and read back from the public pages."""

import io
import json
import tomllib

import pytest
from django.core.management import call_command

from submissions.models import Corpus, Edition, Role
from tests.site.browser import parse


def find_row(table, name):
    """Its position on the page, and the row as the API gives it."""
    rows = table["runs"] + table["references"]
    position = [row["name"] for row in rows].index(name)
    return position, rows[position]


def cells_by_heading(page, position):
    lines = [[cell.get_text(strip=True) for cell in line.select("th, td")] for line in page.select("tr")]
    return dict(zip(lines[0], lines[1 + position], strict=True))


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

    for place, figures_by_file in expected.items():
        task, slug = place.split("/")
        edition = Corpus.objects.get(task=task, slug=slug).edition("test")
        metrics = {metric.key: metric for metric in edition.metrics}
        for name, figures in figures_by_file.items():
            run = runs.get(name)  # The baseline and the topline are no runs.
            track = run["track"] if run else "closed"
            table = client.get(f"/api/v1/bakeoffs/{folder}/results/{place}/{track}").json()
            position, row = find_row(table, f"{run['team']} {run['id']}" if run else name)
            assert {key: row["metrics"][key] for key in figures} == pytest.approx(figures, abs=1e-6), name

            page = parse(client.get(f"/b/{folder}/results/{place}/{track}/?columns=all").text)
            cells = cells_by_heading(page, position)
            for key in figures:
                metric = metrics[key]
                text = page.select_one(".caption").text if metric.of_corpus else cells[metric.label]
                assert metric.format(row["metrics"][key]) in text, (name, key)

    if folder == "sighan":
        assert "UTF-8 only, because of its line 476" in printed.getvalue()
        assert not Edition.objects.get(corpus__slug="cityu").copies.filter(role=Role.INPUT, is_local=True)
