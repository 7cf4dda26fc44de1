"""The command line on real corpora, against figures that come from elsewhere."""

import json
import tomllib

import pytest

from tests.library.helpers import bakeoff

CORPORA = ["sighan/ws/pku", "sighan/ws/cityu", "sighan/ws/msra", "sighan/ner/msra", "wnut17/ner/emerging"]
CORPORA += ["wmt22/mt/en-de", "wmt22/mt/en-zh", "mixed/pos/gsdsimp", "mixed/sum/cnndm"]
CORPORA += ["mixed/qa/xquad-en", "mixed/qa/xquad-zh"]
CAUSES = {
    "ner-missing-column": "line 3: “opened” has no tag",
    "ner-truncated": "The run has 3 tokens and the input has 5",
    "mt-short-run": "The run has 1 line and the input has 2",
    "ws-short-run": "The run ends after line 1 of 2",
    "ner-two-tag-columns": "option answer",
    "mt-tabs-in-truth": "option answer",
    "mt-decoder-log": "3 fields",
    "label-other-names": "“NEG”, “NEU”, “POS”. Use these: “negative”, “neutral”, “positive”",
    "label-real-numbers": "measurements",
    "label-other-answers": "option release. The choices are: “text”, “irony”",
}


@pytest.mark.parametrize("place", CORPORA)
def test_every_expected_figure(place, data, tmp_path, monkeypatch):
    folder, task, slug = place.split("/")
    monkeypatch.chdir(data / folder)
    manifest = tomllib.loads((data / folder / "bakeoff.toml").read_text())
    corpus = next(corpus for corpus in manifest["corpus"] if (corpus["task"], corpus["slug"]) == (task, slug))
    expected = json.loads((data / folder / "expected.json").read_text())[f"{task}/{slug}"]
    truths = corpus["truth"] if isinstance(corpus["truth"], list) else [corpus["truth"]]
    (tmp_path / "input").write_bytes(
        bakeoff("convert", truths[0], "--to", "input", "--task", task).stdout_bytes
    )
    paths = {name: name for name in expected}
    for reference, source in (("baseline", "training"), ("topline", "truth")):
        if reference in expected:
            paths[reference] = tmp_path / reference
            made = bakeoff("baseline", task, "--training", corpus[source], "--input", tmp_path / "input")
            paths[reference].write_bytes(made.stdout_bytes)
    options = [f"--{key}={corpus[key]}" for key in ("training", "encoding", "language") if key in corpus]
    options += [f"--truth={truth}" for truth in truths] + [f"--{flag}" for flag in corpus.get("options", {})]

    printed = json.loads(bakeoff("score", task, *options, *paths.values(), "--json").stdout)

    for run, (name, figures) in zip(printed["runs"], expected.items(), strict=True):
        assert {key: run["metrics"][key] for key in figures} == pytest.approx(figures, abs=1e-6), name


@pytest.mark.parametrize(("corpus", "encoding"), [("pku", "gb18030"), ("cityu", "big5hkscs")])
def test_runs_fit_the_input_that_was_really_released(data, corpus, encoding):
    folder = data / "sighan" / corpus
    for run in (folder / "runs").iterdir():
        result = bakeoff("check", "ws", "--input", folder / "input.txt", "--encoding", encoding, run)
        assert result.exit_code == 0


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


@pytest.mark.parametrize(("name", "fewest"), [("cases.json", 40), ("layouts.json", 27)])
def test_known_faults_of_scorers(name, fewest, data, tmp_path, monkeypatch, subtests):
    monkeypatch.chdir(tmp_path)
    cases = json.loads((data / name).read_text())
    assert len(cases) >= fewest
    for case in cases:
        with subtests.test(case["id"]):
            for file_name, text in case["files"].items():
                (tmp_path / file_name).write_bytes(
                    text.encode(case.get("encodings", {}).get(file_name, "utf-8"))
                )
            is_conversion = case["command"][0] == "convert"
            result = bakeoff(*case["command"], *([] if is_conversion else ["--json"]))
            assert_expected(case["id"], case["expect"], result)


def assert_expected(id, expect, result):
    assert result.exit_code == int("refuse" in expect), result.stderr
    if "refuse" in expect:
        assert CAUSES[id] in result.stderr
    elif "metrics" in expect:
        metrics = json.loads(result.stdout)["runs"][0]["metrics"]
        assert {key: metrics[key] for key in expect["metrics"]} == pytest.approx(expect["metrics"], abs=1e-5)
    elif "words" in expect:
        assert result.stdout.split() == expect["words"].split()
    else:
        assert [text for text in expect["present"] + expect["absent"] if text in result.stdout] == expect[
            "present"
        ]


def test_conlleval_prints_conllevals_own_report(data):
    printed = bakeoff("conlleval", stdin=(data / "conlleval/output.txt").read_bytes())
    assert printed.stdout == (data / "conlleval/result.txt").read_text()


def test_msra_converts_to_files_that_score_like_its_xml(data, tmp_path):
    truth = data / "sighan/msra/truth.xml"
    for task, target in (("ws", "ws"), ("ner", "ner"), ("ner", "spans")):
        (tmp_path / "run").write_bytes(
            bakeoff("convert", truth, "--to", target, "--to-encoding", "gb18030").stdout_bytes
        )
        printed = bakeoff(
            "score", task, "--truth", truth, tmp_path / "run", "--encoding", "gb18030", "--json"
        )
        assert json.loads(printed.stdout)["runs"][0]["metrics"]["f1"] == 1


def test_corpus_statistics(data):
    msra = json.loads(bakeoff("stats", "ner", data / "sighan/msra/truth.xml", "--json").stdout)
    expected = {"sentences": 4365, "words": 100360, "entities": 6190, "entities_PER": 1973}
    assert {key: msra[key] for key in expected} == expected
    folder = data / "sighan/pku"
    pku = bakeoff(
        "stats", "ws", folder / "truth.utf8", "--training", folder / "training_words.utf8", "--json"
    )
    assert json.loads(pku.stdout)["oov_rate"] == pytest.approx(0.057544, abs=1e-6)
