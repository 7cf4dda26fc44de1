"""Shared tasks of recent years in their own files, against figures that other programs gave."""

import io
import json
import tomllib

import pytest
from django.core.management import call_command

from submissions.models import Corpus
from tests.library.helpers import bakeoff
from tests.site.browser import parse, texts

PAGES = "/b/recent"
API = "/api/v1/bakeoffs/recent"


@pytest.mark.slow
@pytest.mark.takes(seconds=20)
@pytest.mark.django_db(transaction=True)
def test_pages_json_and_command_give_every_expected_figure(data, client, monkeypatch, subtests):
    folder = data / "recent"
    monkeypatch.chdir(folder)
    call_command("load", folder / "bakeoff.toml", stdout=io.StringIO())
    manifest = tomllib.loads((folder / "bakeoff.toml").read_text())
    expected = json.loads((folder / "expected.json").read_text())
    teams = {run["file"]: run["team"] for run in manifest["run"]}

    for section in manifest["corpus"]:
        place = "{task}/{slug}".format(**section)
        figures_by_file = expected.pop(place)
        with subtests.test(f"{place} on the site"):
            check_the_site(
                client, section, {teams[file]: figures for file, figures in figures_by_file.items()}
            )
        with subtests.test(f"{place} on the command line"):
            check_the_command(section, figures_by_file)
    for board in manifest["board"]:
        check_the_board(client, board["slug"], expected.pop(f"boards/{board['slug']}"))
    assert expected == {}


def assert_has(metrics, figures):
    assert {key: metrics[key] for key in figures} == pytest.approx(figures, abs=1e-6)


def check_the_site(client, section, figures_by_team):
    corpus = Corpus.objects.get(task=section["task"], slug=section["slug"])
    edition = corpus.edition("test")
    metrics = {metric.key: metric for metric in edition.metrics}
    ranking = metrics[section.get("rank_by", corpus.task_class.ranking)]
    best_first = sorted(figures_by_team, key=lambda team: -ranking.sign * figures_by_team[team][ranking.key])

    runs = client.get(f"{API}/results/{corpus}/closed").json()["runs"]
    assert [run["team"] for run in runs] == best_first
    table = parse(client.get(f"{PAGES}/results/{corpus}/closed/").text).select_one(".standings")
    labels = [label_in(heading) for heading in table.select("thead th")]
    assert ranking.label in labels
    for run, line in zip(runs, table.select("tbody tr"), strict=True):
        figures = figures_by_team[run["team"]]
        assert_has(run["metrics"], figures)
        printed = {metrics[key].label: metrics[key].format(figure) for key, figure in figures.items()}
        cells = dict(zip(labels, (cell.get_text(strip=True) for cell in line.select("th, td")), strict=True))
        assert [label for label in printed.keys() & cells if cells[label] != printed[label]] == []
        run_page = parse(client.get(line.select_one(".team a")["href"]).text)
        names = run_page.select(".score abbr, .figures abbr")
        shown = {label_in(name): name.find_next(["strong", "dd"]).text for name in names}
        assert {label: shown[label] for label in printed} == printed


def label_in(element):
    return element.get_text(strip=True).removesuffix("lower is better").removesuffix("↓").strip()


def check_the_command(section, figures_by_file):
    keys = [key for key in ("truth", "input", "training", "language", "rank_by") if key in section]
    arguments = [f"--{key.replace('_', '-')}={section[key]}" for key in keys]
    for name, value in section.get("options", {}).items():
        text = ",".join(value) if isinstance(value, list) else value
        arguments.append(f"--option={name}={text}")
    result = bakeoff("score", section["task"], *arguments, *figures_by_file, "--json")
    assert result.exit_code == 0, result.stderr
    for run, figures in zip(json.loads(result.stdout)["runs"], figures_by_file.values(), strict=True):
        assert_has(run["metrics"], figures)


def check_the_board(client, slug, means):
    teams = client.get(f"{API}/boards/{slug}/closed").json()["teams"]
    assert {team["team"]: team["score"] for team in teams} == pytest.approx(means, abs=1e-6)
    page = client.get(f"{PAGES}/boards/{slug}/closed/")
    names = texts(page, ".board tbody .team > a:first-child")
    shown = dict(zip(names, texts(page, ".board tbody .ranking"), strict=True))
    assert shown == {team: "–" if mean is None else f"{mean:.4f}" for team, mean in means.items()}
