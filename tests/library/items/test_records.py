"""The layouts of records, and the roles of their fields."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import Checker, Refusal, make_task
from scoring.formats import records
from scoring.refusal import Unsettled
from tests.library.helpers import file, refusal, score, scorer

ITEMS = [
    ("a1", "Well, yes", "pos"),
    ("a2", "Not at all", "neg"),
    ("a3", "It is so", "pos"),
    ("a4", "No; never", "neg"),
]
OBJECTS = [{"id": id, "text": text, "label": label} for id, text, label in ITEMS]
TRUTH = "id\ttext\tlabel\n" + "".join("\t".join(item) + "\n" for item in ITEMS)
RUN = "id,label\na4,neg\na3,neg\na2,neg\na1,pos\n"
IN_ORDER = ["pos", "neg", "neg", "neg"]


def lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


def rows(pattern, header=""):
    return header + "".join(pattern.format(id=id, text=text, label=label) + "\n" for id, text, label in ITEMS)


@given(
    st.lists(
        st.tuples(*[st.text('ab ,;|\t"\n好', min_size=1).map(lambda cell: f"x{cell}y")] * 2), min_size=1
    ),
    st.sampled_from(",;|\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_reads_whatever_the_csv_module_writes(pairs, separator, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("text", "label"), *pairs])
    assert list(zip(*records.read(text.getvalue()).columns, strict=True)) == pairs


@pytest.mark.parametrize(
    ("truth", "options"),
    [
        (lines(OBJECTS), {}),
        ("// Exported today\n" + lines(OBJECTS).replace('"pos"', '" pos "', 1), {}),
        (json.dumps(OBJECTS, indent=2), {}),
        (json.dumps({"version": 1, "data": OBJECTS}), {}),
        (json.dumps({id: {"text": text, "label": label} for id, text, label in ITEMS}), {}),
        (json.dumps({key: [item[key] for item in OBJECTS] for key in OBJECTS[0]}), {}),
        (json.dumps({key: dict(enumerate(item[key] for item in OBJECTS)) for key in OBJECTS[0]}), {}),
        (lines({"id": id, "text": text, "gold": {"sense": label}} for id, text, label in ITEMS), {}),
        (lines(ITEMS), {}),
        (rows("{id}||{text}||{label}"), {}),
        (rows("{id}\t{label}\t{text}"), {}),
        (rows("{id}\t{text}\t{label}", "PairID\tBody\tStance\n"), {}),
        (rows("{label} :: {text} :: {id}"), {"separator": "::", "id": 3, "answer": 1}),
        (
            rows("{text}\t{id}\t{label}\tx", "Satz\tNr\tUrteil\tRest\n"),
            {"id": "NR", "answer": "urteil", "release": "satz"},
        ),
    ],
    ids=range(14),
)
def test_a_truth_in_any_layout_gives_the_same_score_and_releases_only_its_text(truth, options):
    prepared = scorer("label", truth, **options)
    assert prepared.score([file(RUN)])[0].metrics["accuracy"] == 0.75
    assert records.read(prepared.input).columns == [[id for id, *_ in ITEMS], [text for _, text, _ in ITEMS]]
    assert prepared.checker.check(file(RUN)) == []
    assert Checker(prepared.task, file(prepared.input)).check(file(prepared.checker.sample())) == []


@pytest.mark.parametrize(
    "run",
    [
        '{"a4": "neg", "a3": "neg", "a2": "neg", "a1": "pos"}',
        lines(
            {"ID": id, "prediction": label, "p": 0.5} for (id, *_), label in zip(ITEMS, IN_ORDER, strict=True)
        ),
        RUN.replace(",", " "),
        RUN.replace("id,label", "Which one,What"),
    ],
    ids=range(4),
)
def test_a_run_in_any_layout(run):
    assert score("label", TRUTH, run).metrics["accuracy"] == 0.75


@pytest.mark.parametrize(
    "run",
    [
        "\n".join(IN_ORDER),
        "\n".join(["label", *IN_ORDER]),
        "\n".join(["guess", *IN_ORDER]),
        json.dumps(IN_ORDER),
        ",label\n3,neg\n2,neg\n1,neg\n0,pos\n",
        "text\tlabel\nNo; never\tneg\nIt is so\tneg\nNot at all\tneg\nWell, yes\tpos\n",
    ],
    ids=range(6),
)
@pytest.mark.parametrize(
    "truth", [rows("{text}\t{label}"), rows("{label}\t{text}", "label\ttext\n")], ids=range(2)
)
def test_without_ids_items_join_by_position_unless_the_run_shows_its_order(truth, run):
    prepared = scorer("label", truth)
    assert prepared.score([file(run)])[0].metrics["accuracy"] == 0.75
    assert prepared.checker.check(file(run)) == []
    assert "3 rows and the input has 4" in refusal("label", truth, "pos\nneg\nneg\n").cause


@pytest.mark.parametrize("texts", [["a; b", "c; d", "e; f"], ['a\n"b", c', "label", "3"]])
def test_an_input_without_ids_is_read_back_whatever_its_header_and_texts(texts):
    truth = records.write(records.Records(["Satz", "label"], [texts, ["x", "y", "x"]]))
    prepared = scorer("label", truth, id="none")
    assert records.read(prepared.input).columns == [["1", "2", "3"], texts]
    assert prepared.checker.check(file("x\ny\nx\n")) == []
    assert prepared.score([file("row,label\n2,y\n3,x\n1,x\n")])[0].metrics["accuracy"] == 1


@pytest.mark.parametrize("opening", ["__label__{} ", "{} "])
def test_lines_that_open_with_their_label(opening):
    labels = "011010010111"
    truth = "".join(
        f"{opening.format(label)}Text{',' * (row % 3)} number {row}\n" for row, label in enumerate(labels)
    )
    prepared = scorer("label", truth)
    assert records.read(prepared.input).columns[1] == [
        f"Text{',' * (row % 3)} number {row}" for row in range(12)
    ]
    run = "".join(f"{opening.format(label)}\n" for label in labels)
    assert prepared.score([file(run)])[0].metrics["accuracy"] == 1


def test_labels_in_a_file_of_their_own_join_a_plain_input():
    texts = rows("{text}")
    prepared = scorer("label", rows("{label}"), input=texts)
    assert prepared.input == texts
    assert prepared.checker.check(file("\n".join(IN_ORDER))) == []
    assert prepared.score([file("\n".join(IN_ORDER))])[0].metrics["accuracy"] == 0.75


@pytest.mark.parametrize(
    ("truth", "options", "option", "choices"),
    [
        (rows("{id},{label},x", "id,irony,stance\n"), {}, "answer", ["irony", "stance"]),
        (TRUTH, {"answer": "stance"}, "answer", ["id", "text", "label"]),
        (rows("{id}\t{text}\t{label}\tx", "id\ttext\tlabel\tvote\n"), {}, "release", ["text", "vote"]),
        (TRUTH, {"release": "text,label"}, "release", ["text"]),
    ],
    ids=range(4),
)
def test_a_doubt_names_the_option_that_settles_it(truth, options, option, choices):
    with pytest.raises(Unsettled) as caught:
        _input = scorer("label", truth, **options).input
    assert (caught.value.option, caught.value.choices) == (option, choices)
    assert f"option {option}" in caught.value.cause


def test_scoring_alone_needs_no_choice_of_released_fields():
    truth = rows("{id}\t{text}\t{label}\tx", "id\ttext\tlabel\tvote\n")
    assert score("label", truth, RUN).metrics["accuracy"] == 0.75


@pytest.mark.parametrize(
    ("truth", "cause"),
    [
        ("id,label\n" + "".join(f"{number},{number % 26 / 5}\n" for number in range(300)), "measurements"),
        (lines({"id": number, "label": ["a", "b"]} for number in range(3)), "one label an item"),
        ('{"id": 1, "label": "a"}\n{"id": 2, "label": "a", "label": "b"}\n', "given twice"),
        ('{"id": 1, "label": "a"}\n{"id": 2,\n"label": "a"}\n', "not valid JSON"),
        ("user_id,text,label\n1,a b,x\n1,c d,y\n", "option id"),
        ("__label__a __label__b Some text\n", "one label an item"),
        ("".join(f"Text {number} # yes\n" for number in range(9)), "texts and no classes"),
        (json.dumps({"dev": [["a b", "x"]] * 20, "test": [["c d", "y"]] * 20}), "several lists of records"),
        (lines([{"title": "t t", "body": "b", "parts": [{"a": 1, "b": 2}]}] * 2), "records of its own"),
    ],
    ids=range(9),
)
def test_a_truth_is_refused_with_its_cause(truth, cause):
    assert cause in refusal("label", truth, truth).cause


def test_a_tsv_that_quotes_nothing_keeps_its_quotation_marks():
    assert records.read('id\ttext\n1\t"Yes"\n2\tHe said "no"\n').columns[1] == ['"Yes"', 'He said "no"']


def test_a_role_takes_only_names_and_numbers():
    with pytest.raises(Refusal, match="a field's name"):
        make_task("label", options={"answer": {"a": 1}})


@pytest.mark.parametrize(
    "truth",
    [
        lines(
            [
                {
                    "id": "q",
                    "title": "t",
                    "context": "c",
                    "question": "Who?",
                    "answers": {"text": ["Mira", "Ann"], "answer_start": [0, 5]},
                }
            ]
        ),
        lines([{"id": "q", "question": "Who?", "answer": ["Mira", "Ann"]}]),
        lines(
            [
                {
                    "qid": "q",
                    "question": "Who?",
                    "context": "c",
                    "answers": [{"text": "Ann", "answer_start": 5}],
                }
            ]
        ),
        "id,question,answer\nq,Who?,\"['Mira', 'Ann']\"\n",
    ],
    ids=range(4),
)
@pytest.mark.parametrize("run", ['{"q": "Ann"}', "id,prediction\nq,Ann\n"])
def test_flat_questions(truth, run):
    prepared = scorer("qa", truth)
    assert prepared.score([file(run)])[0].metrics["f1"] == 1
    assert prepared.checker.check(file(run)) == []
    assert "Who?" in prepared.input
    assert not any(secret in prepared.input for secret in ("Ann", "answer", "5"))


def test_the_index_of_pandas_does_not_pass_for_ids_in_another_order():
    run = ",label\n0,a\n1,b\n2,b\n"
    prepared = scorer("label", "id,text,label\n2,x y,a\n0,y z,b\n1,z x,b\n")
    for check in (prepared.checker.check, prepared.organizers_checker.check):
        with pytest.raises(Refusal, match="only counts the rows"):
            check(file(run))
    assert score("label", "id,text,label\n0,x y,a\n1,y z,b\n2,z x,b\n", run).metrics["accuracy"] == 1


def test_a_run_without_ids_is_told_which_order_it_was_taken_in():
    labels = ["a"] * 20 + ["b"] * 20
    truth = "text,label\n" + "".join(f"Text {number},{label}\n" for number, label in enumerate(labels))
    [notice] = score("label", truth, "\n".join(labels)).notices
    assert "in the truth's order" in notice


def test_a_reordered_run_joins_by_whichever_fields_it_repeats():
    truth = "premise,hypothesis,label\np 1,h 1,a\np 2,h 1,b\np 3,h 2,b\n"
    prepared = scorer("label", truth, release="premise,hypothesis")
    by_hypothesis = file("hypothesis,label\nh 2,b\nh 1,a\nh 1,b\n")
    assert scorer("label", truth, release="hypothesis").score([by_hypothesis])[0].metrics["accuracy"] == 1
    by_premise = file("premise,label\np 3,b\np 2,b\np 1,a\n")
    assert prepared.score([by_premise])[0].metrics["accuracy"] == 1
    with pytest.raises(Refusal, match="another order"):
        prepared.checker.check(file("hypothesis,label\nh 2,b\nh 1,b\nh 1,a\n"))
