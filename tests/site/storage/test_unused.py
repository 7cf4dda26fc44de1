"""What nothing refers to is deleted, and nothing of value is."""

import io
import os
import threading
import time
from contextlib import suppress

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import models, transaction

from bakeoff_site import disk
from scoring import File
from submissions.domain.datasets.programs import packages
from submissions.domain.storage import custody, references, unused
from submissions.management import housekeeping
from submissions.models import Bakeoff, Custody, Edition, Job, ListedFile, State
from submissions.models.stored_file import store
from tests.site.mishaps import at_once

LOOSE = File("loose.txt", b"Nothing refers to this.")


@pytest.fixture
def days_pass(clock):
    def days_pass(days=2):
        for _ in range(days):
            housekeeping.delete_unused()
            clock.advance(days=1)

    return days_pass


@pytest.fixture
def site(bakeoff):
    """One whose scheduler has run."""
    housekeeping.StoredFiles().look_after()
    return bakeoff


def test_a_deleted_bakeoff_s_files_go_after_a_day_unless_another_has_them(site, load, days_pass):
    kept = references.required()
    other = load(slug="autumn", truth="秋天 很 好 。\n" * 60).bakeoff
    days_pass()
    everything = references.required()
    other.delete()
    days_pass(1)
    assert custody.stored_hashes() == everything > kept
    days_pass(1)
    assert custody.stored_hashes() == kept


def test_the_file_of_a_transaction_that_was_rolled_back_goes(site, days_pass):
    with suppress(ZeroDivisionError), transaction.atomic():
        store(LOOSE)
        raise ZeroDivisionError
    days_pass()
    assert custody.stored_hashes() == references.required()


def test_storing_the_same_bytes_again_stops_their_deletion(site, days_pass):
    sha256 = store(LOOSE)["sha256"]
    days_pass(1)
    store(LOOSE)  # Its record is not committed yet.
    days_pass(1)
    assert sha256 in custody.stored_hashes()


def test_a_hash_anywhere_in_any_json_keeps_its_file(site, days_pass):
    sha256 = store(LOOSE)["sha256"]
    Edition.objects.update(trial={"new": [{f"files/{sha256}.zip": 1}]})
    days_pass()
    assert sha256 in custody.stored_hashes()


def test_no_binary_field_can_hide_a_reference():
    """These are not searched. A new one that names stored files must be."""
    fields = [field for model in apps.get_models() for field in model._meta.fields]
    assert {str(field) for field in fields if isinstance(field, models.BinaryField)} == {
        "submissions.Analysis.content",
        "submissions.AnalysisBlock.content",
        "submissions.AnswerFile.data",
        "submissions.Score.fingerprints",
        "submissions.Score.replicates",
        "submissions.Score.tally",
        "submissions.UploadPart.data",
    }


def test_the_zips_of_a_replaced_export_and_a_failed_import_go(site, clock, days_pass):
    export = site.jobs.create(kind=Job.Kind.EXPORT, due_at=clock.now, result=store(LOOSE))
    failed = {"kind": Job.Kind.IMPORT, "state": State.FAILED, "due_at": clock.now}
    Job.objects.create(arguments=store(File("bundle.zip", b"PK")), **failed)
    days_pass(3)
    assert export.result["sha256"] in custody.stored_hashes() == references.required()
    export.delete()
    days_pass()
    assert custody.stored_hashes() == references.required()


@pytest.mark.parametrize("database", ["empty", "another site's", "an earlier copy"])
def test_a_wrong_database_deletes_nothing(site, load, days_pass, database):
    earlier_token = custody.current().token
    load(slug="autumn", truth="秋天 很 好 。\n" * 60)
    custody.renew()
    everything = custody.stored_hashes()
    if database == "an earlier copy":
        Bakeoff.objects.filter(slug="autumn").delete()
        Custody.objects.update(token=earlier_token)
    else:
        for model in (Bakeoff, Custody, ListedFile):
            model.objects.all().delete()
    days_pass(1)
    if database == "another site's":  # It even uses some of the same files for a while.
        draft = load().bakeoff
        days_pass(1)
        draft.delete()
    days_pass(3)
    assert custody.stored_hashes() == everything


def test_the_operator_can_give_up_foreign_files_but_not_on_an_empty_site(load, days_pass):
    sha256 = store(LOOSE)["sha256"]
    days_pass()
    with pytest.raises(CommandError, match="may be the wrong one"):
        call_command("files", "--delete-foreign", stdout=io.StringIO())
    load()
    days_pass()
    assert sha256 in custody.stored_hashes()
    call_command("files", "--delete-foreign", stdout=io.StringIO())
    days_pass()
    assert custody.stored_hashes() == references.required()


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_a_running_command_stops_deletion_and_a_killed_one_is_cleared(site, settings, days_pass, command):
    sha256 = store(LOOSE)["sha256"]
    scratch = settings.DATA_DIR / f".{command}-abc"
    scratch.mkdir()
    with disk.locked(settings.DATA_DIR / f".{command}.lock"):
        days_pass()
    assert scratch.exists()
    assert sha256 in custody.stored_hashes()
    days_pass()
    assert not scratch.exists()
    assert sha256 not in custody.stored_hashes()


def test_only_the_drafts_of_killed_writers_go(site, folder, tmp_path, days_pass):
    killed = [folder / ".draft-abc", tmp_path / ".draft-abc.bakeoff"]
    others = [folder / "notes.txt", tmp_path / ".draft-chapter1"]
    for path in killed + others:
        path.write_text("Half")
    with disk.whole_file(tmp_path / "backup.zip"), disk.whole_file(folder / "slow") as stream:
        stream.write(b"Slow")
        stream.flush()
        days_pass()
    assert (folder / "slow").exists()
    assert [path for path in killed + others if path.exists()] == others


def test_packages_that_no_scorer_uses_go(site, days_pass):
    Edition.objects.update(pins="used==1")
    used, old, new = (packages.folders(f"{name}==1")[0] for name in ("used", "old", "new"))
    killed = used.with_name(".pinning-abc")
    for folder in (used, old, killed, new):
        (folder / "inside").mkdir(parents=True)
    for folder in (used, old, killed):
        os.utime(folder, (0, 0))
    days_pass(1)
    assert set(used.parent.iterdir()) == {used, new}


@pytest.mark.django_db(transaction=True)
def test_an_upload_of_the_bytes_that_are_being_deleted_keeps_them(clock, monkeypatch):
    unused.sweep()
    sha256 = store(LOOSE)["sha256"]
    unused.sweep()
    clock.advance(days=1)
    delete = disk.DurableStorage.delete
    is_deleting = threading.Event()

    def delete_slowly(storage, name):
        if name == sha256:
            is_deleting.set()
            time.sleep(0.3)  # Time for an upload that does not wait to find the file still there.
        delete(storage, name)

    def upload():
        assert is_deleting.wait(30)
        store(LOOSE)

    monkeypatch.setattr(disk.DurableStorage, "delete", delete_slowly)
    at_once(lambda step: step(), [unused.sweep, upload])
    assert sha256 in custody.stored_hashes()
