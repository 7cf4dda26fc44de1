"""Adding many corpora from one set of files, and changing them together."""

import pytest

from submissions.models import Announcement, Bakeoff, Corpus, Revision, UnplacedFile
from tests.archives import zip_of
from tests.site.browser import texts
from tests.site.datasets.tweets import LABELS, table
from tests.site.sending.tab import Tab
from tests.site.steps import work

CORPORA = "/b/spring/organize/corpora/"
TOGETHER = CORPORA + "together/?of=label"


def tweets(name, header="id tweet label"):
    rows = [(f"{name}{n}", f"{name} says {n * 37}", LABELS[n * n % 7 % 3], f"x{n % 2}") for n in range(20)]
    return table(header, [row[: len(header.split())] for row in rows])


def files_of(*codes, header="id tweet label"):
    return {
        f"{code}_{split}.tsv": tweets(code + split, header) for code in codes for split in ("test", "train")
    }


def add(organizer, files):
    tab = Tab(organizer.client, CORPORA).send("add_many", task="label", file=list(files.items()))
    return after_work(tab)


def after_work(tab):
    work()
    return tab.show(tab.browser.get(tab.address))


def send(tab, action, **fields):
    return after_work(tab.send(action, **fields))


def flags(tab):
    return texts(tab.response, ".of-corpus > tr > th .flag")


def in_force():
    corpora = Corpus.objects.filter(task="label")
    return {corpus.slug: edition for corpus in corpora if (edition := corpus.edition("test"))}


@pytest.fixture
def draft(bakeoff):
    Bakeoff.objects.update(is_published=False)


def test_a_zip_becomes_corpora_after_one_preview_and_one_choice_of_roles(organizer):
    files = files_of("ha", "pcm", header="id tweet mood source")
    tab = add(organizer, {"data.zip": zip_of(files)})
    assert (tab.address, flags(tab)) == (TOGETHER, ["refused", "refused"])

    send(tab, "roles", answer="mood", release="tweet")
    send(tab, "rank", rank_by="weighted_f1")
    assert (flags(tab), in_force()) == (["ready", "ready"], {})
    assert tab.response.text.count("20 test items") == 2

    send(tab, "apply")
    assert [(edition.corpus.title, edition.language) for edition in in_force().values()] == [
        ("Hausa", "ha"),
        ("Nigerian Pidgin", "pcm"),
    ]
    for edition in in_force().values():
        assert (edition.ranking.key, edition.file("training").file_name[-9:]) == ("weighted_f1", "train.tsv")
    assert not Announcement.objects.exists()


def test_a_faulty_or_leaking_file_costs_only_itself(organizer, draft):
    faulty = {"sw_test.tsv": b"\xff\0\0", "yo_train.tsv": tweets("yotest")}
    tab = add(organizer, files_of("ha", "sw", "yo") | faulty)
    assert flags(tab) == ["in force", "refused", "refused"]
    assert "yo_train.tsv, gives away 100% of the answers" in tab.response.text

    add(organizer, {"sw_test.tsv": tweets("swtest")})
    add(organizer, {"yo_train.tsv": tweets("yotrain")})
    assert all(edition.file("training") for edition in in_force().values())
    assert len(in_force()) == 3


def test_files_of_one_name_are_shown_with_their_folders(organizer):
    tab = add(
        organizer, {"data.zip": zip_of({f"{split}/ha.tsv": tweets(split) for split in ("test", "train")})}
    )
    assert texts(tab.response, ".of-corpus td.small > div")[:2] == [
        "Test truth: test_ha.tsv",
        "Training data: train_ha.tsv",
    ]


def test_a_leak_between_two_new_corpora_shows_in_the_preview(organizer):
    tab = add(organizer, files_of("ha", "yo") | {"yo_train.tsv": tweets("hatest")})
    assert flags(tab) == ["ready", "refused"]
    assert "yo_train.tsv, gives away 100% of the answers in ha_test.tsv" in tab.response.text


