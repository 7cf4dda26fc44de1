import json
import random
import time

import pytest

from scoring import Checker, File, Refusal, Scorer, make_task
from scoring.analysis import Analyst
from tests.library.helpers import file, metrics_of_any, refusal, score, scorer, trees
from tests.library.trees import oracle

TRUTH = trees(
    "Il/PRON/2/nsubj parle/VERB/0/root du=2 de/ADP/5/case le/DET/5/det chat/NOUN/2/obl:arg/+ ./PUNCT/2/punct",
    "Oui/INTJ/0/root",
)


@pytest.mark.parametrize("seed", range(10))
def test_equals_the_plain_rules(seed):
    rng = random.Random(seed)
    for _ in range(12):
        text = "".join(rng.choices("abA", k=rng.randint(1, 120)))
        truth = oracle.random_trees(rng, text)
        run = oracle.random_trees(rng, text) if rng.random() < 0.7 else oracle.with_errors(rng, truth, 0.4)
        assert metrics_of_any("parse", truth, run) == pytest.approx(
            oracle.metrics(oracle.read(truth), oracle.read(run))
        )


def test_the_figures_of_a_real_treebank(data):
    folder = data / "recent"
    [(run, figures)] = json.loads((folder / "expected.json").read_text())["parse/gsdsimp"].items()
    prepared = Scorer(make_task("parse"), File.read(folder / "gsdsimp/truth.conllu"))
    assert prepared.score([File.read(folder / run)])[0].metrics == pytest.approx(figures, abs=1e-6)


@pytest.mark.parametrize(
    "saved",
    [
        TRUTH.replace("\n", "\r\n"),
        TRUTH.rstrip(),
        TRUTH.replace("\n", "\t\n"),
        TRUTH.replace("\n\n", "\n" + "\t" * 9 + "\n \n"),
        "\n# a\tcomment\n" + TRUTH.replace("obl:arg", "obl:mod"),
        TRUTH.replace("\tde\t", "\tDE\t"),
    ],
    ids=range(6),
)
def test_how_a_run_is_saved_changes_nothing(saved):
    assert set(score("parse", TRUTH, saved).metrics.values()) == {1}


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("2\tnsubj", "0\tnsubj", 1, "has 2"),
        ("0\troot\t_\t_\n3", "1\troot\t_\t_\n3", 1, "has 0"),
        ("2\tobl", "4\tobl", 5, "cycle"),
        ("2\tnsubj", "1\tnsubj", 1, "cycle"),
        ("2\tpunct", "7\tpunct", 7, "from 1 to 6"),
        ("2\tpunct", "_\tpunct", 7, "“_”"),
        ("\n\n1", "\n1", 8, "blank line"),
        ("3-4", "3-7", 3, "multiword"),
        ("3-4", "4-5", 3, "multiword"),
        ("3-4", "3-2", 3, "multiword"),
        ("6\t.", "x\t.", 7, "not a word's id"),
        ("\tchat\t", "\t \t", 6, "no word"),
        ("\tchat\t_", "\tchat", 6, "9 columns"),
        ("\tchat\t_", "\tchat" + "\t" * 5000, 6, "5,009 columns"),
        ("chat", "chien", 6, "where line 1 of the input has"),
        ("1\tOui\t_\tINTJ\t_\t_\t0\troot\t_\t_\n", "", 7, "cut short"),
        ("\t", " ", 1, "must be CoNLL-U"),
    ],
    ids=range(17),
)
def test_a_faulty_run_is_refused_from_the_input_alone(old, new, line, cause):
    checker = Checker(make_task("parse"), file(scorer("parse", TRUTH).input))
    with pytest.raises(Refusal, match=cause) as caught:
        checker.check(file(TRUTH.replace(old, new)))
    assert caught.value.line == line


def test_a_truth_is_checked_as_a_run_is():
    assert "cycle" in refusal("parse", TRUTH.replace("2\tobl", "4\tobl"), TRUTH).cause


def test_an_empty_run_is_called_so():
    assert refusal("parse", TRUTH, "\n").cause == "The run is empty."


def test_an_unlabelled_run_is_scored_with_a_notice():
    result = score("parse", trees("a/X/0/root b/X/1/obj c/X/1/obj"), trees("a/X/0/_ b/X/1/_ c/X/1/_"))
    assert (result.metrics["las"], result.metrics["uas"]) == (0, 1)
    assert result.notices == ["The run's column DEPREL is blank."]


@pytest.mark.parametrize("key", ["las", "uas", "clas", "upos", "words"])
def test_every_metric_can_rank(key):
    rng = random.Random(0)
    truth = oracle.random_trees(rng, "ab" * 300)
    result = score("parse", truth, oracle.with_errors(rng, truth, 0.5), rank_by=key)
    low, high = result.intervals[key]
    assert low < result.metrics[key] < high


def test_one_huge_multiword_token_takes_no_quadratic_time():
    words = "a/X/0/root " + "a/X/1/dep " * 4999
    start = time.process_time()
    assert score("parse", trees(words), trees(f"{'a' * 5000}=5000 {words}")).metrics["words"] == 0
    assert time.process_time() - start < 2


def test_the_review_names_each_kind_of_mistake():
    run = trees(
        "Il/NOUN/2/obl parle/VERB/0/root du/ADP/4/case chat/NOUN/2/obl ./PUNCT/4/punct Oui/INTJ/2/obl"
    )
    review = Analyst(make_task("parse"), file(TRUTH)).review(file(run))
    assert [(mistake.row, mistake.kind, mistake.true, mistake.given) for mistake in review.mistakes] == [
        (0, "wrong relation", "Il/nsubj", "Il/obl"),
        (0, "wrong tag", "Il/PRON", "Il/NOUN"),
        (0, "wrong word", "de", "du"),
        (0, "wrong word", "le", "du"),
        (0, "wrong head", "./punct→parle", "./punct→chat"),
        (1, "wrong head", "Oui/root", "Oui/obl→parle"),
    ]
    assert [line.pieces for line in review.show(1)] == [[("Oui", True, "root")], [("Oui", True, "obl→parle")]]
