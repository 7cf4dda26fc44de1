"""Every layout of a truth, an input and a run gives the figures of its plain text."""

import csv
import io
import json
from dataclasses import dataclass

import numpy as np
import pytest

from scoring import Checker, Refusal, Scorer, make_task
from scoring.formats.records.roles import Roles
from scoring.formats.text import Text
from scoring.refusal import Unsettled
from scoring.tasks.base import Metric, TestSet, Truth
from scoring.tasks.parts.line_task import LineTask, read_references
from tests.library.helpers import file, refusal, score, scorer

IDS = ["q5", "q24", "q38"]
SOURCES = ["Die Fähre legt um sieben ab.", 'Sie sagte, die Brücke sei "zu".', "Öl & Gas wurden teurer."]
REFERENCES = [
    "The ferry leaves at seven today.",
    'She said, the bridge is "shut" now.',
    "Oil & gas cost more now.",
]
OTHERS = ["At seven the boat goes.", "The bridge is closed, she said.", "Oil & gas cost more than before."]
OUTPUTS = ["The ferry leaves at seven.", "She said, the bridge is closed.", "Oil & gas cost more than ever."]


def lines(*columns, separator="\t"):
    return "".join(separator.join(row) + "\n" for row in zip(*columns, strict=True))


def table(delimiter=",", **fields):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([fields, *zip(*fields.values(), strict=True)])
    return text.getvalue()


def objects(**fields):
    return [dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True)]


def json_lines(**fields):
    return "".join(json.dumps(record) + "\n" for record in objects(**fields))


def segs(texts):
    return "".join(f'<seg id="{number}">{text}</seg>\n' for number, text in enumerate(texts, 1))


def document(id="d1", **texts):
    """An element's name may be followed by its author, as in ref_A."""
    elements = ""
    for name, segments in texts.items():
        kind, _sign, author = name.partition("_")
        escaped = [text.replace("&", "&amp;") for text in segments]
        elements += f'<{kind} translator="{author}"><p>\n{segs(escaped)}</p></{kind}>\n'
    return f'<doc id="{id}">\n{elements}</doc>\n'


def xml(*documents, **texts):
    body = "".join(documents) or document(**texts)
    return (
        f'<?xml version="1.0"?>\n<dataset id="demo"><collection id="news">\n{body}</collection></dataset>\n'
    )


def sgml(root, *texts):
    documents = "".join(
        f"<DOC sysid=s{at} docid='d1'>\n<p>\n{segs(one)}</DOC>\n" for at, one in enumerate(texts)
    )
    return f'<{root} setid="demo">\n{documents}</{root}>\n'


def plain_metrics(task, *references):
    return score(task, [lines(texts) for texts in references], lines(OUTPUTS)).metrics


def backwards(text):
    return "".join(reversed(text.splitlines(keepends=True)))


WITH_SOURCE = {
    "xml": (xml(src=SOURCES, ref=REFERENCES, hyp=OTHERS), {}),
    "one of xml's references": (xml(src=SOURCES, ref_A=OTHERS, ref_B=REFERENCES), {"answer": "B"}),
    "tabs": (lines(SOURCES, REFERENCES), {"answer": 2}),
    "ids and tabs": (lines(IDS, SOURCES, REFERENCES), {"answer": 3}),
    "csv": (table(id=IDS, source=SOURCES, target=REFERENCES), {}),
    "titled semicolons": ("Test set;\n" + table(";", source=SOURCES, reference=REFERENCES), {}),
    "unusual names": (table(before=SOURCES, after=REFERENCES), {"answer": "after"}),
    "languages": (table("\t", German=SOURCES, English=REFERENCES), {"language": "en"}),
    "json lines": (json_lines(id=IDS, article=SOURCES, highlights=REFERENCES), {}),
    "nested": (json_lines(translation=objects(de=SOURCES, en=REFERENCES)), {"language": "English"}),
    "more fields": (json.dumps(objects(note=OTHERS, src=SOURCES, ref=REFERENCES)), {"release": "src"}),
}
WITHOUT_SOURCE = {
    "plain": lines(REFERENCES),
    "bars": lines(IDS, REFERENCES, separator="||"),
    "sgml": sgml("refset", REFERENCES),
    "list": json.dumps(REFERENCES),
}
RUNS = {
    "bars": backwards(lines(IDS, OUTPUTS, separator="||")),
    "tabs": backwards(lines(IDS, OUTPUTS)),
    "ids last": backwards(lines(OUTPUTS, IDS)),
    "spaces": backwards(lines(IDS, OUTPUTS, separator=" ")),
    "csv": table(id=IDS, source=SOURCES, reference=OTHERS, prediction=OUTPUTS),
    "csv without a header": backwards(table(id=IDS, text=OUTPUTS).partition("\n")[2]),
    "one column": table(translation=OUTPUTS),
    "beside the source": backwards(lines(SOURCES, OUTPUTS)),
    "json lines": backwards(json_lines(id=IDS, answer=OUTPUTS)),
    "by id": json.dumps(dict(zip(IDS, OUTPUTS, strict=True))),
    "list": json.dumps(OUTPUTS, indent=1),
}


