"""Lost and damaged files: nothing wrong is used, the operator is told, and the right bytes repair them."""

import io
import re
from contextlib import suppress

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction

from submissions.domain.runs import scoring_queue
from submissions.domain.storage import damage, references
from submissions.exchange import loading
from submissions.models import Copy, EditionFile, Fetch, Run, State
from submissions.models.stored_file import Damaged
from tests.archives import zip_of
from tests.bakeoffs import TRAINING, TRUTH, run_text
from tests.site.api.script import Script, fault
from tests.site.forms import upload
from tests.site.mishaps import forget_figures

DATA_PAGE = "/b/spring/organize/corpora/ws/news/"
HARMS = {
    "cut": lambda path: path.write_bytes(path.read_bytes()[:-4]),
    "changed": lambda path: path.write_bytes(path.read_bytes()[::-1]),
    "lost": lambda path: path.unlink(),
}


@pytest.fixture
def spoil(folder):
    def spoil(*files, harm="cut"):
        for sha256 in {file.sha256 for file in files}:
            HARMS[harm](folder / sha256)
        forget_figures()

    return spoil


def stored(role):
    return EditionFile.objects.get(role=role, edition__split="test")


def files_command(*arguments):
    output = io.StringIO()
    call_command("files", *arguments, stdout=output)
    return output.getvalue()


def outage_page(person, address):
    client = person.client
    client.raise_request_exception = False
    return client.get(address)


@pytest.mark.parametrize("harm", HARMS)
def test_a_run_waits_for_a_damaged_truth_until_an_unchanged_load_repairs_it(ann, load, clock, spoil, harm):
    run = ann.admit()
    spoil(stored("truth"), harm=harm)
    for _ in range(4):
        scoring_queue.score_next(in_bulk=False)
        clock.advance(minutes=1)
    with pytest.raises(Damaged):
        loading.score_here([run.pk])
    run.refresh_from_db()
    assert (run.state, run.attempts, run.scores.count()) == (State.WAITING, 0, 0)

    assert load().new_editions == 0
    clock.advance(minutes=1)
    scoring_queue.score_next(in_bulk=False)
    assert Run.objects.get().is_done
    assert damage.known() == set()


def test_runs_that_wait_for_a_repair_hold_up_no_others(ann, bo, clock, spoil):
    spoil(ann.admit(run_text(1)))
    scoring_queue.score_next(in_bulk=False)
    clock.advance(minutes=1)
    later = bo.admit()
    assert scoring_queue.ready(in_bulk=False).first() == later


def test_an_upload_is_received_while_its_input_is_damaged(ann, spoil):
    spoil(stored("input"))
    ann.upload(run_text())
    assert "cannot check files" in Run.objects.get().notices[0]


def test_a_download_is_an_error_and_never_half_a_file(ann, spoil):
    files = re.findall(r'href="(/b/spring/data/ws/news/training[^"]*)"', ann.get(ann.page).text)
    assert files
    spoil(*Copy.objects.filter(role="training"))
    for address in [*files, "/b/spring/data/ws/news/kit.zip", "/b/spring/team/data.zip"]:
        page = outage_page(ann, address)
        assert (page.status_code, page.get("Retry-After")) == (503, None)
        assert "until it is repaired" in page.text
        assert "in a minute" not in page.text
    assert not Fetch.objects.exists()  # Or the team would not be told that its own copy is out of date.


def test_the_api_tells_a_damaged_file_from_an_outage(ann, spoil):
    script = Script(ann)
    script.client.raise_request_exception = False
    spoil(*Copy.objects.filter(role="training"))
    answer = script("get", "corpora/ws/news/kit")
    assert fault(answer) == (503, "damaged")
    assert "Retry-After" not in answer


def test_pages_still_open_when_every_file_is_lost(ann, organizer, spoil):
    spoil(ann.submit(), *EditionFile.objects.all(), *Copy.objects.all(), harm="lost")
    for address in ("/b/spring/", "/b/spring/team/", "/b/spring/upload/", ann.page):
        assert outage_page(ann, address).status_code == 200, address
    assert outage_page(organizer, DATA_PAGE).status_code == 200


def test_a_team_repairs_its_run_by_sending_it_again_in_a_zip(ann, spoil):
    run = ann.admit()
    spoil(run, harm="lost")
    ann.upload_many({"runs.zip": zip_of({"anything.txt": run_text()})})
    assert run.read().data == run_text().encode()


def test_an_organizer_repairs_the_truth_by_an_unchanged_form(organizer, spoil):
    spoil(*EditionFile.objects.filter(edition__split="test"))
    assert organizer.get(DATA_PAGE).status_code == 200
    organizer.do(DATA_PAGE, "propose", **{"test-truth": upload("truth.txt", TRUTH)})
    assert stored("truth").read().data == TRUTH.encode()


def test_the_operator_is_told_once_even_if_the_reader_rolls_back(bakeoff, administrator, spoil, caplog):
    truth = stored("truth")
    spoil(truth)
    for _ in range(2):
        with suppress(Damaged), transaction.atomic():
            truth.read()
        damage.review()
    [mail] = administrator.mail
    for text in (mail.body, administrator.get("/people/").text):
        assert truth.sha256 in text
        assert "truth.txt, the truth file of ws/news in spring" in text
    assert truth.sha256 in caplog.text
    assert "bakeoff_damaged_files 1.0" in administrator.get("/metrics").text


def test_a_file_that_is_copied_back_is_no_longer_reported(bakeoff, administrator, spoil, folder):
    spoil(stored("truth"), harm="lost")
    damage.find_lost()
    assert damage.known() == {stored("truth").sha256}
    (folder / stored("truth").sha256).write_text(TRUTH)
    damage.review()
    assert "No file is known" in administrator.get("/people/").text


def test_the_site_makes_derived_files_again(bakeoff, administrator, spoil):
    spoil(stored("input"), stored("sample"), *Copy.objects.filter(is_local=True))
    assert len(damage.check(references.required())) > 4
    damage.review()
    assert damage.check(references.required()) == set()
    assert "has made it again" in administrator.mail[0].body


def test_the_command_checks_all_and_repairs_from_a_folder_and_a_backup(ann, spoil, tmp_path):
    run = ann.admit()
    assert "All are whole" in files_command()
    spoil(run, stored("training"))
    with pytest.raises(CommandError, match="Lost or damaged: 2 files"):
        files_command()
    kept = tmp_path / "kept" / "deep"
    kept.mkdir(parents=True)
    (kept / "any name").write_text(TRAINING)
    (tmp_path / "backup").write_bytes(zip_of({f"files/{run.sha256}": run_text()}))
    report = files_command("--repair-from", str(kept.parent), str(tmp_path / "backup"))
    assert report.count("Repaired: ") == 2
    assert damage.known() == set()
