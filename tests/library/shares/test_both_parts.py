"""Scoring a run on both parts at once, in the library and by the command."""

import json
from dataclasses import dataclass

import pytest

from scoring import Refusal, Scorer, Share
from scoring.tasks.base import Cut
from scoring.tasks.mt import Translation
from scoring.tasks.transcript import Transcription
from tests.library.helpers import bakeoff, file, scorer, trees
from tests.library.shares.corpora import Corpus, label, record, reworded, source

LIVE = Share(0.3, "secret", is_live=True)
SIDES = [LIVE, LIVE.rest]
UNITS = range(120)
LINES = Corpus("transcript", reworded, input_unit=source, has_training=False)


def test_a_run_is_read_and_tallied_once(monkeypatch):
    calls = []
    for name in ("read_run", "tally"):

        def counted(*arguments, method=getattr(Translation, name)):  # noqa: B008
            calls.append(method.__name__)
            return method(*arguments)

        monkeypatch.setattr(Translation, name, counted)
    corpus = Corpus("mt", reworded, input_unit=source, has_training=False)
    live, rest = corpus.scorer(UNITS).score_parts(corpus.run(UNITS), SIDES)
    assert calls == ["read_run", "tally"]
    assert len(live.tally) + len(rest.tally) == len(UNITS)


def test_a_task_that_cuts_itself_sees_only_a_part_and_a_failure_stays_in_it():
    seen = []

    @dataclass(frozen=True, kw_only=True)
    class Fragile(Transcription):
        def tally(self, answers, run, notices):
            seen.append((len(answers.lines), len(run)))
            if len(run) > 60:
                raise ZeroDivisionError
            return super().tally(answers, run, notices)

    whole = Scorer(Fragile(), file(LINES.truth(UNITS, 0)))
    rest, live = whole.score_parts(LINES.run(UNITS), SIDES[::-1])
    assert isinstance(rest, ZeroDivisionError)
    assert live.metrics["wer"] > 0
    assert seen == [(whole.part(share).rows,) * 2 for share in SIDES[::-1]]


def test_the_notices_of_a_whole_tally_reach_no_part():
    @dataclass(frozen=True, kw_only=True)
    class Talkative(Transcription):
        def tally(self, answers, run, notices):
            notices.append(answers.lines[0])
            return super().tally(answers, run, notices)

        def cut(self, answers, rows):
            return Cut(answers)

    whole = Scorer(Talkative(), file(LINES.truth(UNITS, 0)))
    assert [result.notices for result in whole.score_parts(LINES.run(UNITS), SIDES)] == [[], []]


def test_a_run_that_does_not_fit_is_refused_as_a_whole():
    with pytest.raises(Refusal):
        LINES.scorer(UNITS).score_parts(LINES.run(range(50)), SIDES)


def test_a_part_without_the_class_that_ranks_is_refused_alone():
    hidden = Corpus("label", label).scorer(UNITS).part(LIVE.rest).chosen_rows[0]
    truth = "".join(record(unit, label="rare" if unit == hidden else "ab"[unit % 3 > 0]) for unit in UNITS)
    live, rest = scorer("label", truth, positive="rare", rank_by="f_positive").score_parts(file(truth), SIDES)
    assert "must each hold the class that f_positive scores" in str(live)
    assert rest.metrics["f_positive"] == 1
    assert (
        "f_positive" not in scorer("label", truth, positive="rare").score_parts(file(truth), SIDES)[0].metrics
    )


def test_a_word_across_the_edge_of_a_part_is_wrong_in_it():
    sentences = [f"{unit:03} 甲 乙" for unit in UNITS]
    whole = scorer("ws", "\n".join(sentences))
    run = file("".join(sentences))
    [result] = whole.score([run])
    for share, part in zip(SIDES, whole.score_parts(run, SIDES), strict=True):
        assert part.tally.tolist() == result.tally[whole.part(share).chosen_rows].tolist()


def test_a_token_across_the_edge_cannot_probe_the_words_of_a_hidden_tree():
    def truth(hidden):
        split = "ab=2 x/X/0/root y/X/1/dep"
        return trees(*(f"{split if unit in hidden else 'ab/X/0/root'} w{unit}/X/1/dep" for unit in UNITS))

    first = scorer("parse", truth([]))
    twin = scorer("parse", truth(first.part(LIVE.rest).chosen_rows.tolist()))
    crossing = (f"w{unit}ab=3 x/X/0/root y/X/1/dep w{unit}/X/1/dep" for unit in UNITS[:-1])
    run = file(trees("ab/X/0/root", *crossing, f"w{UNITS[-1]}/X/0/root"))
    tallies = [whole.part(LIVE).tally(run, []).tolist() for whole in (first, twin)]
    assert tallies[0] == tallies[1]


@pytest.fixture
def command(tmp_path):
    contents = {"truth": LINES.truth(UNITS, 0), "input": "".join(map(source, UNITS))}
    for name, content in (contents | {"run": LINES.run(UNITS).data.decode()}).items():
        (tmp_path / name).write_text(content)
    return lambda *options: bakeoff(
        "score", "transcript", tmp_path / "run", "--truth", tmp_path / "truth", *options
    )


@pytest.mark.parametrize(
    ("share", "options"),
    [(LIVE, []), (LIVE.rest, ["--rest"]), (Share(0.3, "secret", True, by_position=True), ["--by-position"])],
)
def test_the_command_reproduces_either_table(command, tmp_path, share, options):
    given = ["--input", tmp_path / "input", "--live-share", 0.3, "--seed", "secret", "--json"]
    printed = json.loads(command(*given, *options).stdout)
    part = LINES.scorer(UNITS).part(share)
    [result] = part.score([LINES.run(UNITS)])
    assert printed["signature"] == part.signature
    assert printed["runs"][0]["metrics"] == result.metrics
    assert printed["runs"][0]["intervals"]["wer"] == list(result.intervals["wer"])


def test_the_command_takes_a_stored_choice(command, tmp_path):
    whole = LINES.scorer(UNITS)
    (tmp_path / "choice").write_bytes(whole.choice(LIVE))
    given = [
        "--input",
        tmp_path / "input",
        "--live-share",
        0.3,
        "--seed",
        "other",
        "--choice",
        tmp_path / "choice",
    ]
    assert whole.part(LIVE).signature in command(*given).stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--live-share", 0.3], "needs both"),
        (["--rest"], "needs both"),
        (["--live-share", 30, "--seed", "s"], "below 1"),
        (["--live-share", 0.3, "--seed", "s"], "--input"),
    ],
)
def test_the_command_says_what_a_share_lacks(command, options, cause):
    result = command(*options)
    assert result.exit_code and cause in result.stderr