@pytest.mark.parametrize("task", ["mt", "sum"])
@pytest.mark.parametrize("layout", WITH_SOURCE)
def test_a_truth_with_its_source_needs_no_input_file(task, layout):
    truth, options = WITH_SOURCE[layout]
    prepared = scorer(task, truth, **options)
    assert prepared.score([file(lines(OUTPUTS))])[0].metrics == plain_metrics(task, REFERENCES)
    assert prepared.has_source
    assert prepared.task.read_input(prepared.input) == SOURCES
    assert not any(word in prepared.input for word in ("ferry", "boat"))
    checker = Checker(prepared.task, file(prepared.input))
    assert checker.check(file(checker.sample())) == checker.check(file(lines(OUTPUTS))) == []
    prepared.score([file(checker.sample())])
    plain_statistics = make_task(task).statistics(Text("", lines(REFERENCES)), None)
    assert prepared.task.statistics(Text("", truth), None) == plain_statistics


@pytest.mark.parametrize("layout", WITHOUT_SOURCE)
def test_a_truth_without_its_source_is_scored_alone(layout):
    prepared = scorer("mt", WITHOUT_SOURCE[layout])
    assert not prepared.has_source
    assert prepared.score([file(lines(OUTPUTS))])[0].metrics == plain_metrics("mt", REFERENCES)


@pytest.mark.parametrize(
    "truth",
    [
        xml(src=SOURCES, ref_A=REFERENCES, ref_B=OTHERS),
        sgml("refset", REFERENCES, OTHERS),
        table(source=SOURCES, ref1=REFERENCES, ref2=OTHERS),
        json_lines(references=list(zip(REFERENCES, OTHERS, strict=True))),
        [lines(IDS, REFERENCES), backwards(lines(IDS, OTHERS))],
    ],
)
def test_a_truth_may_have_several_references(truth):
    assert score("mt", truth, lines(OUTPUTS)).metrics == plain_metrics("mt", REFERENCES, OTHERS)


@pytest.mark.parametrize("layout", RUNS)
def test_a_run_joins_the_input_in_any_layout_and_order(layout):
    truth, source = backwards(lines(IDS, REFERENCES, separator="||")), lines(IDS, SOURCES, separator="||")
    assert score("mt", truth, RUNS[layout], input=source).metrics == plain_metrics("mt", REFERENCES)
    assert Checker(make_task("mt"), file(source)).check(file(RUNS[layout])) == []


@pytest.mark.parametrize("run", [xml(src=SOURCES, hyp=OUTPUTS), sgml("tstset", OUTPUTS)])
@pytest.mark.parametrize("source", [None, lines(SOURCES), sgml("srcset", SOURCES), xml(src=SOURCES)])
def test_only_the_segments_of_markup_are_scored(run, source):
    assert score("mt", xml(ref=REFERENCES), run, input=source).metrics == plain_metrics("mt", REFERENCES)


def test_a_test_suite_is_handed_out_and_not_scored():
    suite = ["Ein Satz der Suite."]
    prepared = scorer("mt", xml(document("suite", src=suite), document(src=SOURCES, ref=REFERENCES)))
    assert prepared.task.read_input(prepared.input) == suite + SOURCES
    [result] = prepared.score([file(lines(["A sentence of the suite.", *OUTPUTS]))])
    assert result.metrics == plain_metrics("mt", REFERENCES)
    assert "1 segment without references" in prepared.warnings[0]


