"""Files that wait for a team's answer take little room, and go. Refusing one takes little too."""

import os

import pytest

from scoring import File, Refusal
from submissions.domain.runs import batch_upload
from submissions.exchange import manifest
from submissions.models import UploadPart
from tests.archives import zip_of


def kept_bytes():
    return sum(len(part.data) for part in UploadPart.objects.all())


def test_a_small_zip_of_misnamed_files_stays_small_and_goes_when_it_is_too_late(ann, clock):
    text = "Not a run. " * 50_000
    page = ann.upload_many({"runs.zip": zip_of({"one.txt": text, "two.txt": text})})
    clock.to("deadline", minutes=59)
    batch_upload.drop_expired()
    assert 0 < kept_bytes() < len(text) / 100
    assert UploadPart.objects.first().read().data == text.encode()
    clock.advance(minutes=2)
    batch_upload.drop_expired()
    assert kept_bytes() == 0
    assert "The time to say what this file is ended" in ann.get(page.request["PATH_INFO"]).text


def test_a_team_s_waiting_files_take_no_more_room_than_one_upload(ann, settings):
    settings.UPLOAD_BYTES = 50_000
    ann.upload_many({"one.txt": os.urandom(20_000).hex()})
    ann.upload_many({"two.txt": os.urandom(20_000).hex()})
    assert "Too many files wait" in ann.upload_many({"three.txt": os.urandom(20_000).hex()}).text
    assert kept_bytes() <= settings.UPLOAD_BYTES


@pytest.mark.parametrize("line", ["{}a = 1", "[{}a]", "b = {{ {}a = 1 }}"])
def test_a_manifest_s_endless_dotted_key_is_refused_unparsed(line):
    with pytest.raises(Refusal, match="A key nests deeper"):
        manifest.parse(File("bakeoff.toml", line.format('a . "b c".' * 10_000).encode()))
