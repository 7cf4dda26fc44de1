import json
from dataclasses import replace

import pytest

from scoring import Checker, Refusal, ScorerFailed, rank_ranges
from scoring.comparison import compare
from scoring.programs import code
from scoring.programs.figures import Figures
from tests.library.custom.scorers import (
    BY_LINE,
    COMMAND,
    METRICS,
    labels,
    lines,
    needs_sandbox,
    prepared,
    program,
    scored,
    table,
    with_errors,
    zipped,
)
from tests.library.helpers import bakeoff, file

TRUE = labels(60)
GIVEN = with_errors(TRUE, range(15))
# It fails unless each file of the run is its truth's copy, and counts the truth's letters a.
SAME = """
import json, pathlib
texts = lambda side: [path.read_text() for path in sorted(pathlib.Path("/app/input", side).rglob("*.*"))]
assert texts("ref") == texts("res"), (texts("ref"), texts("res"))
for text in texts("ref"):
    if text.startswith(("[", '{"i0"', '{"version"')):
        json.loads(text)
    assert "id,label" not in text[1:]
json.dump({"accuracy": "".join(texts("ref")).count("@") / 7}, open("/app/output/scores.json", "w"))
"""
MARKS = ["@" * (row % 5 + 1) for row in range(6)]
RECORDS = [{"id": f"i{row}", "label": mark} for row, mark in enumerate(MARKS)]
LAYOUTS = {
    "table": table(MARKS),
    "quoted": table(f'"{mark}\n\nand, more\nof it"' for mark in MARKS),
    "lines": lines(f"{mark} and, more" for mark in MARKS),
    "blocks": lines(f"a\t{mark}\nb\tO\n" for mark in MARKS),
    "json lines": lines(map(json.dumps, RECORDS)),
    "json list": json.dumps(RECORDS, indent=1),
    "json by id": json.dumps({record["id"]: record["label"] for record in RECORDS}),
    "json with a list": json.dumps({"version": 1, "data": RECORDS}),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_files_are_split_in_their_own_layout(layout):
    scorer = prepared(program(SAME, metrics=METRICS), LAYOUTS[layout])
    result = scored(scorer, LAYOUTS[layout], at_once=False)
    assert (scorer.units, result.notices) == (6, [])
    assert sorted(result.tally[:, 0] - result.tally[:, 0].min()) == pytest.approx(
        [5 / 6 / 7 * marks for marks in (0, 0, 1, 2, 3, 4)]
    )


@pytest.mark.parametrize("confined", [True, False])
@pytest.mark.parametrize(
    "command",
    [
        "python2.7 -u $program/score.py $input $output",
        "python3 score.py /app/input/ /app/output/",
        "python program/score.py input output",
        "$program/run.sh $input $output",
        "cd $program && python score.py /app/input $output",
    ],
)
def test_commands_of_codalab_and_codabench(command, confined):
    if confined:
        needs_sandbox()
    script = '#!/bin/sh\npython3 /app/program/score.py "$@"\n'
    given = program(
        metadata=f"command: {command}", more={"run.sh": script}, metrics=METRICS, confined=confined
    )
    assert scored(prepared(given, lines(TRUE), run_name="answer.txt"), lines(GIVEN)).metrics == {
        "accuracy": 0.75
    }


@pytest.mark.parametrize(
    "metadata",
    [
        "\ufeffdescription: x\r\ncommand: python a.py b # why\r\n",
        "command: 'python a.py b'\nother: 1",
        'command: "python a.py b"',
        "command: >-\n  python a.py\n  b\n\ndescription: x",
        "command:\n  python a.py\n  b\n",
    ],
)
def test_the_command_in_any_style_of_yaml(metadata):
    assert (
        code.Code.of(zipped({"metadata.yaml": metadata, "metadata": "command: no"})).command
        == "python a.py b"
    )


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"metadata": "description: x"}, "has no command"),
        ({"metadata": "command: a 'b"}, "cannot be read"),
        ({"a.py": ""}, "neither metadata nor"),
        ({"a/metadata": COMMAND, "b/metadata": COMMAND}, "several programs"),
        ({"metadata": COMMAND, "../a": ""}, "leaves the archive's folder"),
        ({"metadata": COMMAND, "a": "", "a/b": ""}, "damaged"),
        ({"metadata": COMMAND, "a" * 300: ""}, "damaged"),
    ],
)
def test_what_is_no_scorer(files, cause):
    with pytest.raises(Refusal, match=cause):
        code.Code.of(zipped(files))


