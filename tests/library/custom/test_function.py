import json
import subprocess
import sys
from contextlib import chdir

import pytest

from scoring import Checker, File, Refusal, Scorer, ScorerFailed, make_task
from scoring.programs import sandbox
from scoring.tasks.base import TestSet
from tests.library.custom.scorers import (
    ACCURACY,
    METRICS,
    function,
    labels,
    lines,
    needs_sandbox,
    prepared,
    scored,
    table,
    with_errors,
    zipped,
)
from tests.library.helpers import bakeoff, file
from tests.needs import real_data

TRUE = labels()
TRUTH = table(TRUE)
RUN = table(with_errors(TRUE, range(20)))
INPUT = "id,text\n" + "".join(f"i{row},word {row}\n" for row in range(100))
SHOWS = "def score(truth, run):\n    raise SystemExit(repr((truth[:2], run[:2])))"
CHECKS = (
    ACCURACY
    + """
def check(run):
    print("printed")
    if "x" in run:
        raise ValueError(f"{run.count('x')} answers\\n are x.\\x1b")
    if "y" in run:
        raise KeyError("secret")
"""
)


def failure_of(scorer, run=RUN):
    with pytest.raises(ScorerFailed) as caught:
        scored(scorer, run)
    return caught.value


@pytest.mark.parametrize("language", ["ces", "mon"])
def test_sigmorphon_gives_its_expected_figures(language):
    folder = real_data() / "sigmorphon"
    expected = json.loads((folder / "expected.json").read_text())[f"custom/{language}"]
    with chdir(folder):
        scorer = Scorer(
            make_task("custom", options={"answer": 2}),
            File.read(f"{language}/truth.tsv"),
            input=File.read(f"{language}/input.tsv"),
            scorer=function((folder / "morphemes.py").read_text()),
        )
        runs = list(map(File.read, expected))
    for result, figures in zip(scorer.without_intervals().score(runs), expected.values(), strict=True):
        assert result.metrics == pytest.approx(figures, abs=1e-6)
    assert [scorer.checker.check(run) for run in runs] == [[]] * 6
    assert scorer.ranking.key == "f1"
    assert [metric.key for metric in scorer.metrics if metric.lower_is_better] == ["distance"]


def test_a_run_is_joined_by_id_and_refused_without_running_the_scorer():
    scorer = prepared(function(metrics=METRICS), TRUTH)
    header, *rows = RUN.splitlines(keepends=True)
    assert scored(scorer, zipped({"any.csv": header + "".join(reversed(rows))})).metrics == {"accuracy": 0.8}
    with pytest.raises(Refusal, match="lacks 1 id"):
        scored(scorer, header + "".join(rows[1:]))
    with pytest.raises(Refusal, match="holds 2 files"):
        scored(scorer, zipped({"a.csv": RUN, "b.csv": RUN}))


@pytest.mark.parametrize(
    ("truth", "run", "options", "given"),
    [
        ("id,label\na1,1\na2,2\n", '{"a1": 3, "a2": "4"}', {}, (["1", "2"], ["3", "4"])),
        (
            '{"id":1,"label":[1]}\n{"id":2,"label":[]}\n',
            'id,label\n2,[]\n1,"[1,2]"\n',
            {},
            ([[1], []], [[1, 2], []]),
        ),
        ("a b\nc, d\ne f\n", "\nc, e\n\n\n\n", {}, (["a b", "c, d"], ["", "c, e"])),
        (
            "a\tX\nb\tY\n\nc\tX\nd\tX\n",
            "X\nX\n\n\nY\nY\n",
            {},
            (["a\tX\nb\tY", "c\tX\nd\tX"], ["X\nX", "Y\nY"]),
        ),
        ("id,v,a\n1,2,3\n", "id,a,v\n1,5,4\n", {"answer": "v,a"}, ([("2", "3")], [("4", "5")])),
    ],
)
def test_what_the_function_is_given(truth, run, options, given):
    assert failure_of(
        prepared(function(SHOWS, metrics=METRICS), truth, **options), run
    ).output.strip() == repr(given)


