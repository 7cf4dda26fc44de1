"""Two databases on one storage, of which only one has a scheduler running."""

import io

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command

from submissions.domain.storage import custody, references, unused
from submissions.models import Bakeoff, Custody
from tests import bakeoffs


@pytest.fixture
def days_pass(clock):
    def days_pass():
        for _ in range(3):
            unused.sweep()
            clock.advance(days=1)

    return days_pass


def load_by_command(folder):
    manifest = bakeoffs.write_manifest(folder, start=bakeoffs.started_days_ago(60))
    call_command("load", manifest, stdout=io.StringIO())


def test_a_file_that_both_sites_used_stays_while_the_other_is_stopped(bakeoff, days_pass):
    files = references.required()
    default_storage.save(custody.TOKEN_FILE, ContentFile(b"The other site's token"))
    days_pass()
    bakeoff.delete()
    days_pass()
    assert custody.stored_hashes() == files


@pytest.mark.parametrize("is_same_database", [False, True])
def test_what_another_database_loaded_stays(db, days_pass, tmp_path, is_same_database):
    unused.sweep()
    token = custody.current().token
    if not is_same_database:
        Custody.objects.update(token="")
    load_by_command(tmp_path / "spring")
    files = references.required()
    Bakeoff.objects.all().delete()
    Custody.objects.update(token=token)
    days_pass()
    assert files
    assert custody.stored_hashes() == (set() if is_same_database else files)
