"""The command line on real corpora, against figures that come from elsewhere."""

import json
import tomllib

import pytest

from scoring import File, Scorer, make_task
from tests.library.helpers import bakeoff

CORPORA = ["sighan/ws/pku", "sighan/ws/cityu", "sighan/ws/msra", "sighan/ner/msra", "wnut17/ner/emerging"]
CAUSES = {
    "ner-missing-column": "line 3: “opened” has no tag",
    "ner-truncated": "The run has 3 tokens and the test input has 5",
    "ws-short-run": "The run ends after line 1 of 2",
}


@pytest.mark.parametrize("place", CORPORA)
def test_every_expected_figure(place, data, tmp_path, monkeypatch):
    folder, task, slug = place.split("/")
    monkeypatch.chdir(data / folder)
    manifest = tomllib.loads((data / folder / "bakeoff.toml").read_text())
    corpus = next(c for c in manifest["corpus"] if (c["task"], c["slug"]) == (task, slug))
    expected = json.loads((data / folder / "expected.json").read_text())[f"{task}/{slug}"]
    (tmp_path / "input").write_text(Scorer(make_task(task), File.read(corpus["truth"])).input)
    paths = {name: name for name in expected}
    for reference, source in (("baseline", "training"), ("topline", "truth")):
        if reference in expected:
            paths[reference] = tmp_path / reference
            made = bakeoff("baseline", task, "--training", corpus[source], "--input", tmp_path / "input")
            paths[reference].write_bytes(made.stdout_bytes)
    options = [
        f"--{key}={corpus[key]}" for key in ("truth", "training", "encoding", "language") if key in corpus
    ]

    printed = json.loads(bakeoff("score", task, *options, *paths.values(), "--json").stdout)

    for run, (name, figures) in zip(printed["runs"], expected.items(), strict=True):
        assert {key: run["metrics"][key] for key in figures} == pytest.approx(figures, abs=1e-6), name


@pytest.mark.parametrize(("corpus", "encoding"), [("pku", "gb18030"), ("cityu", "big5hkscs")])
def test_runs_fit_the_input_that_was_really_released(data, corpus, encoding):
    folder = data / "sighan" / corpus
    for run in (folder / "runs").iterdir():
        assert (
            bakeoff("check", "ws", "--input", folder / "input.txt", "--encoding", encoding, run).exit_code
            == 0
        )


def test_one_heavy_sentence_is_reported(data):
    run = data / "sighan/msra/runs/msra_test_result_NER_C_a.utf8"
    result = bakeoff("score", "ner", "--truth", data / "sighan/msra/truth.xml", run, "--json")
    assert "Sentence 654 holds 461 of the 6,190" in result.stderr
    assert json.loads(result.stdout)["runs"][0]["intervals"]["f1"] == pytest.approx([0.774, 0.866], abs=0.005)


def test_wnut_rank_ranges(data):
    runs = sorted((data / "wnut17/runs").iterdir())
    printed = json.loads(
        bakeoff("score", "ner", "--truth", data / "wnut17/truth.conll", *runs, "--json").stdout
    )
    ranges = {path.name: run["rank_range"] for path, run in zip(runs, printed["runs"], strict=True)}
    assert ranges["drexel_cci"] == [7, 7]
    assert sum(best == 1 for best, _ in ranges.values()) == 5


def test_known_faults_of_other_scorers(data, tmp_path, monkeypatch, subtests):
    monkeypatch.chdir(tmp_path)
    cases = json.loads((data / "cases.json").read_text())
    for case in (c for c in cases if c["command"][1] in ("ws", "ner") and "truth.jsonl" not in c["files"]):
        with subtests.test(case["id"]):
            for name, text in case["files"].items():
                (tmp_path / name).write_bytes(text.encode(case.get("encodings", {}).get(name, "utf-8")))
            result = bakeoff(*case["command"], "--json")
            if "refuse" in case["expect"]:
                assert result.exit_code == 1
                assert CAUSES[case["id"]] in result.stderr
            else:
                figures = case["expect"]["metrics"]
                metrics = json.loads(result.stdout)["runs"][0]["metrics"]
                assert {key: metrics[key] for key in figures} == pytest.approx(figures, abs=1e-5)