@pytest.mark.parametrize(
    "scores",
    [
        {"scores.txt": "a b:0.5\r\nc: nan\n\nname: text\n"},
        {"scores.txt": "{a b: 5.0e-01, c: .nan}\n"},
        {"scores.txt": '{"a b": 0.5,\n "c": null}'},
        {"scores.json": '{"a b": "0.5", "c": NaN, "more": {"d": 1}, "ok": true}'},
    ],
)
def test_scores_as_programs_write_them(scores):
    assert Figures.of_program(scores).values == {"a b": 0.5, "c": None}


def test_a_folder_and_its_zip_sign_alike(tmp_path):
    files = {"metadata": COMMAND, "score.py": BY_LINE}
    for name, text in {**files, ".DS_Store": "", "__pycache__/score.pyc": ""}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    in_folder = zipped({f"scoring/{name}": text for name, text in files.items()})
    digests = [code.Code.of(given).digest for given in (code.read(tmp_path), zipped(files), in_folder)]
    assert len(set(digests)) == 1
    assert code.Code.of(zipped({**files, "more": ""})).digest not in digests


def test_the_name_that_a_program_wants_is_found_and_given_to_any_run():
    scorer = prepared(program(), lines(TRUE))
    assert scorer.task.run_name == "answer.txt"
    runs = [
        lines(GIVEN),
        zipped({"mine/out.txt": lines(GIVEN)}),
        zipped({"x/answer.txt": lines(GIVEN), "notes": "."}),
    ]
    assert [scored(scorer, run).metrics["accuracy"] for run in runs] == [0.75] * 3


def test_notes_beside_the_trials_run_are_not_asked_of_other_runs():
    scorer = prepared(program(example=zipped({"answer.txt": lines(GIVEN), "README": "Ours."})), lines(TRUE))
    assert (scorer.task.run_name, scorer.units) == ("answer.txt", 60)


@pytest.mark.parametrize("has_ids", [True, False])
def test_a_program_gets_a_run_under_the_truths_ids_and_in_its_order(has_ids):
    answers = sorted(TRUE)
    texts = [f"text {row * 37 % 60}" for row in range(60)]
    test_input = table(texts).replace("label", "text") if has_ids else lines(texts)
    given = program(metrics=METRICS)
    scorer = prepared(given, table(answers) if has_ids else lines(answers), test_input, run_name="answer.txt")
    rows = sorted(zip(scorer.release.keys.values(), answers, strict=True))
    run = "id,label\n" + lines(map(",".join, rows))
    assert scorer.checker.check(file(run)) == []
    assert scored(scorer, run).metrics == {"accuracy": 1}


def test_several_files():
    truths = {"ref/de/gold.csv": table(MARKS), "ref/fr/gold.csv": table(MARKS[:4]), "ref/classes": "a\nb\n"}
    run = {"de/pred.csv": table(MARKS), "fr/pred.csv": table(MARKS[:4])}
    scorer = prepared(program(SAME, example=zipped(run)), truths, "anything")
    assert scorer.units == 10 and scored(scorer, zipped(run), at_once=False).intervals
    with pytest.raises(Refusal, match=r"needs one file “fr/pred\.csv”"):
        scorer.checker.check(zipped({"de/pred.csv": table(MARKS)}))
    with pytest.raises(ScorerFailed) as caught:
        scored(scorer, zipped({**run, "fr/pred.csv": table(MARKS[:3])}))
    assert "fr/pred.csv" in caught.value.log and "lacks 1 id" in caught.value.log


def test_a_file_that_is_aligned_with_the_truth_loses_the_same_rows():
    source = BY_LINE + 'assert [line[0] for line in open("input/ref/other")] == truth\n'
    source += 'assert open("input/ref/classes").read() == "a\\nb\\nc\\n"'
    truths = {"truth.txt": lines(TRUE[:8]), "other": lines(TRUE[:8]), "classes": lines("abc")}
    scorer = prepared(program(source, metrics=METRICS), truths, run_name="answer.txt")
    assert scored(scorer, lines(with_errors(TRUE[:8], [1, 2])), at_once=False).intervals


