import json
import random

import jiwer
import pytest

from scoring import Refusal, make_task, rank_ranges
from scoring.analysis import Analyst
from tests.library.exposure.leaks import phrases, share
from tests.library.helpers import assert_recent_figures, bakeoff, file, refusal, score, scorer

TRUE = ["the river rose", "", "roads, rails and paths were closed", "at dawn"]
GIVEN = ["a river rose again", "uh", "roads, rails were closed", ""]
IDS = ["spk1-001", "spk1-002", "1272-128104-0000", "spk2_b.7"]


def lines(texts):
    return "".join(f"{text}\n" for text in texts)


def kaldi(texts, ids=IDS):
    return lines(f"{id} {text}".strip() for id, text in zip(ids, texts, strict=True))


LAYOUTS = {
    "Kaldi": kaldi,
    "no-break spaces": lambda texts: kaldi(texts).replace(" ", "\u00a0"),
    "sclite": lambda texts: lines(f"{text} ({id})" for id, text in zip(IDS, texts, strict=True)),
    "TSV": lambda texts: lines(map("\t".join, zip(IDS, texts, strict=True))),
    "JSON": lambda texts: lines(
        json.dumps({"id": id, "transcript": text}) for id, text in zip(IDS, texts, strict=True)
    ),
}
INPUTS = {"ids": lines(IDS[::-1]), "wav.scp": kaldi(["audio/a.wav"] * 4, IDS[::-1])}


def test_the_figures_of_poleval(data):
    assert_recent_figures(
        data, "transcript/poleval", "--truth=poleval/truth.txt", "--input=poleval/input.txt"
    )


@pytest.mark.parametrize("seed", range(30))
def test_equals_jiwer(seed):
    rng = random.Random(seed)

    def text():
        words = rng.choices(
            ["a", "A", "ab", "ba", "żółw", "好人", "\\n", "😀", "a."], k=rng.choice([0, 1, 4, 150])
        )
        return "".join(word + rng.choice([" ", " ", "  ", "\u00a0"]) for word in words)

    true = [*(text() for _ in range(8)), "a end"]
    given = [*(rng.choice([line, text(), line.replace("ab", "b")]) for line in true[:-1]), "b"]

    ours = score("transcript", lines(true), lines(given)).metrics

    true, given = ([" ".join(line.split()) for line in side] for side in (true, given))
    exact = sum(map(str.__eq__, true, given)) / len(true)
    assert ours == pytest.approx(
        {"wer": jiwer.wer(true, given), "cer": jiwer.cer(true, given), "exact_match": exact}
    )


@pytest.mark.parametrize("test_input", [None, *INPUTS.values()], ids=["none", *INPUTS])
@pytest.mark.parametrize("write", LAYOUTS.values(), ids=LAYOUTS)
def test_ids_join_and_are_never_scored(write, test_input):
    expected = score("transcript", lines(TRUE), lines(GIVEN)).metrics
    backwards = lines(write(GIVEN).splitlines()[::-1])
    assert score("transcript", kaldi(TRUE), backwards, input=test_input).metrics == expected
    assert score("transcript", write(TRUE), kaldi(GIVEN), input=test_input).metrics == expected


@pytest.mark.parametrize("test_input", INPUTS.values(), ids=INPUTS)
def test_recordings_have_a_sample_run_and_no_baseline(test_input):
    checker = scorer("transcript", kaldi(TRUE), input=test_input).checker
    assert checker.check(file(checker.sample())) == []
    assert checker.baseline_from_input() is None


@pytest.mark.parametrize("opening", ["19{}", "{}.", "2020-01-{}", "10:{}"])
def test_a_number_that_opens_a_text_is_not_taken_for_an_id(opening):
    truth = lines(f"{opening.format(number)} was good" for number in (11, 12, 13))
    assert score("transcript", truth, "was good\n" * 3).metrics["wer"] == pytest.approx(1 / 3)


def test_numbered_lines_need_the_option():
    truth = lines(f"{number} was good" for number in range(20))
    run = truth.replace("3 was good", "3").replace("good", "bad")
    assert "option separator" in refusal("transcript", truth, run).cause
    assert score("transcript", truth, run, separator="space").metrics["wer"] == pytest.approx(22 / 40)
    assert score("transcript", truth, run, separator="none").metrics["wer"] == pytest.approx(22 / 60)
    assert (
        "not in the input" in refusal("transcript", truth, run.replace("19", "91"), separator="space").cause
    )


@pytest.mark.parametrize("test_input", ["bob\nann\n", "bob b.wav\nann a.wav\n"])
def test_ids_without_digits_need_the_option(test_input):
    prepared = scorer("transcript", "ann a b\nbob c d\n", input=test_input, separator="space")
    assert prepared.score([file("ann a x\nbob c d\n")])[0].metrics["wer"] == 0.25
    assert prepared.checker.baseline_from_input() is None


def test_alternatives_are_pointed_out():
    assert "alternatives" in scorer("transcript", "it { is / was } so\n").warnings[0]


MANY = [f"utt{number}" for number in range(20)]
SPEECH = kaldi(["some words"] * 20, MANY)