def test_the_input_holds_no_answer_and_a_sorted_truth_gets_new_ids():
    rows = [f"i{row},text {row * 37 % 100},{'ab'[row // 50]}\n" for row in range(100)]
    truth = "id,text,label\n" + "".join(rows)
    scorer = prepared(function(metrics=METRICS), truth)
    assert scorer.input.splitlines()[0] == "id,text" and scorer.release.keys
    assert scored(scorer, scorer.checker.sample()).metrics == {"accuracy": 0}
    handed_out = scorer.task.truth_with_keys(file(truth).decode(), scorer.release.keys)
    assert scored(scorer, handed_out).metrics == {"accuracy": 1}
    test_set = TestSet([file(truth).decode()])
    assert [field.roles for field in make_task("custom").reading(test_set).fields] == [
        ["id"],
        ["release"],
        ["answer"],
    ]
    assert make_task("custom").hides(test_set)[0].truth.answers[-1] == "b"


def test_check_runs_without_the_truth_and_only_its_value_error_is_told():
    checker = Checker(make_task("custom"), file(INPUT), scorer=function(CHECKS))
    assert checker.check(file(TRUTH)) == []
    with pytest.raises(Refusal) as caught:
        checker.check(file(RUN, "run"))
    assert str(caught.value) == "run: 20 answers are x.<U+001B>"
    [notice] = checker.check(file(RUN.replace("x", "y")))
    assert "could not finish" in notice and "secret" not in notice


def test_a_run_that_was_admitted_is_not_checked_again():
    scorer = function(CHECKS, metrics=METRICS)
    admitted = Scorer(make_task("custom"), file(TRUTH), scorer=scorer, checks_answers=False)
    assert scored(admitted, RUN).metrics == {"accuracy": 0.8}
    with pytest.raises(Refusal, match="20 answers"):
        scored(prepared(scorer, TRUTH), RUN)


def test_a_check_without_the_scorer_refuses_nothing():
    [notice] = Checker(make_task("custom"), file(INPUT)).check(file(table(TRUE[:99])))
    assert "lacks 1 id" in notice


def test_a_crash_tells_the_team_nothing_and_the_organizers_all():
    source = "def score(truth, run):\n    print('said', truth[0])\n    raise ValueError(''.join(truth))"
    failure = failure_of(prepared(function(source, metrics=METRICS), TRUTH))
    assert not isinstance(failure, Refusal)
    assert "".join(TRUE) not in f"{failure} {failure!r} {failure.args}"
    assert f"said {TRUE[0]}" in failure.log and f"ValueError: {''.join(TRUE)}" in failure.log
    assert 'scorer.py", line 3' in failure.log and "driver" not in failure.log


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 0.5", "must return a dict of figures, and it returned float"),
        ("return {'other': 1}", "no figure “accuracy”"),
        ("return {'accuracy': '0.5'}", "is no number"),
        ("return {'accuracy': [1]}", "is no number"),
        ("import os; os._exit(0)", "gave no figures"),
        ("import os; os.kill(os.getpid(), 11)", "segmentation fault"),
        ("print('so far', flush=True)\n    while True: pass", "time limit of 0.5 s.\nso far"),
    ],
)
def test_a_scorer_that_gives_no_ranking_figure_has_failed(body, cause):
    limits = sandbox.Limits(seconds=0.5 if "while" in body else 60)
    scorer = function(f"def score(truth, run):\n    {body}", metrics=METRICS, limits=limits)
    assert cause in failure_of(prepared(scorer, TRUTH)).log


def test_odd_figures():
    source = """
    import fractions, numpy
    def score(truth, run):
        figures = {"a": numpy.float32(0.5), "b": numpy.int64(2), 3: fractions.Fraction(1, 4), "d": None}
        if truth == run:
            return {**figures, "e": 1, "f": 1, "g": 1}
        return {"new": 1, **figures, "a": numpy.nan, "e": 1e999, "f": 10**400}
    """
    result = scored(prepared(function(source), TRUTH), RUN, at_once=False)
    assert result.metrics == {"a": None, "b": 2, "3": 0.25, "d": None, "e": None, "f": None, "g": None}
    assert (result.evidence, result.intervals, result.notices) == (None, {}, [])


