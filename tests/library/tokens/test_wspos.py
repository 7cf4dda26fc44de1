import json
import random

import pytest
from seqeval.metrics import f1_score

from scoring import File, Scorer, make_task
from scoring.analysis import Analyst
from scoring.exposure import Search, Secret
from scoring.tasks.base import TestSet
from tests.library.helpers import columns, file, metrics_of_any, refusal, score, scorer, trees

TRUTH = "青河/ns 两岸/n 开/v 花/n\n春天/t 来/v\n"
LAYOUTS = [
    TRUTH,
    TRUTH.replace("/", "_"),
    columns(*TRUTH.splitlines()),
    columns("青/B-ns 河/E-ns 两/B-n 岸/E-n 开/S-v 花/S-n", "春/B-t 天/E-t 来/S-v"),
    trees("青河/ns/0/a 两岸/n/1/a 开/v/1/a 花/n/1/a", "春天/t/0/a 来/v/1/a"),
]


def random_words(rng, lines, tags):
    cut = ("".join(char + rng.choice(["", " "]) for char in line).split() for line in lines)
    return [[(word, rng.choice(tags)) for word in words] for words in cut]


def slashed(sentences):
    return "".join(" ".join(map("/".join, words)) + "\n" for words in sentences)


def by_character(sentences, has_tags=True):
    return [
        [f"{'I' if at else 'B'}-{tag if has_tags else 'W'}" for word, tag in words for at in range(len(word))]
        for words in sentences
    ]


@pytest.mark.parametrize("seed", range(25))
def test_equals_seqeval_and_the_input_holds_no_answer(seed):
    rng = random.Random(seed)
    lines = ["".join(rng.choices("青河两岸/", k=rng.randint(1, 9))) for _ in range(rng.randint(1, 9))]
    truth, run = random_words(rng, lines, ["n", "v", "b", "e"]), random_words(rng, lines, ["n", "v", "s"])
    assert metrics_of_any("wspos", slashed(truth), slashed(run).replace("\n", "\n\n")) == pytest.approx(
        {
            "f1": f1_score(by_character(truth), by_character(run)),
            "ws_f1": f1_score(by_character(truth, False), by_character(run, False)),
        }
    )
    assert scorer("wspos", slashed(truth)).input == "".join(f"{line}\n" for line in lines)


@pytest.mark.parametrize("truth", LAYOUTS, ids=range(5))
def test_any_layout_can_meet_any_other(truth):
    for run in LAYOUTS:
        assert score("wspos", truth, run).metrics == {"f1": 1, "ws_f1": 1}


def test_evahans_figures(data):
    folder = data / "recent"
    [(run, figures)] = json.loads((folder / "expected.json").read_text())["wspos/evahan"].items()
    prepared = Scorer(make_task("wspos"), File.read(folder / "evahan/truth.txt"))
    assert prepared.score([File.read(folder / run)])[0].metrics == pytest.approx(figures, abs=1e-6)


@pytest.mark.parametrize(
    ("run", "cause"),
    [(TRUTH.replace("来/v", "来"), "line 2: “来” has no tag"), (TRUTH.splitlines()[0], "cut short")],
    ids=range(2),
)
def test_a_faulty_run_is_refused(run, cause):
    assert cause in str(refusal("wspos", TRUTH, run))


def test_baseline_and_sample():
    checker = scorer("wspos", TRUTH).checker
    assert checker.baseline(file("青河/ns 开花/v 来/v\n")) == "青河/ns 两/v 岸/v 开花/v\n春/v 天/v 来/v\n"
    assert checker.check(file(checker.sample())) == []


def test_the_review_has_wrong_words_and_wrong_tags():
    review = Analyst(make_task("wspos"), file(TRUTH)).review(file("青河/n 两岸/n 开花/v 春天/t 来/v\n"))
    assert [mistake[2:5] for mistake in review.mistakes] == [
        ("wrong tag", "青河/ns", "青河/n"),
        ("merged", "开 花", "开花"),
    ]
    assert review.confusions == {("ns", "n"): 1}
    assert review.show(0)[1].pieces == [("青河", True, "n"), (" 两岸 ", False, ""), ("开花", True, "v")]


def test_no_download_may_hold_the_words_or_the_tags():
    rng = random.Random(0)
    truth = random_words(rng, ["".join(rng.choices("青河两岸开花", k=20)) for _ in range(20)], "nvt")
    prepared = scorer("wspos", slashed(truth))
    search = Search(
        {"test": Secret.of(prepared.task, TestSet([file(slashed(truth)).decode()]), prepared.release)}
    )
    assert search.leaks(file(columns(*slashed(truth).splitlines())))
    assert search.leaks(file("\n".join(" ".join(word for word, _tag in words) for words in truth)))
    assert not search.leaks(file(prepared.input))
