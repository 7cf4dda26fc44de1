"""A scorer that a manifest names: loading it, its trial, and the archive."""

import io
import json
import tomllib
import zipfile

import pytest
from django.core.management import call_command

from scoring import Refusal
from submissions.exchange import importing, loading
from submissions.models import Bakeoff, Edition, Role, Run
from tests.site.programs.steps import SCORER, SECRET, TRUTH, run_text, table

PROGRAM = """
import json, sys
def answers(path):
    return [line.split("\\t")[-1] for line in open(path).read().splitlines()[1:]]
truth = answers(sys.argv[1] + "/ref/gold/test.tsv")
run = answers(sys.argv[1] + "/res/answer.tsv")
weight = float(open(sys.argv[1] + "/ref/weight.txt").read())
json.dump({"right": weight * sum(map(str.__eq__, truth, run)) / len(truth)}, open(sys.argv[2] + "/scores.json", "w"))
"""


def listed(team, text):
    return {"team": team, "task": "custom", "text": text}


def write_program(folder):
    files = {
        "program/metadata": "command: python $program/score.py $input $output",
        "program/score.py": PROGRAM,
        "reference/gold/test.tsv": TRUTH,
        "reference/weight.txt": "0.987654321",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return {"scorer": "program", "truth": "reference"}


def test_the_first_listed_run_is_the_trial_run_and_a_second_load_changes_nothing(load_custom, clock):
    runs = [listed("Ash", run_text(wrong=3))]
    load_custom(runs=runs)
    attempts = Edition.objects.get().trial["attempts"]
    assert [attempt["name"] for attempt in attempts] == ["The truth itself"] * 2 + ["run0.txt"] * 2
    again = load_custom(runs=runs)
    assert (again.new_editions, again.new_runs) == (0, 0)

    clock.to("results_public")
    [row] = table()
    assert row["metrics"] == {"right": pytest.approx(0.75), "items": 12}
    assert row["intervals"]["right"][0] < 0.75 < row["intervals"]["right"][1]


@pytest.mark.parametrize(
    ("scorer", "corpus", "cause"),
    [
        ("import random\ndef score(truth, run): return {'x': random.random()}", {}, "different figures"),
        (SCORER, {"trial_run": "trial.tsv"}, f"(?s)trial.tsv: The scorer failed.*{SECRET}"),
        (SCORER, {"scorer": None}, "needs the organizers' scorer"),
        (SCORER, {"task": "label"}, "takes no scorer"),
        (SCORER, {"requirements": "trial.tsv"}, "requirements.txt, line 1"),
    ],
)
def test_a_faulty_scorer_is_refused(load_custom, tmp_path, scorer, corpus, cause):
    (tmp_path / "trial.tsv").write_text(run_text(crash=2))
    with pytest.raises(Refusal, match=cause):
        load_custom(scorer, corpus=corpus)
    assert not Bakeoff.objects.exists()


def test_no_scorer_is_tried_without_the_sandbox(load_custom, turn_off):
    turn_off("No bubblewrap.")
    with pytest.raises(Refusal, match=r"Custom scorers are off on this site\. No bubblewrap"):
        load_custom()


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_a_program_in_folders_goes_through_the_archive(load_custom, tmp_path, clock):
    corpus = write_program(tmp_path) | {"time_limit": 77, "share_scorer": True}
    load_custom(corpus=corpus, runs=[listed("Ash", run_text(wrong=3))])
    assert load_custom(corpus=corpus, runs=[listed("Ash", run_text(wrong=3))]).new_editions == 0
    clock.to("results_public")
    before = table()
    assert before[0]["intervals"]

    call_command("static", "spring", tmp_path / "copy", stdout=io.StringIO())
    call_command("report", "spring", tmp_path / "report", stdout=io.StringIO())
    paper = " ".join(path.read_text() for path in (tmp_path / "report").rglob("*.tex"))
    assert "the jackknife took the place of the bootstrap" in " ".join(paper.split())
    call_command("archive", "spring", tmp_path / "archive.zip", stdout=io.StringIO())
    Run.objects.all().delete()
    Bakeoff.objects.all().delete()
    printed = io.StringIO()
    call_command("load", tmp_path / "archive.zip", stdout=printed)
    assert "Every figure equals the archive's." in printed.getvalue()
    assert table() == before
    edition = Edition.objects.get()
    assert (edition.corpus.time_limit, edition.corpus.share_scorer) == (77, True)
    assert [file.file_name for file in edition.files.filter(role=Role.TRUTH)] == [
        "ref/gold/test.tsv",
        "ref/weight.txt",
    ]


@pytest.mark.slow
def test_a_folder_in_a_zip_is_the_same_scorer_as_on_disk(load_custom, tmp_path):
    load_custom(corpus=write_program(tmp_path))
    paths = [path for path in tmp_path.rglob("*") if path.is_file()]
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for path in paths:
            archive.write(path, f"task/{path.relative_to(tmp_path)}")
    importing.load(tmp_path / "all.zip")
    assert Edition.objects.count() == 1


@pytest.mark.slow
@pytest.mark.takes(seconds=15)
def test_sigmorphon_gives_its_expected_figures(data, client):
    folder = data / "sigmorphon"
    loading.score_here(loading.load(folder).run_ids)
    teams = {run["file"]: run["team"] for run in tomllib.loads((folder / "bakeoff.toml").read_text())["run"]}
    expected = json.loads((folder / "expected.json").read_text())
    for corpus in ("custom/ces", "custom/mon"):
        rows = client.get(f"/api/v1/bakeoffs/sigmorphon/results/{corpus}/closed").json()["runs"]
        by_team = {row["team"]: row for row in rows}
        for file, figures in expected[corpus].items():
            row = by_team[teams[file]]
            assert row["metrics"] == pytest.approx(figures, abs=1e-6)
            assert row["intervals"]["f1"][0] < figures["f1"] < row["intervals"]["f1"][1]
        assert [row["rank_range"] for row in rows[-2:]] == [[5, 5], [6, 6]]
    teams_on_board = client.get("/api/v1/bakeoffs/sigmorphon/boards/both/closed").json()["teams"]
    assert {row["team"]: row["score"] for row in teams_on_board} == pytest.approx(
        expected["boards/both"], abs=1e-6
    )
    assert all(row["interval"] for row in teams_on_board)
