import json

from tests.library.helpers import bakeoff, refusal, score, scorer

TRUTH = "id,text,label\n1,a b,positive\n2,c d,negative\n3,e f,negative\n4,g h,positive\n"
SHORT_NAMES = "id,label\n1,POS\n2,NEG\n3,NEG\n4,positive\n"
ONE_STRAY = "id,label\n1,mixed\n2,Negative\n3,negative\n4,positive\n"


def test_a_run_that_is_mostly_outside_the_set_is_refused():
    assert refusal("label", TRUTH, SHORT_NAMES).cause == (
        "Most of the run's labels are not among the classes: “NEG”, “POS”. Use these: “negative”, “positive”."
    )


def test_the_set_has_the_classes_of_the_training_data_too():
    training = "text,label\ni j,mixed\nk l,POSITIVE\n"
    assert scorer("label", TRUTH, training=training).answer_set == ["mixed", "negative", "positive"]
    assert len(score("label", TRUTH, ONE_STRAY).notices) == 2
    assert len(score("label", TRUTH, ONE_STRAY, training=training).notices) == 1


def test_training_data_with_other_names_is_pointed_out():
    [warning] = scorer("label", TRUTH, training="text,label\ni j,0\nk l,1\n").warnings
    assert "none of the truth's labels" in warning


def test_check_takes_several_runs_and_reports_each(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "input": scorer("label", TRUTH).input,
        "a": SHORT_NAMES,
        "b": ONE_STRAY,
        "c": TRUTH,
    }.items():
        (tmp_path / name).write_text(text)
    command = ["check", "label", "--input", "input", "--answers", "negative,positive"]

    result = bakeoff(*command, "a", "b", "c", "--json")

    assert result.exit_code == 1
    assert "Error: a: Most of the run's labels" in result.stderr
    runs = json.loads(result.stdout)["runs"]
    assert [("refusal" in run, len(run["notices"])) for run in runs] == [(True, 0), (False, 2), (False, 0)]
    assert bakeoff(*command, "b", "c").exit_code == 0


def test_stats_shows_the_reading_even_where_a_role_is_not_settled(tmp_path):
    (tmp_path / "truth").write_text(TRUTH.replace("\n", ",\x1b[2J\n").replace("label,\x1b[2J", "label,vote"))
    shown = " ".join(bakeoff("stats", "label", tmp_path / "truth").stdout.split())
    assert "id text label vote (id) (unused) (answer) (unused) 1 a b positive <U+001B>[2J" in shown
    assert "Set of answers: negative, positive No input can be made yet" in shown
    settled = bakeoff("stats", "label", tmp_path / "truth", "--option", "release=text").stdout
    assert "Teams get:\n  id,text\n  1,a b\n" in settled