@pytest.mark.parametrize(
    "source",
    [
        xml(src=SOURCES, ref_A=REFERENCES, ref_B=OTHERS, hyp=OUTPUTS),
        xml(src=SOURCES).replace("</doc>", f"<note>{REFERENCES[0]}</note></doc>"),
        lines(REFERENCES, SOURCES),
        table(source=SOURCES, reference=OTHERS),
        json_lines(source=SOURCES, hint=REFERENCES),
        json.dumps({"data": objects(source=SOURCES), "solutions": " ".join(REFERENCES)}),
    ],
)
def test_a_provided_input_never_passes_on_a_reference(source):
    prepared = scorer("mt", lines(REFERENCES), input=source)
    assert prepared.task.read_input(prepared.input) == SOURCES
    assert not any(word in prepared.input for word in ("ferry", "boat"))


@pytest.mark.parametrize(
    ("truth", "settings"),
    [
        (table(source=SOURCES, note=OTHERS, target=REFERENCES), {}),
        (table(source=SOURCES, target=REFERENCES), {"release": "target"}),
        (table(copy=REFERENCES, target=REFERENCES), {}),
        (lines(REFERENCES), {"input": lines(SOURCES, OTHERS)}),
        (lines(REFERENCES), {"input": sgml("refset", REFERENCES)}),
    ],
)
def test_an_unsettled_release_hinders_only_the_input(truth, settings):
    prepared = scorer("mt", truth, **settings)
    assert prepared.score([file(lines(OUTPUTS))])[0].metrics == plain_metrics("mt", REFERENCES)
    with pytest.raises(Unsettled) as caught:
        _input = prepared.input
    assert caught.value.option == "release"


@pytest.mark.parametrize(
    ("truth", "run", "cause"),
    [
        (lines(REFERENCES, OTHERS), lines(OUTPUTS), "the option answer"),
        (json_lines(translation=objects(de=SOURCES, en=REFERENCES)), lines(OUTPUTS), "the option answer"),
        ("Test set\n" + lines(IDS, REFERENCES, separator="||"), lines(OUTPUTS), "several fields"),
        (
            lines(SOURCES, REFERENCES).replace("Die ", "Die\t"),
            lines(OUTPUTS),
            "line 1: This row has more fields",
        ),
        (xml(src=SOURCES), lines(OUTPUTS), "no references"),
        ("<tmx>\n<tu><seg>Hello</seg></tu>\n</tmx>\n", "a\nb\nc\n", "XML or HTML, with the root “tmx”"),
        (lines(REFERENCES), "<out><s>A</s><s>B</s></out>", "XML or HTML"),
        (lines(REFERENCES), xml(hyp=OUTPUTS)[:-30], "not well formed"),
        (lines(REFERENCES), sgml("tstset", OUTPUTS)[:-30], "not closed"),
        (lines(REFERENCES), xml(src=SOURCES), "the input itself"),
        (lines(REFERENCES), xml(hyp_a=OUTPUTS, hyp_b=OTHERS), "“hyp.a”, “hyp.b”"),
        (lines(REFERENCES), lines(["H-0", "H-2", "H-1"], ["-0.3"] * 3, OUTPUTS), "decoder's log"),
        (
            lines(REFERENCES),
            lines(["0", "1", "2"], OUTPUTS, ["-7"] * 3, separator=" ||| "),
            "which is the output",
        ),
        (lines(REFERENCES), json_lines(hyp=list(zip(OUTPUTS, OTHERS, strict=True))), "holds a list"),
        (lines(IDS, REFERENCES), lines(IDS[:2], OUTPUTS[:2]), "lacks 1 id"),
    ],
)
def test_what_is_not_certain_is_refused_with_its_cause(truth, run, cause):
    assert cause in str(refusal("mt", truth, run))


@pytest.mark.parametrize(
    "text",
    [
        "1 man came.\n2 men came.\n3 men came.\n",
        "1,000 came.\n2,500 left.\n3,100 stayed.\n",
        "1999, he said.\n2000, she said.\n2001, we said.\n",
        "Well, text\nYes, sir\nNo, madam\n",
        "A stray\ttab.\nNone here.\nNor here.\n",
        "One.\t\nTwo more.\t\n",
        "Note this.\nSource, target\nThey differ.\n",
        "[Applause]\nThank you.\n",
        "[1, 2] show this.\nSo it is.\n",
        "{name} has left.\nBye.\n",
        "<unk> came.\nHe left <unk>\n",
        "<b>Note</b>\n<b>Warning</b>\n",
        "<3 you\n< 5 mg\n",
        "summary\nof the day\n",
        "你好,世界\n再见,朋友\n谢谢,大家\n",
    ],
)
def test_text_that_only_looks_like_a_layout_is_plain(text):
    task = make_task("mt")
    expected = text.splitlines()
    assert task.read_input(text) == task.read_run(text, task.read_input(text), []) == expected
    assert read_references(TestSet([Text("", text)]))[0] == [expected]


