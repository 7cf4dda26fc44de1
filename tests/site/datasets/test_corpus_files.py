"""A corpus's files, from the organizer's form to the teams' downloads."""

import hashlib

import pytest

from submissions.domain.background import jobs
from submissions.domain.datasets import editions
from submissions.models import Corpus, Edition, Job, Revision
from tests import bakeoffs
from tests.archives import zip_of
from tests.site.addresses import DATA, ORGANIZE
from tests.site.forms import upload
from tests.site.mishaps import failing
from tests.site.steps import work

CORPORA = ORGANIZE + "corpora/"


def fetch(person, key):
    response = person.get(DATA + key)
    return response.getvalue() if response.status_code == 200 else None


def propose(organizer, place="ws/extra", **fields):
    files = {name.replace("_", "-"): value for name, value in fields.items()}
    return organizer.do(f"{CORPORA}{place}/", "propose", **files)


@pytest.fixture
def extra(organizer):
    organizer.do(CORPORA, "add", task="ws", slug="extra", title="Extra")
    return f"{CORPORA}ws/extra/"


def test_each_download_comes_in_both_encodings_whichever_it_was_given_in(
    ann, organizer, tmp_path, load, clock
):
    load(schedule={"truth_release": bakeoffs.START.replace(month=6)})
    propose(organizer, "ws/news", test_training=upload("t.txt", "春天\n".encode("gb18030")), encoding="GBK")
    work()
    organizer.do(CORPORA + "ws/news/", "apply", revision=Revision.objects.get().pk, note="More words.")
    work()
    clock.advance(days=365)
    assert fetch(ann, "training") == "春天\n".encode()
    keys = ["{}training"]  # The braces are where "local-" goes.
    for split in ("development", "test"):
        keys += [f"{split}-{{}}{role}" for role in ("input", "sample", "truth")]
    sums = ann.get(DATA + "SHA256SUMS").text.splitlines()
    assert len(sums) == 2 * len(keys)
    for key in keys:
        utf8 = fetch(ann, key.format(""))
        local = fetch(ann, key.format("local-"))
        assert local.decode("gb18030") == utf8.decode()
        assert f"{hashlib.sha256(local).hexdigest()}  news-ws-{key.format('local-')}.txt" in sums


def test_checksums_list_only_what_is_released(ann, stranger, clock):
    clock.to("training_release")
    assert "test" not in ann.get(DATA + "SHA256SUMS").text
    assert stranger.get(DATA + "SHA256SUMS").status_code == 404


def test_xml_declares_the_encoding_of_its_copy(organizer, load):
    xml = '<?xml version="1.0" encoding="GB2312"?>\n<TEXT><SENTENCE><w>春天</w></SENTENCE></TEXT>\n'
    load(truth=xml)
    assert fetch(organizer, "test-truth").decode() == xml.replace("GB2312", "UTF-8")
    assert fetch(organizer, "test-local-truth").decode("gb18030") == xml.replace("GB2312", "GB18030")


@pytest.mark.parametrize("has_test", [False, True])
def test_what_a_third_party_hands_out_is_not_offered_here(ann, organizer, has_test):
    about = {
        "title": "News",
        "data_link": "https://example.org/data",
        "link_has_test": "on" if has_test else "",
    }
    organizer.do(CORPORA + "ws/news/about/", "save", **about)
    assert 'href="https://example.org/data"' in ann.get(ann.page).text
    assert [fetch(ann, key) for key in ("training", "development-truth", "development-input")] == [None] * 3
    assert (fetch(ann, "test-input") is None) == has_test


def test_guidelines_are_public_and_can_never_be_the_truth(organizer, client):
    about = CORPORA + "ws/news/about/"
    response = organizer.do(about, "save", title="N", document=upload("g", bakeoffs.TRUTH))
    assert "gives away 100% of the answers in truth.txt" in response.text
    organizer.do(about, "save", title="News", guidelines="# Words", document=upload("规范.pdf", b"%PDF-1"))
    assert "<h2>Words</h2>" in client.get("/b/spring/corpora/ws/news/").text
    assert client.get("/b/spring/corpora/ws/news/guidelines").getvalue() == b"%PDF-1"


