"""A release that changes how organizers' own scorers are run."""

import pytest

from scoring.tasks.custom.task import Custom
from submissions.domain.background import jobs
from submissions.models import Edition, Job
from tests.site.corrections.steps import release_with_new_scorer
from tests.site.programs.steps import run_text, table
from tests.site.steps import work


def test_the_scorers_workers_rescore_while_the_old_scores_are_served(ann, bo, clock, monkeypatch):
    ann.submit(run_text(wrong=3))
    release_with_new_scorer(monkeypatch, Custom)
    assert Job.objects.filter(jobs.WITH_SCORER, kind=Job.Kind.UPGRADE).exists()
    bo.upload(run_text(wrong=6))

    clock.to("results_public")
    [old] = table()
    assert old["metrics"]["right"] == pytest.approx(0.75)

    work()
    assert Edition.objects.get(is_current=True).scorer_version == 9
    assert [row["metrics"]["right"] for row in table()] == pytest.approx([0.75, 0.5])
    assert all(row["intervals"]["right"] for row in table())