def test_the_page_counts_the_corpora_until_all_are_read(organizer):
    Tab(organizer.client, CORPORA).send("add_many", task="label", file=list(files_of("ha", "yo").items()))
    assert "0 of 2 done" in organizer.get(TOGETHER, headers={"HX-Request": "true"}).text
    work()
    assert organizer.get(TOGETHER, headers={"HX-Request": "true"})["HX-Refresh"] == "true"


def test_what_names_leave_open_is_asked_once_for_each_kind_of_file(organizer, draft):
    unclear = {"ha_final.tsv": tweets("hatest"), "yo_final.tsv": tweets("yotest"), "README": "Hello."}
    tab = add(organizer, {"ha_train.tsv": tweets("ha"), "yo_train.tsv": tweets("yo")} | unclear)
    assert not Corpus.objects.filter(task="label").exists()
    assert texts(tab.response, "#unplaced .field > label") == ["*_train.tsv", "*_final.tsv", "README"]
    assert "It waits for the test truth of label/ha." in tab.response.text

    ids = dict(UnplacedFile.objects.values_list("path", "pk"))
    answers = {f"purpose-{ids['ha_final.tsv']}": "test-truth", f"purpose-{ids['README']}": "extra"}
    assert "Give the short name" in tab.send("answer", **answers).notices
    send(tab, "answer", **{f"slug-{ids['README']}": "yo"})
    assert flags(tab) == ["in force", "in force"]
    assert Corpus.objects.get(slug="yo").extra_files.get().file_name == "README"
    assert not UnplacedFile.objects.exists()


def test_a_file_in_force_is_replaced_only_on_request(organizer, draft):
    add(organizer, files_of("ha"))
    before = in_force()
    tab = add(organizer, {"ha_test.tsv": tweets("new")})
    assert "It would replace ha_test.tsv in label/ha." in tab.response.text
    assert in_force() == before
    send(tab, "answer")
    assert in_force() != before


def test_names_that_are_mostly_no_languages_give_none(organizer, draft):
    add(organizer, files_of("as", "pku", "cityu"))
    assert {edition.language for edition in in_force().values()} == {""}


def test_shared_settings_change_only_what_is_touched_and_scores_only_after_a_preview(organizer):
    tab = send(add(organizer, files_of("ha", "yo")), "apply")
    Corpus.objects.filter(slug="yo").update(licence="Yoruba only.", guidelines="Tones count.")
    after_work(tab).send("describe", special_tracks="zero-shot", **{"all-guidelines": "on"})
    described = Corpus.objects.values_list("special_tracks", "licence", "guidelines")
    assert list(described) == [([], "", ""), (["zero-shot"], "", ""), (["zero-shot"], "Yoruba only.", "")]

    before = in_force()
    send(tab, "rank", rank_by="accuracy")
    send(tab, "options", **{"option-positive": "positive"})
    assert tab.response.text.count("Accuracy would rank, in place of") == 2
    assert in_force() == before
    send(tab, "apply", note="Accuracy is official.")
    options = [edition.options for edition in in_force().values()]
    assert options == [{"rank_by": "accuracy", "positive": "positive"}] * 2
    assert (Announcement.objects.count(), Revision.objects.count()) == (2, 0)


def test_a_corpus_that_comes_later_is_ranked_as_the_others_are(organizer, draft):
    send(add(organizer, files_of("ha", "sw")), "rank", rank_by="mcc")
    add(organizer, files_of("yo"))
    assert [edition.ranking.key for edition in in_force().values()] == ["mcc"] * 3


def test_a_corpus_on_a_board_cannot_be_removed(organizer, draft):
    tab = add(organizer, files_of("ha", "sw"))
    board = Bakeoff.objects.get().boards.create(slug="all", title="All")
    board.parts.create(corpus=Corpus.objects.get(slug="sw"))
    assert "is on the board “All”" in tab.send("delete").notices
    assert len(in_force()) == 2


def test_a_change_that_one_corpus_refuses_is_made_to_none(organizer, ann):
    add(organizer, files_of("ha"))
    tab = Tab(organizer.client, CORPORA + "together/")
    assert "ws/news must still list it" in tab.send("describe", special_tracks="x", licence="New.").notices
    assert "Teams have entered" in tab.send("delete").notices
    assert list(Corpus.objects.values_list("licence", flat=True)) == ["", ""]
