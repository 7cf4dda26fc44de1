from datetime import UTC, datetime

import pytest

from scoring import Refusal
from scoring.programs import figures
from scoring.tasks.base import Metric
from submissions.exchange.codabench.converting import pages
from submissions.templatetags.markdown import markdown
from tests.archives import zip_of
from tests.site.exchange.codabench.bundles import phase, read, task, version2

pytestmark = pytest.mark.no_database

CODALAB = """
title: Old
end_date: 2040-05-01
force_submission_to_leaderboard: True
html: {terms: terms.html, important_dates: dates.html}
usual: &usual {scoring_program: program.zip, reference_data: truth.zip}
phases:
  2: {<<: *usual, phasenumber: 2, label: Test, start_date: 2040-03-01, leaderboard_management_mode: hide_results}
  1: {<<: *usual, phasenumber: 1, label: Trial, start_date: 2040-01-01, force_best_submission_to_leaderboard: yes}
leaderboard:
  leaderboards: {Results: &results {label: Results, rank: 1}}
  columns:
    wer: {leaderboard: *results, label: WER, rank: 2, sort: asc, selection_default: 1}
    no: {leaderboard: *results, rank: 1}
"""
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}x]\n" for n in range(1, 12))


def test_a_codalab_bundle_is_read_with_its_aliases_and_defaults():
    bundle = read({"wrapper/competition.yaml": CODALAB, "wrapper/old/competition.yaml": "-"}).bundle
    trial, test = bundle.phases
    assert (trial.name, trial.counts, trial.daily, trial.total, trial.end) == (
        "Trial",
        "best",
        999,
        100,
        None,
    )
    assert (test.counts, test.hides_scores, test.end) == ("latest", True, datetime(2040, 5, 1, tzinfo=UTC))
    assert test.tasks[0].reference_data == "truth.zip"
    assert (bundle.terms, bundle.pages) == ("terms.html", [("Important dates", "dates.html")])
    columns = [(column.key, column.lower_is_better, column.is_primary) for column in bundle.columns]
    assert columns == [("no", False, False), ("wer", True, True)]


@pytest.mark.parametrize(
    "bundle",
    [
        version2(tasks=[task(0, "dev"), task(1, "final", ingestion_program="ingestion")]),
        version2(version=None, tasks=[task(0, "dev", ingestion_program="ingestion")]),
        version2({"model/metadata": "command: python run.py"}, solutions=[{"tasks": [0], "path": "model"}]),
        {"competition.yaml": CODALAB.replace("label: Test", "label: Test, is_scoring_only: False")},
        {"competition.yaml": CODALAB.replace("label: Test", "label: Test, ingestion_program: i.zip")},
    ],
)
def test_a_bundle_that_runs_participants_code_is_refused(bundle):
    with pytest.raises(Refusal, match="This bundle runs participants' code"):
        read(bundle)


def test_an_ingestion_program_does_no_harm_to_a_phase_that_takes_only_results():
    phases = [phase("Only", "2040-01-01", accepts_only_result_submissions=True)]
    bundle = read(version2(tasks=[task(0, "dev", ingestion_program="ingestion")], phases=phases)).bundle
    assert bundle.unused_keys == ["ingestion_program"]


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        (ALIASES, "With its aliases written out"),
        ("a: &a " + "x" * 100_000 + "\nb: [" + "*a, " * 30 + "]", "With its aliases written out"),
        ("a: &a [*a]", "an alias holds itself"),
        ("a:\n" + "- " * 5000, "nested deeper than the limit of 20"),
        ("#" * 300_000, "larger than the limit of 256 KB"),
        ("title: a\n\tb: c", "competition.yaml, line 2: This is not valid YAML"),
        ('title: "\\UFFFFFFFF"', "not valid YAML"),
        ("- a", "must be a mapping"),
        ("version: 3", "The version “3” is unknown"),
        ("title: !!python/object/apply:time.sleep [100]", "no phase with a task"),
        ("phases: [x]", "phase 1 must be a mapping"),
        ("phases: [" + "{label: a}, " * 26 + "]", "more phases than the limit of 25"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_definition_is_refused_with_its_cause(definition, cause):
    with pytest.raises(Refusal) as refusal:
        read({"competition.yaml": definition})
    assert cause in str(refusal.value)


def test_inner_zips_count_against_the_limit_of_the_upload(settings):
    settings.DATA_UPLOAD_BYTES = 2**20
    with pytest.raises(Refusal, match=r"program\.zip: Unpacked, the upload is larger than the limit of 2 MB"):
        read(version2({"program.zip": zip_of({"weights": bytes(3 * 2**20)})}))


def page(name, content):
    notes = []
    return pages.text_of(read(version2({name: content})).contents, name, notes), notes


def test_html_becomes_markdown_and_its_text_stays_text():
    html = (
        "<h3>Data</h3><script>alert(1)</script><p onclick='x()'>One\nline: &lt;b&gt;a&lt;/b&gt; *b* [c](d)</p>"
        "<a href='javascript:x()'>no</a> <a href='https://example.org/'>yes</a> <img alt='logo' src='a.png'>"
    )
    text, notes = page("data.html", html)
    shown = markdown(text)
    assert "<h3>Data</h3>" in shown
    assert "<p>One line: &lt;b&gt;a&lt;/b&gt; *b* [c](d)</p>" in shown
    assert '<a href="https://example.org/"' in shown
    assert not any(word in shown for word in ("alert", "onclick", "javascript", "a.png"))
    assert notes == ["The images of “data.html” were left out. A page can link to one on another site."]


def test_markdown_is_kept_as_written_unless_it_holds_html():
    assert page("a.md", "# A\n\n* Write `<p>` for <answer>.") == ("# A\n\n* Write `<p>` for <answer>.", [])
    assert page("a.md", "Run:\n\n```\nx\n```\n") == ("Run:\n\n```\nx\n```", [])
    assert page("a.html", "<!DOCTYPE html><html><title>T</title><p>B</p></html>") == ("B", [])
    assert page("a.md", "# A\n\n<p><b>B</b></p>") == ("# A\n\n**B**", [])


@pytest.mark.parametrize("content", ["<div>" * 4000 + "</div>", "<p>a</p>" * 6000, b"\x89PNG\r\n\x1a\n\0"])
def test_a_page_that_cannot_be_read_is_left_out_with_a_note(content):
    text, [note] = page("a.html", content)
    assert not text
    assert note.startswith("The page “a.html” was left out.")


@pytest.mark.parametrize(("titles", "cause"), [(["A", "B"], "2 titles for 1"), (["A\n"], "printable")])
def test_titles_must_fit_the_figures(titles, cause):
    with pytest.raises(Refusal, match=cause):
        figures.titled([Metric("f1", "f1", "")], titles)