def test_without_items_there_is_a_score_that_says_it_has_no_interval():
    truth = "<all>\n<a>@</a>\n<a>@@</a>\n</all>\n"
    scorer = prepared(program(metrics=METRICS), truth, run_name="answer.txt")
    results = [scored(scorer, run, at_once=False) for run in (truth, truth.replace("@@", ""))]
    assert [result.metrics["accuracy"] for result in results] == [1, 0.75]
    assert (results[0].intervals, rank_ranges(results)) == ({}, [(1, 2), (1, 2)])
    assert results[0].notices == ["The files cannot be split into items, so the score has no interval."]
    assert compare(scorer, results, [(0, 1)]) == [None]
    with pytest.raises(Refusal, match="needs an input file"):
        assert scorer.input
    assert Checker(scorer.task, file("anything")).check(file(b"\x93NUMPY\x01\x00")) == []


def test_a_short_run_is_refused_unless_runs_have_another_layout_than_the_truth():
    short = file(lines(TRUE[:3]), "answer.txt")
    with pytest.raises(Refusal, match="has 3 rows"):
        prepared(program(example=short), lines(TRUE))
    other_layout = program(BY_LINE.replace("len(truth) == len(run)", "len(run) == 3"), example=short)
    scorer = prepared(other_layout, lines(TRUE))
    assert scorer.task.items == "none" and "has 3 rows" in scorer.warnings[0]


@pytest.mark.parametrize(
    ("change", "notice"),
    [(("len(run)", "len(run) == 60"), "gives none for a part"), ((")}", "):.2f}"), "too few decimals")],
)
def test_a_program_that_defeats_the_jackknife_keeps_its_score(change, notice):
    given = program(BY_LINE.replace(*change, 1), metrics=METRICS)
    true = TRUE * (1 if "part" in notice else 10)
    result = scored(
        prepared(given, lines(true), run_name="answer.txt"), lines(GIVEN * (len(true) // 60)), False
    )
    assert (result.metrics, result.intervals) == ({"accuracy": 0.75}, {})
    assert notice in result.notices[0]


def test_libraries_are_imported_once_and_the_programs_own_modules_each_time(tmp_path):
    (tmp_path / "library.py").write_text("import os\nPID = os.getpid()\n")
    source = "import os, library, helper\nassert library.PID != os.getpid()"
    given = program(source, more={"helper.py": BY_LINE}, metrics=METRICS, packages=[tmp_path])
    scorer = prepared(given, lines(TRUE[:8]), run_name="answer.txt")
    low, high = scored(scorer, lines(with_errors(TRUE[:8], [1, 2])), at_once=False).intervals["accuracy"]
    assert low < 0.75 < high


def test_a_program_that_writes_no_scores_or_exits_badly_has_failed():
    for source, cause in (("", "neither scores.json nor"), (BY_LINE + "sys.exit('Bad.')", "failed.\nBad.")):
        given = replace(program(source), metrics=METRICS)
        with pytest.raises(ScorerFailed) as caught:
            scored(prepared(given, lines(TRUE), run_name="answer.txt"), lines(GIVEN))
        assert cause in caught.value.log


def test_the_command_takes_folders(tmp_path, monkeypatch):
    files = {
        "p/metadata": COMMAND,
        "p/score.py": BY_LINE,
        "t/truth.txt": lines(TRUE[:8]),
        "r/a": lines("abcabcab"),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    printed = bakeoff(
        "score", "custom", "--scorer", "p", "--truth", "t", "r", "--option", "lower_is_better=accuracy"
    )
    assert "accuracy: lower is better." in printed.stdout and "jackknife over 8 groups" in printed.stdout
    (tmp_path / "p/score.py").write_text(BY_LINE + "assert 'x' not in run")
    (tmp_path / "odd").write_text(lines("x" * 8))
    assert (
        "odd: The scorer failed."
        in bakeoff("score", "custom", "--scorer", "p", "--truth", "t", "r", "odd").stderr
    )
    (tmp_path / "p/score.py").write_text("1 / 0")
    failed = bakeoff("stats", "custom", "t", "--scorer", "p")
    assert failed.exit_code == 1 and "ZeroDivisionError" in failed.stdout
