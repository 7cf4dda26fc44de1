import pytest

from scoring import Refusal, make_task
from scoring.programs.trial import ScorerRefused, try_scorer
from tests.library.custom.scorers import ACCURACY, function, labels, lines, program, with_errors
from tests.library.helpers import file

TRUE = labels(8)


def trial(scorer, run=None, **options):
    run = file(run or lines(with_errors(TRUE, [1, 2])), "mine.txt")
    return try_scorer(make_task("custom", "", options), file(lines(TRUE), "truth.txt"), scorer, run)


def refused(source):
    with pytest.raises(ScorerRefused) as caught:
        trial(function(source))
    return caught.value


def test_a_trial_scores_the_truth_and_the_run_twice_and_gives_what_to_freeze():
    tried = trial(program())
    assert [(attempt.name, attempt.figures["accuracy"]) for attempt in tried.attempts] == [
        *[("The truth itself", 1)] * 2,
        *[("mine.txt", 0.75)] * 2,
    ]
    assert all(attempt.seconds > 0 for attempt in tried.attempts)
    assert tried.options == {"items": "records", "run_name": "answer.txt"}
    assert ([metric.key for metric in tried.metrics], tried.warnings, tried.has_intervals) == (
        ["accuracy"],
        [],
        True,
    )


def test_a_scorer_whose_figures_differ_is_refused():
    refusal = refused("import random\ndef score(truth, run): return {'a': 1, 'b': random.random()}")
    assert "different figures for the same files: “b”" in str(refusal)
    assert len(refusal.attempts) == 4


def test_a_traceback_is_shown():
    assert "SyntaxError" in refused("def score(truth, run:").attempts[0].log
    assert "ModuleNotFoundError" in refused("import absent\nscore = 1").attempts[0].log


def test_a_ranking_figure_that_is_undefined_is_refused():
    assert "is undefined" in str(refused("def score(truth, run): return {'a': float('nan')}"))


def test_a_faulty_run_is_no_fault_of_the_scorer():
    with pytest.raises(Refusal, match="has 2 rows") as caught:
        trial(function(), "a\nb\n")
    assert not isinstance(caught.value, ScorerRefused)


@pytest.mark.slow
def test_warnings():
    assert "the same as the truth" in trial(function("def score(truth, run): return {'a': -1}")).warnings[0]
    assert "beats the truth" in trial(function(ACCURACY.replace("==", "!="))).warnings[0]
    whole_only = trial(
        function(ACCURACY.replace("    return", "    assert len(run) == 8, 'All!'\n    return"))
    )
    assert not whole_only.has_intervals and "AssertionError: All!" in whole_only.warnings[0]


@pytest.mark.parametrize(
    ("source", "fails"),
    [
        (ACCURACY, False),
        ("def score(truth, run): return {'a': sum(map('abcx'.index, run))}", True),
        (ACCURACY + "def check(run): [*map('abcx'.index, run)]", True),
    ],
)
def test_a_trial_finds_whether_the_sample_run_would_be_scored(source, fails):
    tried = trial(function(source))
    assert tried.fails_on_sample == fails
    assert any("no sample run" in warning for warning in tried.warnings) == fails


def test_a_missing_command_is_named():
    with pytest.raises(ScorerRefused) as caught:
        trial(program(metadata="command: no-such-java -jar score.jar\n"))
    assert "cannot start “no-such-java”" in caught.value.attempts[-1].log.splitlines()[-1]