@pytest.mark.parametrize(
    ("run", "line", "cause"),
    [
        (SPEECH.replace("utt7", "utt77"), 8, "not in the input"),
        (SPEECH.replace("utt7", "utt6"), 8, "repeated from line 7"),
        (SPEECH.replace("utt7 some words\n", ""), 19, "lacks 1 id"),
        (SPEECH.replace("utt7 some ", "utt7 some\n"), 9, "no id"),
    ],
    ids=range(4),
)
def test_a_bad_run_is_refused_with_line_and_cause(run, line, cause):
    refused = refusal("transcript", SPEECH, run)
    assert (refused.line, cause in refused.cause) == (line, True)


CLEAN = [
    " ".join(phrase.split()[: 2 + row % 7] * (1 + row % 4))
    for row, phrase in enumerate(phrases(120, words=9))
]
NOISY = [line if row % 3 == 0 else line.replace(" ", ', "q', 1) for row, line in enumerate(CLEAN)]


@pytest.mark.parametrize("separator", [None, " ", "\t"])
def test_the_input_of_a_correction_is_a_run_the_baseline_and_no_leak(separator):
    def write(texts):
        return lines(f"p{row}{separator}{text}" if separator else text for row, text in enumerate(texts))

    prepared = scorer("transcript", write(CLEAN), input=write(NOISY))
    baseline = prepared.checker.baseline_from_input()
    copy, base, perfect = results = prepared.score(
        [file(text) for text in (prepared.input, baseline, write(CLEAN))]
    )

    assert copy.metrics == base.metrics
    assert (copy.metrics["exact_match"], perfect.metrics["wer"]) == (pytest.approx(1 / 3), 0)
    assert rank_ranges(results) == [(2, 3), (2, 3), (1, 1)]
    assert share("transcript", write(CLEAN), baseline, input=write(NOISY)) <= 0.5
    assert share("transcript", write(CLEAN), lines(CLEAN[::-1]), input=write(NOISY)) > 0.5


@pytest.mark.parametrize("seed", range(3))
def test_a_derived_input_does_not_depend_on_the_answers(seed):
    def truth(answers):
        pairs = zip(NOISY, answers, strict=True)
        return lines(json.dumps({"input": noisy, "target": answer}) for noisy, answer in pairs)

    assert (
        scorer("transcript", truth(CLEAN)).input == scorer("transcript", truth(phrases(120, seed=seed))).input
    )


def test_a_correction_in_another_order_is_refused():
    with pytest.raises(Refusal, match="another order"):
        score("transcript", lines(CLEAN), lines(sorted(CLEAN)), input=lines(NOISY))


def test_the_baseline_command_needs_no_training(tmp_path):
    (tmp_path / "input").write_text(lines(NOISY))
    assert bakeoff("baseline", "transcript", "--input", tmp_path / "input").output == lines(NOISY)
    assert "--training" in bakeoff("baseline", "mt", "--input", tmp_path / "input").output


def test_letter_case_counts_unless_it_is_to_be_ignored():
    assert score("transcript", "THE River\n", "The river\n").metrics["wer"] == 1
    assert score("transcript", "THE River\n", "The river\n", ignore_case=True).metrics["wer"] == 0


def test_silent_segments_leave_an_interval():
    assert score("transcript", "\n\n\nword\n", "\nuh\n\nword\n").intervals["wer"]


def test_the_review_counts_the_edits_of_the_rate():
    analyst = Analyst(make_task("transcript"), file(lines(TRUE[:3])), input=file(lines(GIVEN[:3])))
    run = file(lines(["a river rose again", "", "roads, rails were closed"]))
    review = analyst.review(run)
    breakdown = analyst.breakdown(review, analyst.tally(run, []))

    assert {kind: times for kind, _, times in breakdown.kinds} == {
        "substituted": 1,
        "deleted": 2,
        "inserted": 1,
    }
    assert [(group.size, group.value) for group in breakdown.sections[-1].groups] == [(3, 0), (6, 1)]
    marked = [[piece.text for piece in line.pieces if piece.differs] for line in review.show(0)]
    assert marked == [[], ["the"], ["a", "again"]]


def test_text_without_spaces_is_reviewed_by_characters():
    analyst = Analyst(make_task("transcript"), file("青河两岸的道路\n"))
    assert "Rank by cer" in analyst.warnings[0]
    assert [mistake[2:5] for mistake in analyst.review(file("清河两岸的道路\n")).mistakes] == [
        ("substituted", "青", "清")
    ]


def test_the_quotation_marks_of_a_table_with_spaces_are_no_text():
    truth = kaldi(["the river rose", "yes", 'say "no"', ""])
    assert (
        score("transcript", truth, kaldi(['"the river rose"', "yes", '"say ""no"""', ""])).metrics["cer"] == 0
    )
    assert score("transcript", truth, truth.replace("the river rose", '"the river rose"')).metrics["cer"] > 0


def test_a_second_spelling_of_the_references_is_released_only_if_named():
    rows = lines(f"LJ1-{row}|The river rose, {row} feet.|the river rose {row} feet" for row in range(12))
    truth = "id|raw_text|transcript\n" + rows
    with pytest.raises(Refusal, match="“raw_text” mostly has the references' words"):
        assert scorer("transcript", truth).release
    assert "The river" in scorer("transcript", truth, release="raw_text").release.input
    assert "The river" in scorer("transcript", "id|source|transcript\n" + rows).release.input