@pytest.mark.parametrize(
    "text", [lines(SOURCES, REFERENCES), xml(ref=REFERENCES), json_lines(ref=REFERENCES)]
)
def test_without_a_separator_every_file_is_plain(text):
    task = make_task("mt", options={"separator": "none"})
    references, test_input, _warnings = read_references(
        TestSet([Text("", text)], None, Text("", text), task.roles)
    )
    assert [task.read_run(text, task.read_input(test_input), [])] == references == [text.splitlines()]
    assert test_input == text


@pytest.mark.parametrize("task", ["mt", "sum"])
def test_a_blank_last_reference_is_scored_as_it_is_with_an_input(task):
    truth = lines([*REFERENCES[:2], ""])
    with_input = score(task, truth, lines(OUTPUTS), input=lines(SOURCES))
    assert score(task, truth, lines(OUTPUTS)).metrics == with_input.metrics
    assert (
        score(task, truth, lines(OUTPUTS[:2])).metrics == score(task, truth[:-1], lines(OUTPUTS[:2])).metrics
    )


@pytest.mark.parametrize(
    "run",
    [
        "a vote follows<q>the mayor quit",
        "<t> a vote follows </t> <t> the mayor quit </t>",
        "a vote follows [X_SEP] the mayor quit",
        json_lines(summary=["a vote follows\nthe mayor quit"] * 2),
        json_lines(summary=[["a vote follows", "the mayor quit"]] * 2),
    ],
)
def test_the_usual_marks_part_sentences(run):
    run = run if run.startswith("{") else f"{run}\n" * 2
    metrics = score("sum", "the mayor quit<n>a vote follows\n" * 2, run).metrics
    assert (metrics["rougeL"], metrics["rougeLsum"]) == (0.5, 1)


def test_the_reading_shows_the_roles_that_are_settled():
    def roles_of(text, **options):
        task = make_task("mt", options=options)
        reading = task.reading(TestSet([Text("", text)], roles=task.roles))
        return {field.name: field.roles for field in reading.fields}

    assert roles_of(lines(REFERENCES)) == {"1": ["answer"]}
    assert roles_of(lines(SOURCES, REFERENCES)) == {"1": [], "2": []}
    assert roles_of(lines(SOURCES, REFERENCES), answer=2) == {"1": ["release"], "2": ["answer"]}
    assert roles_of(table(src=SOURCES, note=OTHERS, ref=REFERENCES)) == {
        "src": [],
        "note": [],
        "ref": ["answer"],
    }
    everything = xml(src=SOURCES, ref=REFERENCES, hyp=OUTPUTS)
    assert make_task("mt").reading(TestSet([Text("", everything)])).layout == "WMT's XML"
    assert roles_of(everything) == {"id": ["id"], "src": ["release"], "ref": ["answer"], "hyp": []}


@dataclass(frozen=True, kw_only=True)
class SameFirstWord(LineTask):
    """As docs/tasks.md shows a task."""

    name, title, version, ranking, run_format = "first", "First words", 1, "same", "A line each."
    many_truths = False

    def prepare(self, test_set):
        [references], test_input, warnings = read_references(test_set)
        return Truth(references, test_input, np.ones(len(references)), warnings=warnings)

    def tally(self, answers, run, notices):
        return np.array([(1, true[:3] == given[:3]) for true, given in zip(answers, run, strict=True)])

    def compute(self, answers, sums):
        return {"same": sums[1] / sums[0]}

    def describe(self, answers):
        return [Metric("same", "Same", "The share of segments that open alike.")]


def test_another_packages_task_has_the_same_layouts():
    prepared = Scorer(SameFirstWord(roles=Roles(answer=("3",))), file(lines(IDS, SOURCES, REFERENCES)))
    assert prepared.has_source
    assert prepared.release.suffix == ".csv"
    assert prepared.score([file(RUNS["bars"])])[0].metrics == {"same": 1}
    with pytest.raises(Refusal, match="takes one reference"):
        Scorer(SameFirstWord(), file(xml(ref_A=REFERENCES, ref_B=OTHERS)))
