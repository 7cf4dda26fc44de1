"""What an organizer sees of a truth before it is released, and how its roles and language are chosen."""

import json

import pytest

from submissions.models import Corpus, Edition, Revision
from tests.site.browser import texts
from tests.site.datasets.tweets import ITEMS, PAGE, TRUTH, load_tweets, table
from tests.site.sending.tab import Tab, browser_of
from tests.site.steps import work

WIDE = table("key tweet vote mood", [(id, tweet, label[:3], label) for id, tweet, label in ITEMS])


@pytest.fixture
def bakeoff(load):
    return load_tweets(load)


@pytest.fixture
def tab(organizer):
    return Tab(browser_of(organizer.user), PAGE)


def send(tab, action, **fields):
    """Returns the page after the worker is done."""
    assert tab.send(action, **fields).response.status_code == 200, tab.notices
    work()
    return tab.show(tab.browser.get(PAGE)).response


def truth(text):
    return {"test-truth": ("new.txt", text)}


def menus(tab):
    return {field["name"] for field in tab.page.select(".role-menus [name]")}


def test_the_page_shows_the_reading_beside_the_start_of_the_download(tab, ann):
    page = tab.response
    assert texts(page, ".first-items th") == ["ID Id", "tweet Released", "label Answer"]
    assert texts(page, ".first-items td")[:3] == list(ITEMS[0])
    assert texts(page, ".answer-set code") == ["negative", "neutral", "positive"]
    assert "TSV, with a header" in page.text
    assert "shuffled and given new ids" in page.text
    download = ann.get("/b/spring/data/label/news/test-input").getvalue().decode()
    assert texts(page, ".first-lines li") == download.splitlines()[:6]
    assert menus(tab) == {"id", "answer", "release", "separator"}


def test_roles_are_chosen_after_a_refusal_without_sending_the_file_again(tab):
    page = send(tab, "propose", **truth(WIDE))
    assert "option answer" in page.text
    assert texts(page, "#refused th") == ["key No role", "tweet No role", "vote No role", "mood No role"]

    page = send(tab, "roles", id="key", answer="mood", release=["tweet", "vote"])
    assert "“vote” predicts the answers" in texts(page, "#preview .leaks")[0]
    page = send(tab, "roles", release=["tweet"])
    assert not texts(page, ".leaks")
    assert texts(page, "#preview th")[:4] == ["key Id", "tweet Released", "vote No role", "mood Answer"]
    assert texts(page, "#preview .first-lines li")[0] == "id,tweet"

    send(tab, "propose", language="pcm")
    assert Revision.objects.get().options == {"id": "key", "answer": ["mood"], "release": ["tweet"]}


def test_a_proposal_shows_both_splits(tab):
    development = table("ID tweet label", [("d1", "fine", "positive"), ("d2", "odd", "mixed")])
    page = send(tab, "propose", **truth(TRUTH + "\n"), **{"development-truth": ("dev.txt", development)})
    assert len(texts(page, "#preview .first-items")) == len(texts(page, "#preview .first-lines")) == 2
    assert "mixed" in texts(page, "#preview .answer-set code")


def test_roles_that_a_new_truth_lacks_are_named_and_can_be_taken_back(load, organizer):
    load_tweets(load, **{"options.answer": "LABEL", "options.release": "2", "options.separator": "tab"})
    tab = Tab(browser_of(organizer.user), PAGE)
    assert [tab.value(role) for role in ("answer", "release", "separator")] == ["label", "tweet", "tab"]
    assert "nothing to apply" in send(tab, "roles").text

    page = send(tab, "propose", **truth(TRUTH.replace("label", "class")))
    assert "LABEL (not among these fields)" in page.text
    assert texts(send(tab, "roles", answer=""), "#preview th")[2] == "class Answer"


def test_a_wrong_separator_can_be_taken_back(tab):
    assert "stopped" in send(tab, "roles", separator="none", answer="label").text
    assert "nothing to apply" in send(tab, "roles", separator="", answer="").text


def test_none_goes_with_no_field(tab):
    assert "either fields or “None”" in tab.send("roles", release=["none", "tweet"]).notices


def test_a_file_form_that_was_left_open_keeps_the_roles_chosen_since(tab, organizer):
    send(Tab(browser_of(organizer.user), PAGE), "roles", answer="label")
    send(tab, "propose", **truth(TRUTH + "\n"))
    assert Revision.objects.get().options == {"answer": ["label"]}


def test_an_edition_without_a_stored_reading_is_read_again(tab):
    Edition.objects.update(reading=None)
    assert texts(tab.browser.get(PAGE), ".first-items th") == ["ID Id", "tweet Released", "label Answer"]


def test_a_file_of_one_line_is_cut_and_a_layout_without_options_has_no_menus(tab, bakeoff):
    Corpus.objects.create(bakeoff=bakeoff, task="qa", slug="asked", title="Asked")
    questions = [
        {"id": f"q{number}", "question": "<b>Who?", "answers": [{"text": "Ann", "answer_start": 0}]}
        for number in range(100)
    ]
    squad = {"data": [{"title": "T", "paragraphs": [{"context": "Ann came.", "qas": questions}]}]}
    address = PAGE.replace("label/news", "qa/asked")
    Tab(tab.browser, address).send("propose", **truth(json.dumps(squad)))
    work()
    tab = Tab(tab.browser, address)
    [line] = texts(tab.response, ".first-lines li")
    assert "<b>Who?" in line
    assert (len(line), line[-1]) == (1201, "…")
    assert menus(tab) == set()


def test_several_fields_can_be_the_references(tab, bakeoff):
    Corpus.objects.create(bakeoff=bakeoff, task="mt", slug="told", title="Told")
    rows = [(f"Satz {number}", f"Sentence {number}", f"Phrase {number}") for number in range(5)]
    address = PAGE.replace("label/news", "mt/told")
    files = truth("".join("\t".join(row) + "\n" for row in rows)) | {"test-source": ("in.txt", "Satz\n" * 5)}
    Tab(tab.browser, address).send("propose", **files)
    work()
    tab = Tab(tab.browser, address)
    assert len(tab.page.select("[type=checkbox][name=answer]")) == 3
    tab.send("roles", answer=["2", "3"])
    work()
    headings = texts(tab.browser.get(address), "#preview .first-items th")
    assert headings == ["Column 1 No role", "Column 2 Answer", "Column 3 Answer"]


@pytest.mark.parametrize(
    ("fields", "code"),
    [({"language": "pcm"}, "pcm"), ({"language": "German"}, "de"), ({"other_language": "pt_br"}, "pt-BR")],
)
def test_the_language_is_chosen_by_name_or_given_by_code(tab, fields, code):
    assert texts(tab.response, "select[name=language] [selected]") == ["English"]
    send(tab, "propose", **fields)
    assert Revision.objects.get().language == tab.value("language") == code


def test_an_unknown_language_is_refused_with_the_nearest(tab):
    assert "German (de)" in tab.send("propose", other_language="Germann").notices