def test_a_faulty_file_is_explained_and_only_it_needs_sending_again(organizer, ann, extra, client):
    propose(
        organizer,
        test_truth=upload("t.txt", "河水 很 深\n"),
        test_training=upload("words.txt", b"ok\n\xff\xfe\xfd"),
    )
    assert "Waiting for a worker" in organizer.get(extra).text
    work()
    assert "words.txt, line 2: This line is not valid UTF-8" in organizer.get(extra).text
    propose(organizer, test_training=upload("words.zip", zip_of({"data/words.txt": "河水\n"})))
    work()
    assert "Extra" not in client.get("/b/spring/").text + ann.get("/b/spring/team/").text
    assert "Baseline" not in client.get("/b/spring/corpora/ws/extra/").text

    organizer.do(extra, "apply", revision=Revision.objects.get().pk)
    work()
    assert "Extra" in client.get("/b/spring/").text
    page = organizer.get(extra).text
    for part in ("OOV rate", "Baseline F", "Topline F"):
        assert part in page
    assert "Baseline F" not in client.get("/b/spring/corpora/ws/extra/").text
    assert not Corpus.objects.get(slug="extra").corrections.exists()


@pytest.mark.parametrize(
    "files",
    [
        {"test_truth": "河 水\n", "test_training": "河 水\n"},
        {"test_truth": "河 水\n", "development_truth": bakeoffs.TRUTH},
        {"test_truth": bakeoffs.DEVELOPMENT},
    ],
    ids=["its own", "another corpus's", "handed out by another corpus"],
)
def test_no_test_truth_can_be_a_file_that_teams_get(organizer, extra, files):
    propose(organizer, **{slot: upload("f.txt", text) for slot, text in files.items()})
    work()
    assert "gives away 100% of the answers in" in organizer.get(extra).text


def test_the_form_has_the_tasks_own_files_and_options(organizer):
    organizer.do(CORPORA, "add", task="mt", slug="de", title="German")
    references = [upload(f"{word}.txt", f"Der Hund bellt {word} laut .\n") for word in ("sehr", "recht")]
    propose(organizer, "mt/de", test_truth=references[0], option_order=4)
    work()
    assert "it needs an input file" in organizer.get(CORPORA + "mt/de/").text
    references[0].seek(0)
    source = upload("source.txt", "The dog barks loudly .\n")
    propose(organizer, "mt/de", test_truth=references, test_source=source, option_order=2)
    work()
    edition = Revision.objects.get().editions.get()
    assert edition.options == {"order": 2}
    assert edition.files.filter(role="truth").count() == 2
    assert "no tokenizer" in propose(organizer, "mt/de", option_order=2, option_tokenize="x").text


def test_a_job_shows_its_steps_and_outlives_its_worker(organizer, extra, clock, monkeypatch):
    propose(organizer, test_truth=upload("t.txt", "河 水\n"))
    poll = f"/jobs/{Job.objects.get().pk}/"

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(editions, "save", failing(KeyboardInterrupt))
        work()
    shown = organizer.get(poll, headers={"HX-Request": "true"}).text
    assert "Scoring the baseline and the topline of the test data" in shown
    assert 'value="3" max="4"' in shown
    clock.advance(minutes=5)
    jobs.sweep()
    work()
    assert organizer.get(poll, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert Edition.objects.filter(corpus__slug="extra").count() == 1


def test_only_a_corpus_that_nobody_has_entered_can_be_removed(organizer, ann, extra):
    assert "cannot be removed" in organizer.do(CORPORA + "ws/news/about/", "delete").text
    organizer.do(extra + "about/", "delete")
    assert [corpus.slug for corpus in Corpus.objects.all()] == ["news"]
