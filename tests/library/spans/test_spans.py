import csv
import io
import json
import random

import pytest

from scoring import Checker, File, Refusal, Scorer, make_task, rank_ranges
from scoring.analysis import Analyst
from scoring.comparison import compare
from scoring.refusal import Unsettled
from scoring.tasks.base import TestSet
from tests.library.helpers import file, refusal, score, scorer
from tests.library.spans import oracle

TEXTS = [" Ann met Bo, in Rome", "青河银行\n开业", "no one"]
SPANS = [[[1, 4, "PER"], [16, 20, "LOC"]], [[0, 4, "ORG"], [0, 2, "LOC"]], []]


def lines(**fields):
    rows = zip(*fields.values(), strict=True)
    return "".join(json.dumps(dict(zip(fields, row, strict=True))) + "\n" for row in rows)


def table(*rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


IDS = ["a1", "a2", "a3"]
TRUTH = lines(id=IDS, text=TEXTS, spans=SPANS)
UNTYPED = lines(id=IDS, text=TEXTS, spans=[[[1, 4], [16, 20]], [[0, 4]], []])


def random_spans(rng, length, types):
    spans = []
    for _ in range(rng.choice([0, 0, 1, 2, 5]) if length else 0):
        start = rng.randrange(length)
        spans.append([start, rng.randint(start + 1, min(length, start + 4)), *rng.sample(types, bool(types))])
    return spans


def test_every_metric_equals_a_count_in_sets_of_characters():
    rng = random.Random(0)
    for _ in range(150):
        types = rng.choice([[], ["A"], ["A", "B", "C"]])
        lengths = [rng.randrange(9) for _ in range(rng.randint(2, 8))]
        true = [random_spans(rng, length, types[:2]) for length in lengths]
        given = [random_spans(rng, length, types if any(true) else []) for length in lengths]
        ids = [f"i{number}" for number in range(len(lengths))]
        truth = lines(id=ids, text=["x" * length for length in lengths], spans=true)
        prepared = Scorer(make_task("spans"), file(truth), checks_answers=False)
        [result] = prepared.score([file(lines(id=ids[::-1], spans=given[::-1]))])
        assert result.metrics == pytest.approx(oracle.metrics(true, given))


def test_mushroom_has_the_figures_of_its_scorer_and_releases_no_other_field(data):
    folder = data / "recent"
    options = {"text": "model_output_text", "answer": "hard_labels", "rank_by": "iou"}
    truth = File.read(folder / "mushroom/truth.jsonl")
    prepared = Scorer(make_task("spans", "", options), truth)
    for run, figures in json.loads((folder / "expected.json").read_text())["spans/mushroom"].items():
        [result] = prepared.score([File.read(folder / run)])
        assert result.metrics["iou"] == pytest.approx(figures["iou"], abs=1e-6)
        assert list(result.intervals) == ["iou"]
    with pytest.raises(Unsettled, match="option release"):
        _ = prepared.input
    named = Scorer(make_task("spans", "", options | {"release": "model_input"}), truth)
    assert list(json.loads(named.input.partition("\n")[0])) == ["id", "model_input", "model_output_text"]
    assert named.checker.check(File.read(folder / run)) == []


@pytest.mark.parametrize(
    "run",
    [
        lines(id=IDS, spans=[[{"start": 1, "end": 4}, {"start": 16.0, "end": 20.0}], [[0, 4]], []]),
        lines(id=IDS, prediction=[[1, 2, 3, 19, 18, 17, 16, 16], [0, 1, 2, 3], []]),
        lines(id=IDS, spans=[[[1, 4, "PER"], [16, 20, "LOC"], [1, 4, "ORG"]], [[0, 4, "ORG"]], []]),
        json.dumps({"a1": [{"start": 1, "end": 4}, [16, 20]], "a2": [[0, 4]], "a3": []}),
        json.dumps({"a1": [[1, 4], [16, 20]], "a2": [[0, 4]], "a3": []}),
        table(("id", "spans"), ("a1", [(1, 4), (16, 20)]), ("a2", [{"begin": 0, "end": 4}]), ("a3", "")),
        "a1\t[1, 2, 3, 16, 17, 18, 19]\na2\t[0, 1, 2, 3]\na3\t[]\n",
    ],
)
def test_spans_are_read_in_each_usual_form(run):
    assert score("spans", UNTYPED, run).metrics["f1"] == 1


@pytest.mark.parametrize("separator", [",", "\t", ";"])
@pytest.mark.parametrize(
    "run", ["[[1, 4]]\n[[0, 4]]\n[]\n", "2\t[]\n0\t[1, 2, 3]\n1\t[0, 1, 2, 3]\n", "[1,2,3]\n[0,1,2,3]\n[]"]
)
def test_a_table_without_ids_keeps_its_texts_white_space_and_joins_by_position(separator, run):
    rows = zip([[1, 2, 3], [0, 1, 2, 3], []], TEXTS, strict=True)
    prepared = scorer("spans", table(("spans", "text"), *rows, separator=separator))
    assert [json.loads(line) for line in prepared.input.splitlines()] == [{"text": text} for text in TEXTS]
    assert prepared.checker.check(file(run)) == []
    assert prepared.score([file(run)])[0].metrics["f1"] == 1


def test_spaces_after_every_separator_belong_to_no_text():
    assert '"Ann' in scorer("spans", 'id, text, spans\n1, Ann met, "[[0, 3]]"\n2, Bo, []\n').input


@pytest.mark.parametrize(
    ("spans", "cause"),
    [
        ([[0, 8, "ORG"]], "from 0 to 8 does not lie in the text, which has 7 characters"),
        ([[2, 2, "ORG"]], "does not lie in the text"),
        ([[-1, 2, "ORG"]], "does not lie in the text"),
        ([[0, 2]], "has no type, and other spans have one"),
        ([[0.5, 2, "ORG"]], "is not a span"),
        ([[True, 2, "ORG"]], "is not a span"),
        ([[0, 10**30, "ORG"]], "is not a span"),
        (["青河"], "is not a span"),
        ([{"start": 0, "end": 2, "prob": 0.1}], "probabilities"),
        ([[0, 2, "ORG"]] * 2000, "more than 1,033 spans"),
        (None, "Give a list such as"),
    ],
)
def test_the_check_names_the_line_and_the_cause(spans, cause):
    checker = Checker(make_task("spans"), file(scorer("spans", TRUTH).input))
    with pytest.raises(Refusal, match=cause) as caught:
        checker.check(file(lines(id=["a2", "a1", "a3"], spans=[spans, SPANS[0], []])))
    assert caught.value.line == 1


def test_one_pair_of_numbers_is_not_guessed_to_be_a_span_or_two_characters():
    assert "[[1, 4]]" in refusal("spans", UNTYPED, lines(id=IDS, spans=[[1, 4], [0, 4], []])).cause


def test_spans_that_end_a_character_early_get_a_notice_and_in_a_truth_a_warning():
    early = lines(id=IDS, text=TEXTS, spans=[[[1, 3], [16, 19]], [], [[3, 5]]])
    [notice] = scorer("spans", UNTYPED).checker.check(file(early))
    assert "one character before the end of a word" in notice
    assert "one character before" in scorer("spans", early).warnings[0]
    assert scorer("spans", UNTYPED).warnings == []


def test_types_are_a_closed_set():
    assert scorer("spans", TRUTH).answer_set == ["LOC", "ORG", "PER"]
    assert score("spans", TRUTH, TRUTH.replace("LOC", "loc")).metrics["f1"] == 1
    assert "“no type”. Use these: “LOC”" in refusal("spans", TRUTH, UNTYPED).cause


def test_the_input_is_a_function_of_the_texts_and_always_has_them():
    rng = random.Random(0)
    texts = [f"text {rng.random()}" for _ in range(40)]
    inputs = set()
    for _ in range(10):
        spans = [[[0, rng.randint(1, 9), rng.choice("AB")]] for _ in texts]
        truth = lines(id=range(40), body=texts, spans=spans, votes=spans, topic=["news"] * 40)
        inputs.add(scorer("spans", truth, text="body", release="topic").input)
    assert inputs == {lines(id=map(str, range(40)), body=texts, topic=["news"] * 40)}


def test_a_truth_that_is_sorted_by_having_spans_gets_new_ids():
    truth = table(("id", "text", "spans"), *((n, f" text {n}", [[1, 5]] * (n < 30)) for n in range(60)))
    prepared = scorer("spans", truth)
    released = prepared.task.truth_with_keys(file(truth).decode(), prepared.release.keys)
    assert len(prepared.release.keys) == 60
    assert prepared.checker.check(file(released)) == []
    assert scorer("spans", released).signature == prepared.signature


def test_a_text_that_is_named_by_its_column_is_found_in_the_input():
    truth = table(("a1", "news", "Ann met", [[0, 3]]), ("a2", "sport", "Bo", []), separator="\t")
    prepared = scorer("spans", truth, id=1, text=3, answer=4, release=2)
    assert prepared.checker.check(file(lines(id=["a1", "a2"], spans=[[[0, 7]], []]))) == []


def test_an_input_may_hold_the_texts_and_must_agree_with_the_truths():
    test_input = table(("id", "text"), *zip(IDS[::-1], TEXTS[::-1], strict=True))
    assert score("spans", lines(id=IDS, spans=SPANS), TRUTH, input=test_input).metrics["iou"] == 1
    assert "lacks the texts" in refusal("spans", lines(id=IDS, spans=SPANS), TRUTH).cause
    assert (
        "differs from the truth's"
        in refusal("spans", TRUTH, TRUTH, input=test_input.replace(" Ann", "Ann")).cause
    )


def test_a_text_among_several_fields_must_be_named():
    truth = lines(id=IDS, question=["?"] * 3, context=TEXTS, spans=SPANS)
    with pytest.raises(Unsettled, match="option text") as caught:
        scorer("spans", truth)
    assert caught.value.choices == ["question", "context"]
    reading = make_task("spans", "", {"text": "context"}).reading(TestSet([file(truth).decode()]))
    assert [field.roles for field in reading.fields] == [["id"], [], ["text"], ["answer"]]


def test_the_baseline_marks_the_words_that_training_mostly_marks():
    training = lines(
        text=["Ann Bo met", "met ann", "met Rome"], spans=[[[0, 10, "PER"]], [[4, 7, "PER"]], []]
    )
    checker = scorer("spans", TRUTH).checker
    assert oracle.read(checker.baseline(file(training)))["a1"] == [[1, 4, "PER"], [9, 11, "PER"]]
    assert checker.check(file(checker.sample())) == ["The run marks no spans."]


@pytest.mark.parametrize("key", ["f1", "precision", "recall", "overlap_f1", "iou", "character_f1"])
def test_every_metric_ranks_and_compares(key):
    truth = lines(text=[f"ab cd {number}" for number in range(40)], spans=[[[0, 5]]] * 40)
    prepared = scorer("spans", truth, rank_by=key)
    results = prepared.score([file(truth), file("[[0, 2]]\n[[0, 5]]\n" * 20)])
    low, high = results[1].intervals[key]
    assert low < results[1].metrics[key] < high
    assert rank_ranges(results) == [(1, 1), (2, 2)]
    assert compare(prepared, results, [(0, 1)])[0].won == 20


def test_the_review_tells_the_kinds_of_mistake_apart():
    run = lines(id=IDS, spans=[[[1, 4, "LOC"], [13, 20, "LOC"]], [[0, 4, "ORG"]], [[0, 2, "PER"]]])
    review = Analyst(make_task("spans"), file(TRUTH)).review(file(run))
    assert [(mistake.kind, mistake.true, mistake.given) for mistake in review.mistakes] == [
        ("wrong type", "Ann/PER", "Ann/LOC"),
        ("wrong boundary", "Rome/LOC", "in Rome/LOC"),
        ("missed", "青河/LOC", ""),
        ("spurious", "", "no/PER"),
    ]
    assert [piece.text for piece in review.show(1)[1].pieces if piece.differs] == ["青河"]


def test_offsets_that_numpy_printed_with_their_types():
    cells = ["[(np.int64(1), np.int64(4)), (16, np.int32(20))]", "[[np.int64(0), 4]]", "[]"]
    assert score("spans", UNTYPED, table(["id", "spans"], *zip(IDS, cells, strict=True))).metrics["f1"] == 1
