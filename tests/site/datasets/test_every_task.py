"""Each task from its manifest, through an upload, to the public table."""

import json

import pytest

from scoring import File, Refusal
from submissions.domain.runs import scoring_queue
from submissions.models import Run
from tests.library.helpers import scorer
from tests.library.segments.test_layouts import OUTPUTS, REFERENCES, SOURCES, lines, xml
from tests.site.datasets.cases import CASES, LINES, SCORER, corpus_of, with_other_texts
from tests.site.people import Participant
from tests.site.steps import work


@pytest.mark.parametrize(("task", "truth", "run", "answer"), CASES.values(), ids=CASES)
def test_the_site_gives_the_librarys_figures(
    request, load, clock, client, tmp_path, task, truth, run, answer
):
    if task == "custom":
        request.getfixturevalue("working_sandbox")
    (tmp_path / "source.txt").write_text("eins\nzwei\n")
    (tmp_path / "more.txt").write_text(with_other_texts(truth))
    keys = {"input": "source.txt"} if task in ("mt", "sum", "transcript") else {"training": "more.txt"}
    if task == "retrieval":
        (tmp_path / "queries.tsv").write_text("1\tred bird\n2\tnight bird\n3\tno bird\n")
        keys["input"] = "queries.tsv"
    person = Participant("ann", load(truth=truth, corpus=corpus_of(task, **keys)).bakeoff)
    released = person.get(f"/b/spring/data/{task}/news/test-input").getvalue().decode()
    assert answer not in released

    sample = person.get(f"/b/spring/data/{task}/news/test-sample").getvalue()
    assert "would be accepted" in person.upload(sample, check="only").text
    assert person.upload(b"\n").status_code == 400
    person.upload(run.encode("utf-16"))
    work()
    clock.to("results_public")

    training = with_other_texts(truth) if "training" in keys else None
    offline = scorer(task, truth, training=training, scorer=File.read(SCORER) if task == "custom" else None)
    [expected] = offline.score([Run.objects.get().read()])
    table = client.get(f"/api/v1/bakeoffs/spring/results/{task}/news/closed").json()
    [row] = table["runs"]
    assert row["metrics"] == expected.metrics
    assert row["intervals"] == json.loads(json.dumps(expected.intervals))
    assert row["rank_range"] == [1, 1]
    assert table["signature"] == offline.signature
    page = client.get(f"/b/spring/results/{task}/news/closed/").text
    assert f"{offline.metrics[0].format(row['metrics'][offline.metrics[0].key])}</td>" in page
    assert "The test data" in page
    assert "<no>" not in page
    assert bool(table["references"]) == (offline.task.baseline_method is not None)


def test_translation_needs_a_source_and_releases_every_reference(load, clock, tmp_path):
    with pytest.raises(Refusal, match="needs an input file"):
        load(truth=LINES, corpus=corpus_of("mt"))
    (tmp_path / "source.txt").write_text("eins\nzwei\n")
    (tmp_path / "second.txt").write_text(LINES.upper())
    corpus = corpus_of("mt", input="source.txt", truth=["truth.txt", "second.txt"])
    person = Participant("ann", load(truth=LINES, corpus=corpus).bakeoff)
    assert person.get("/b/spring/data/mt/news/test-truth-2").status_code == 404

    clock.to("results_public")
    load(truth=LINES, corpus=corpus, schedule={"truth_release": clock.now})
    assert person.get("/b/spring/data/mt/news/test-truth-2").getvalue() == LINES.upper().encode()


def test_a_truth_that_holds_the_source_needs_no_input_file(load):
    truth = xml(src=SOURCES, ref=REFERENCES)
    person = Participant("ann", load(truth=truth, corpus=corpus_of("mt")).bakeoff)
    released = person.get("/b/spring/data/mt/news/test-input").getvalue().decode()
    assert SOURCES[0] in released
    assert REFERENCES[0] not in released

    sample = person.get("/b/spring/data/mt/news/test-sample").getvalue()
    assert "would be accepted" in person.upload(sample, check="only").text
    person.upload(lines(OUTPUTS).encode())
    scoring_queue.score(Run.objects.get().pk)
    [expected] = scorer("mt", lines(REFERENCES)).score([Run.objects.get().read()])
    assert Run.objects.get().scores.get().metrics == expected.metrics
