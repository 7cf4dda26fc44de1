import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import accuracy_score
from seqeval.metrics.sequence_labeling import get_entities
from seqeval.scheme import IOB2, IOBES, Entities

from scoring import Checker, make_task
from tests.library.helpers import columns, file, metrics_of_any, refusal, score, scorer

TRUTH = columns("Velmar/B-ORG Bank/I-ORG opened/O in/O Tolsk/B-LOC", "Ann/B-PER left/O ,/O sadly/O")
RUN = columns("Velmar/B-ORG Bank/O opened/O in/O Tolsk/B-LOC", "Ann/B-PER left/O ,/O sadly/O")


@st.composite
def two_taggings(draw, positions):
    entity_tags = [f"{position}-{name}" for position in positions for name in ("PER", "ORG-NAME")]
    tag = st.sampled_from(["O", "O", *entity_tags])
    pairs = draw(st.lists(st.lists(st.tuples(tag, tag), min_size=1, max_size=8), min_size=1, max_size=4))
    return [[[pair[side] for pair in sentence] for sentence in pairs] for side in (0, 1)]


def as_columns(sentences):
    return columns(*(" ".join(f"w{place}/{tag}" for place, tag in enumerate(tags)) for tags in sentences))


def f_score(true, predicted):
    return 2 * len(true & predicted) / (len(true) + len(predicted)) if true or predicted else 0


@given(st.sampled_from(["BI", "I", "BIES"]).flatmap(two_taggings))
def test_equals_seqeval(taggings):
    true, predicted = (set(get_entities(tags)) for tags in taggings)

    metrics = metrics_of_any("ner", *map(as_columns, taggings))

    assert metrics["f1"] == pytest.approx(f_score(true, predicted))
    assert metrics["precision"] == pytest.approx(len(true & predicted) / max(1, len(predicted)))
    assert metrics["recall"] == pytest.approx(len(true & predicted) / max(1, len(true)))
    assert metrics["accuracy"] == pytest.approx(accuracy_score(*taggings))
    for name in {entity[0] for entity in true}:
        of_type = [{entity for entity in side if entity[0] == name} for side in (true, predicted)]
        assert metrics[f"f1_{name}"] == pytest.approx(f_score(*of_type))


@pytest.mark.parametrize(("positions", "scheme", "opener"), [("BI", IOB2, "B-PER"), ("BIES", IOBES, "S-PER")])
@given(st.data())
def test_strict_equals_seqeval(positions, scheme, opener, data):
    taggings = [[[opener], *tags] for tags in data.draw(two_taggings(positions))]

    def strict_entities(tags):
        return {entity.to_tuple() for sentence in Entities(tags, scheme).entities for entity in sentence}

    metrics = metrics_of_any("ner", *map(as_columns, taggings), strict=True)
    assert metrics["f1"] == pytest.approx(f_score(*map(strict_entities, taggings)))


@pytest.mark.parametrize(
    "tags",
    [
        "I-ORG I-ORG I-ORG O I-LOC",
        "B-ORG I-ORG E-ORG O S-LOC",
        "B-ORG M-ORG E-ORG O S-LOC",
        "B-ORG I-ORG L-ORG O U-LOC",
        "ORG-B ORG-I ORG-I O LOC-B",
        "ORG ORG ORG O LOC",
        "B_ORG I_ORG I_ORG O B_LOC",
        "b-org i-org e-org o s-loc",
    ],
)
def test_any_scheme_can_meet_any_other(tags):
    bio = as_columns([["B-ORG", "I-ORG", "I-ORG", "O", "B-LOC"]])
    other = as_columns([tags.split()])
    assert score("ner", bio, other).metrics["f1"] == score("ner", other, bio).metrics["f1"] == 1


@pytest.mark.parametrize("tags", ["I-PER O I-LOC", "I-PER B-PER I-LOC"])
def test_strict_refuses_io_and_iob1_truth(tags):
    truth = as_columns([tags.split()])
    assert "IO or IOB1" in refusal("ner", truth, truth, strict=True).cause


def test_a_type_can_be_mapped_or_dropped():
    truth, run = columns("a/B-GPE b/B-LOC c/B-MISC"), columns("a/B-LOC b/B-GPE c/O")
    metrics = score("ner", truth, run, map={"GPE": "LOC", "MISC": "O"}).metrics
    assert (metrics["f1"], metrics["accuracy"]) == (1, 1)
    assert [key for key in metrics if key.startswith("f1_")] == ["f1_LOC"]


