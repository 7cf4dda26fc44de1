"""A new version of a scorer that cannot take the data over. tests/releases has what a real release stored."""

import pytest

from scoring import Refusal
from scoring.tasks.ws import Segmentation
from submissions.domain.corrections import upgrading
from submissions.domain.runs import scoring_queue
from submissions.models import Edition, State
from tests.bakeoffs import run_text
from tests.site.corrections.steps import apply, propose
from tests.site.steps import table, work


@pytest.mark.parametrize("error", [Refusal("Two columns hold words."), IndexError("A fault.")])
def test_data_that_is_refused_keeps_its_table_and_its_uploads_wait(
    organizer, ann, bo, clock, monkeypatch, error
):
    first = ann.submit(run_text(10))
    prepare = Segmentation.prepare

    def refusing_the_test_truth(task, test_set):
        if test_set.truth.name == "truth.txt":
            raise error
        return prepare(task, test_set)

    monkeypatch.setattr(Segmentation, "version", 9)
    monkeypatch.setattr(Segmentation, "prepare", refusing_the_test_truth)
    upgrading.upgrade_outdated(print)
    current = Edition.objects.filter(is_current=True)
    assert {edition.split: edition.is_outdated for edition in current} == {"test": True, "development": False}
    assert upgrading.outdated() == []
    assert str(error) in organizer.get("/b/spring/organize/").text

    assert "once the organizers have corrected" in bo.upload(run_text(20)).text
    work()
    second = bo.entry.runs.get()
    assert second.state == State.WAITING
    assert not scoring_queue.ready(in_bulk=False).exists()  # Or the watchdog would end an idle worker.
    clock.to("results_public")
    assert pytest.approx(first.scores.get().value) in [row["metrics"].get("f1") for row in table()]

    propose(organizer, test_truth=run_text(20))
    apply(organizer)
    assert second.scores.get().value == 1
    assert first.scores.count() == 2
