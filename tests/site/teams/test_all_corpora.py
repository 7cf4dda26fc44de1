"""A team enters all corpora with one tick, and gets all their data as one zip."""

import io
import random
import tracemalloc
import zipfile

import pytest

from scoring import File
from submissions.exchange import loading, zips
from submissions.models import Corpus, Entry, ExtraFile
from submissions.models.stored_file import store
from tests.site.sending.tab import Tab

TEAM = "/b/spring/team/"
MORE = """corpus = [
  {task = "ws", slug = "ha", title = "Hausa", truth = "truth.txt", licence = "Cite us."},
  {task = "ws", slug = "yo", title = "Yoruba", truth = "truth.txt", licence = "Cite us."},
  {task = "ws", slug = "sw", title = "Swahili", truth = "truth.txt", tracks = ["open"]},
]"""


@pytest.fixture
def tab(load, tmp_path, stranger):
    load()
    manifest = tmp_path / "bakeoff.toml"
    manifest.write_text(MORE + "\n" + manifest.read_text().partition("[[corpus]]")[0])
    loading.load(manifest)
    return Tab(stranger.client, TEAM).send("enter", name="Birch", entries=["all/closed", "ws/ha/closed"])


def all_data(person):
    return zipfile.ZipFile(io.BytesIO(person.get(TEAM + "data.zip").getvalue()))


def inputs(person):
    return [name.partition("-")[0] for name in all_data(person).namelist() if "test-input" in name]


def test_one_tick_one_acceptance_and_one_zip(tab, stranger):
    assert list(Entry.objects.values_list("corpus__slug", flat=True)) == ["news", "ha", "yo"]
    assert inputs(stranger) == ["news"]
    assert b"Hausa: not here. Accept the corpus's licence first." in all_data(stranger).read("README.txt")

    assert tab.response.text.count("Cite us.") == 1
    tab.send("accept_all")
    assert inputs(stranger) == ["news", "ha", "yo"]
    assert all_data(stranger).testzip() is None
    assert Corpus.objects.get(slug="yo").fetches.filter(key="test-input").exists()


def test_only_the_licences_that_were_shown_are_accepted(tab, stranger):
    form = tab.fill("accept_all")
    Corpus.objects.filter(slug="sw").update(licence="Pay.")
    stranger.do(TEAM, "enter", entries="ws/sw/open")
    form.send()
    assert inputs(stranger) == ["news", "ha", "yo"]


@pytest.mark.parametrize("write", [zips.write, lambda files: b"".join(zips.stream(files))])
def test_a_packed_file_is_not_packed_again(write):
    content = b"a" * 100_000
    names = ["first.txt", "client.whl", "AUDIO.ZIP", "last.txt"]
    archive = zipfile.ZipFile(io.BytesIO(write([(name, content) for name in names])))
    assert [member.compress_size < 1000 for member in archive.infolist()] == [True, False, False, True]
    assert all(archive.read(name) == content for name in names)


def test_a_zip_takes_little_memory_whatever_its_size():
    large = ExtraFile(**store(File("audio.wav", random.Random(1).randbytes(8 * 2**20))))
    tracemalloc.start()
    size = sum(map(len, zips.stream([("audio.wav", large)])))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2 * 2**20 < 8 * 2**20 < size
