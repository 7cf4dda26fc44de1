"""A scoring program's run may be several files in one zip."""

import pytest

from submissions.models import Run, UploadPart
from tests.archives import zip_of
from tests.site.api.script import Script
from tests.site.programs.steps import run_text, table
from tests.site.programs.test_manifests import write_program
from tests.site.steps import work

RUN = zip_of({"answer.tsv": run_text(wrong=3), "README.txt": "Our system.", "metadata": "description: a"})


@pytest.fixture
def bakeoff(load_custom, tmp_path):
    return load_custom(corpus=write_program(tmp_path)).bakeoff


def test_a_zip_is_one_run_wherever_it_is_sent(ann, clock):
    ann.upload(RUN, "submission.zip")
    work()
    assert Script(ann).send(RUN, "entries/custom/news/closed/checks").status_code == 200
    assert Script(ann).send(RUN, "entries/custom/news/closed/runs", id="b").status_code == 201
    ann.upload_many({"submission.zip": RUN})
    [part] = UploadPart.objects.all()
    assert part.run or part.waiting_bytes == len(RUN)
    clock.to("results_public")
    assert table()[0]["metrics"]["right"] == pytest.approx(0.75 * 0.987654321)


def test_a_zip_of_well_named_runs_is_still_several(ann):
    runs = {f"news_test_result_C_{label}.txt": run_text(wrong) for wrong, label in enumerate("ab")}
    ann.upload(zip_of(runs), "runs.zip")
    assert sorted(Run.objects.values_list("label", flat=True)) == ["a", "b"]