@pytest.mark.parametrize(
    "run",
    [
        RUN.replace("\t", "  "),
        RUN.replace("\n", " \r\n"),
        RUN.replace("\n", "\r"),
        RUN.replace("\n\n", "\n"),
        RUN.replace("\n", "\n\n"),
        RUN.replace("\t", "\tNN\t"),
        RUN.replace("\t", ";").replace("\n\n", "\n;\n"),
        RUN.replace("\t", ","),
        RUN.replace(",", '","').replace("\t", ","),
        "".join('"' + '"\t"'.join(line.split()) + '"\n' if line else "\n" for line in RUN.splitlines()),
        RUN.replace("Ann", "  Ann"),
        "Token\tTag\n" + RUN,
        "My best run\n\n" + RUN,
        "Results\n" + RUN,
        "# sent_id = 1\n" + RUN,
        "-DOCSTART- -X- O\n\n" + RUN,
        RUN.encode("utf-16"),
        RUN.encode("utf-8-sig"),
    ],
    ids=range(18),
)
def test_a_run_as_people_save_it_scores_like_the_clean_one(run):
    assert score("ner", TRUTH, run).metrics == score("ner", TRUTH, RUN).metrics


def test_a_few_respelled_tokens_are_scored_with_a_notice():
    result = score("ner", TRUTH * 2, RUN + RUN.replace("sadly", "SADLY"))
    assert result.metrics["f1"] == pytest.approx(2 / 3)
    assert "line 21: “SADLY” for “sadly”" in result.notices[0]


def test_a_type_that_the_corpus_lacks_is_named_once_and_already_by_the_check():
    run = RUN.replace("PER", "PERSON")
    [notice] = scorer("ner", TRUTH).checker.check(file(run))
    assert "“PERSON”" in notice
    assert score("ner", TRUTH, run).notices == [notice]


@pytest.mark.parametrize(
    ("run", "line", "cause"),
    [
        ("\n", None, "empty"),
        (RUN.replace("opened\tO", "opened"), 3, "“opened” has no tag"),
        (RUN.replace("\t", "\tNN\t").replace("in\tNN\tO", "in\tNN"), 4, "2 columns where most lines have 3"),
        (scorer("ner", TRUTH).input, 1, "the input itself"),
        (RUN.replace("in\tO\n", ""), 4, "dropped"),
        (RUN.replace("opened\tO", "open\tO\n##ed\tO"), 3, "subword"),
        (RUN[: RUN.index("left")], 7, "cut short"),
        (RUN + RUN, 12, "appended"),
        (columns("x/O y/O z/O"), 1, "another corpus"),
        (RUN.lower(), 1, "letter case"),
        ("".join("\t".join(line.split()[::-1]) + "\n" for line in RUN.splitlines()), 1, "swapped"),
        (RUN.replace("\tO", "\t0"), 2, "is a number"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_run_that_does_not_fit_is_refused_with_line_and_cause(run, line, cause):
    refused = refusal("ner", TRUTH, run)
    assert (refused.file, refused.line) == ("run", line)
    assert cause in refused.cause


def test_a_column_after_the_tags_is_left_out_and_a_title_above_the_truth_is_refused():
    noted = "".join(f"{line}\tchecked\n" if line else "\n" for line in (RUN * 2).splitlines())
    assert score("ner", TRUTH * 2, noted).metrics == score("ner", TRUTH * 2, RUN * 2).metrics
    assert "truth, line 1: “set” is not a tag" in str(refusal("ner", "Test set\n" + TRUTH * 2, RUN * 2))


def test_input_is_a_token_a_line_and_odd_tokens_survive_it():
    truth = "#tag\tO\n \tO\nNew York\tB-LOC\n\t\nend\tO\n"
    assert scorer("ner", truth).input == "#tag\n \nNew York\n\nend\n\n"
    result = score("ner", truth, truth)
    assert (result.metrics["f1"], result.notices, len(result.tally)) == (1, [], 2)


def test_baseline_follows_the_bakeoffs_rule():
    training = columns(
        "青/B-LOC 河/I-LOC 和/O 青/B-ORG 河/I-ORG 厂/I-ORG",
        "北/B-LOC 山/I-LOC 与/O 北/B-PER 山/I-PER",  # Two types, so it is left out.
        "中/B-LOC 美/B-LOC 中/O",  # One character that is also untagged is left out.
    )
    checker = scorer("ner", columns(" ".join(f"{char}/O" for char in "青河厂青河北山中美"))).checker
    assert checker.baseline(file(training)) == columns(
        "青/B-ORG 河/I-ORG 厂/I-ORG 青/B-LOC 河/I-LOC 北/O 山/O 中/O 美/B-LOC"
    )


def test_a_first_token_that_only_resembles_a_header_is_kept():
    assert scorer("ner", "Words\tB-POS\nflow\tO\n").input == "Words\nflow\n\n"
    assert scorer("ner", "tokens\tner_tags\nflow\tO\n").input == "flow\n\n"


@pytest.mark.parametrize("separator", ["\t", " "])
def test_a_tagged_file_can_stand_for_its_input(separator):
    checker = Checker(make_task("ner"), file(TRUTH.replace("\t", separator) * 3))
    assert checker.check(file(RUN * 3)) == []


@pytest.mark.parametrize("task", ["ner", "pos", "joint"])
def test_repairs_to_columns_are_reported(task):
    assert score(task, TRUTH, RUN.replace("\n", "\r\n")).notices == []
    separators, names = score(task, TRUTH, ("Token\tTag\n" + RUN).replace("\t", ";")).notices
    assert "spreadsheet" in separators
    assert "Column names" in names