@pytest.mark.parametrize(
    ("figures", "options", "cause"),
    [
        ("{}", {}, "gives no figures"),
        ("{'a': 1, 'b': 'high'}", {}, "“b” is no number"),
        ("{n: 1 for n in range(101)}", {}, "101 figures, and the limit is 100"),
        ("{'a' * 61: 1}", {}, "1 to 60 printable"),
        ("{'a': 1}", {"lower_is_better": "b"}, "no figure “b”"),
        ("{'a': 1}", {"rank_by": "b"}, "no metric “b”"),
    ],
)
def test_figures_that_cannot_be_columns(figures, options, cause):
    with pytest.raises(Refusal, match=cause):
        prepared(function(f"def score(truth, run): return {figures}"), TRUTH, **options)


def test_many_figures_survive_a_wide_tally():
    source = "def score(t, r): return {f'k{n}': n + sum(map(str.__eq__, t, r)) / len(t) for n in range(200)}"
    keys = [f"k{number}" for number in range(60, 0, -1)]
    result = scored(prepared(function(source), TRUTH, figures=",".join(keys)), RUN, at_once=False)
    assert list(result.metrics) == keys and result.metrics["k1"] == 1.8
    assert result.intervals["k60"] == pytest.approx((60.72, 60.88), abs=0.03)


def test_with_frozen_metrics_preparing_runs_nothing(monkeypatch):
    scorer = function(metrics=METRICS)
    monkeypatch.setattr(sandbox, "run", None)
    assert prepared(scorer, TRUTH, INPUT).checker.check(file(RUN)) == []


def test_the_signature_has_the_scorer():
    def signature(source):
        return prepared(function(source, metrics=METRICS), TRUTH).signature

    assert signature(ACCURACY) == signature(ACCURACY.replace("\n", "\r\n")) != signature(ACCURACY + "#")


def test_a_scorer_is_confined_unless_its_caller_says_otherwise(tmp_path):
    needs_sandbox()
    source = f"import os\ndef score(truth, run): return {{'sees': int(os.path.exists({str(tmp_path)!r}))}}"
    assert scored(prepared(file(source), TRUTH), RUN).metrics == {"sees": 0}
    assert scored(prepared(function(source, confined=False), TRUTH), RUN).metrics == {"sees": 1}


def test_a_scorer_belongs_to_the_task_custom():
    with pytest.raises(Refusal, match="needs a scorer"):
        Scorer(make_task("custom"), file(TRUTH))
    with pytest.raises(Refusal, match="label takes no scorer"):
        Scorer(make_task("label"), file(TRUTH), scorer=function())


def test_the_command_gives_the_same_without_a_sandbox(tmp_path, monkeypatch):
    for name, text in {
        "truth": TRUTH,
        "run": RUN,
        "input": INPUT,
        "scorer.py": ACCURACY,
        "checks.py": CHECKS,
    }.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    arguments = ("score", "custom", "--scorer", "scorer.py", "--truth", "truth", "run", "--json")
    confined = bakeoff(*arguments)
    monkeypatch.setattr(sandbox, "problem", lambda: "This is macOS.")
    plain = bakeoff(*arguments)
    assert plain.stdout == confined.stdout and "without a sandbox. This is macOS." in plain.stderr
    assert json.loads(plain.stdout)["runs"][0]["intervals"]["accuracy"][0] < 0.8
    assert (
        "20 answers are x"
        in bakeoff("check", "custom", "--scorer", "checks.py", "--input", "input", "run").stderr
    )


def test_importing_the_command_imports_no_sandbox():
    code = "import sys, scoring.cli; sys.exit(any('programs' in name for name in sys.modules))"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_plain_lines_join_by_position():
    scorer = prepared(function(metrics=METRICS), lines(TRUE), lines(f"word {row}" for row in range(100)))
    assert scored(scorer, lines(with_errors(TRUE, [3]))).metrics == {"accuracy": 0.99}
