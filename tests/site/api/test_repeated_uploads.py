"""A script can send an upload again without making a second run."""

import pytest

from submissions.models import Run
from tests.archives import zip_of
from tests.bakeoffs import run_text
from tests.site.api.script import Script
from tests.site.forms import upload
from tests.site.mishaps import at_once


def test_a_repeated_upload_makes_one_run_even_on_the_last_attempt_and_past_the_deadline(ann, clock):
    call = Script(ann)
    numbers = [call.send(run_text(wrong)).json()["number"] for wrong in range(3)]
    clock.to("deadline", seconds=1)
    again = call.send(run_text(2))
    assert again.status_code == 200
    assert again.json()["number"] == numbers[-1]
    assert Run.objects.count() == 3
    assert "round closed" in call.send(run_text(9)).json()["error"]["message"]
    assert len(ann.mail) == 3


def test_the_same_file_under_another_id_or_after_its_withdrawal_is_a_new_run(ann):
    call = Script(ann)
    first = call.send(run_text(), id="a").json()["number"]
    call("post", f"runs/{first}/withdrawal")
    assert [call.send(run_text(), id=label).status_code for label in "aAb"] == [201, 200, 201]


@pytest.mark.django_db(transaction=True)
def test_a_repeat_that_overtakes_its_original_makes_one_run(ann):
    def send(script):
        return script.send(run_text()).status_code

    scripts = [Script(ann) for _ in range(6)]
    assert sorted(at_once(send, scripts)) == [200] * 5 + [201]
    assert Run.objects.count() == 1


def test_an_archive_of_runs(ann):
    call = Script(ann)
    archive = zip_of({"news_test_result_C_a.txt": run_text(), "odd.txt": run_text(5)})
    for _ in range(2):
        answer = call.send("", "uploads", files=upload("runs.zip", archive)).json()
    named, odd = answer["files"]
    assert Run.objects.get().pk == named["run"]
    assert odd["is_waiting"] is True
    call("put", f"uploads/{answer['number']}/files/{odd['number']}", entry="ws/news/closed")
    assert [run.label for run in Run.objects.order_by("pk")] == ["a", "b"]
