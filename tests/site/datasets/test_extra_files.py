"""Files of any kind that teams get with the training data."""

import hashlib
import io
import zipfile

import pytest

from submissions.exchange import importing
from submissions.models import Bakeoff, Edition, ExtraFile, Job, Score
from tests.archives import zip_of
from tests.bakeoffs import TRUTH
from tests.site.corrections.steps import PAGE, propose
from tests.site.exchange.steps import refused
from tests.site.forms import upload
from tests.site.people import Participant
from tests.site.steps import work

AUDIO = b"RIFF\0\xff\xfe\r\n" * 9
API = "/api/v1/bakeoffs/spring/corpora/ws/news"
DATA = "/b/spring/data/ws/news/"
NAME = "news-ws-extra-录音.wav"


@pytest.fixture
def with_audio(tmp_path):
    (tmp_path / "录音.wav").write_bytes(AUDIO)
    return {"files": ["录音.wav"]}


def listed(person):
    return [file for file in person.get(API).json()["files"] if file["key"].startswith("extra")]


def add(organizer, name, content):
    return organizer.do(PAGE, "add_files", file=upload(name, content))


@pytest.mark.parametrize("link", [None, "https://example.org/data"])
def test_teams_get_it_unchanged_at_the_time_of_the_training_data(load, with_audio, clock, link):
    ann = Participant("ann", load(corpus=with_audio | {"data_link": link}).bakeoff)
    clock.to("training_release")
    [file] = listed(ann)
    assert (file["name"], file["encoding"]) == (NAME, "")
    assert ann.get(DATA + file["key"]).getvalue() == AUDIO
    assert f"{hashlib.sha256(AUDIO).hexdigest()}  {NAME}" in ann.get(DATA + "SHA256SUMS").text
    kit = zipfile.ZipFile(io.BytesIO(ann.get(DATA + "kit.zip").getvalue()))
    assert kit.read(f"news-ws-kit/{NAME}") == AUDIO

    clock.to("training_release", seconds=-1)
    assert listed(ann) == []
    assert ann.get(DATA + file["key"]).status_code == 404
    assert "录音" not in ann.get(ann.page).text


def test_adding_or_replacing_one_rescores_nothing_and_tells_those_who_fetched_it(organizer, ann):
    ann.submit()
    before = list(Edition.objects.values()), Score.objects.count(), Job.objects.count()
    add(organizer, "words.txt", "one")
    ann.get(DATA + listed(ann)[0]["key"])
    assert "changed since" not in ann.get(ann.page).text
    add(organizer, "Words.txt", "two")
    assert "changed since you fetched it" in ann.get(ann.page).text
    assert (list(Edition.objects.values()), Score.objects.count(), Job.objects.count()) == before

    organizer.do(PAGE, "remove_file", ExtraFile.objects.get().pk)
    assert listed(ann) == []


def test_a_load_sets_the_list_and_does_not_undo_the_site(load, with_audio, organizer):
    assert load(corpus=with_audio).new_editions == 0
    load()
    assert ExtraFile.objects.count() == 1
    load(corpus={"files": []})
    assert ExtraFile.objects.count() == 0
    add(organizer, "words.txt", "one")
    assert "corpus ws/news: files" in refused(load, corpus=with_audio)


def test_the_archive_keeps_it_and_the_corpus_tracks(load, with_audio, organizer, tmp_path):
    load(corpus=with_audio | {"tracks": ["small"]})
    organizer.do("/b/spring/organize/exports/", "export", "archive")
    work()
    archive = organizer.get(f"/b/spring/organize/exports/{Job.objects.latest('pk').pk}.zip")
    (tmp_path / "archive.zip").write_bytes(archive.getvalue())
    Bakeoff.objects.all().delete()
    importing.load(tmp_path / "archive.zip")
    file = ExtraFile.objects.get()
    assert (file.file_name, file.read().data, file.corpus.tracks) == ("录音.wav", AUDIO, ["small"])


@pytest.mark.parametrize("name", [".hidden", "bakeoff.toml", "a" * 150])
def test_a_name_that_an_archive_or_a_disk_would_lose_is_refused(organizer, name):
    assert add(organizer, name, "text").status_code == 400


def test_it_may_not_hold_a_hidden_truth_whichever_comes_first(load, organizer, tmp_path):
    truth = "".join(f"第{number}天 山上 下 了 一场 大雪 。\n" for number in range(60))
    (tmp_path / "notes.zip").write_bytes(zip_of({"notes.txt": truth}))
    leak = "An extra file of ws/news, notes.zip, gives away 100% of the answers"
    assert leak in refused(load, truth=truth, corpus={"files": ["notes.zip"]})

    add(organizer, "notes.zip", zip_of({"notes.txt": truth}))
    assert leak in propose(organizer, test_truth=truth).text
    assert add(organizer, "answers.txt", TRUTH).status_code == 400
