"""What was typed or chosen outlives a refusal, another form of the page, and the session."""

import pytest
from django.contrib.sessions.models import Session
from django.core.files.storage import default_storage

from submissions.domain.accounts import bootstrap, deletion
from submissions.domain.forms import held_files
from submissions.models import Agreement, Bakeoff, Corpus, HeldFile, Revision, Run
from tests.bakeoffs import TRAINING, TRUTH, run_text
from tests.site.browser import texts
from tests.site.sending.tab import Tab, browser_of

DATA = "/b/spring/organize/corpora/ws/news/"
RULES = "/b/spring/organize/rules/"
PASSWORD = "a long enough phrase"
RUN = {"round": "evaluation", "automatic": "on", "file": ("run.txt", run_text())}


def refused_run(person):
    """A tab whose upload was refused for its id."""
    return Tab(browser_of(person.user), person.page).send(**RUN, label="?")


def held_names(tab):
    return [text.split()[0] for text in texts(tab.response, ".held")]


def test_a_corpus_keeps_its_files_through_a_mistyped_encoding_and_a_faulty_zip(organizer):
    tab = Tab(browser_of(organizer.user), DATA)
    files = {"test-truth": ("gold.txt", TRUTH), "test-training": ("words.zip", b"PK\x03\x04 cut short")}
    tab.send("propose", encoding="gb-typo", **files)
    assert "Local encoding" in tab.notices
    tab.send("propose", encoding="gb18030")
    assert "words.zip" in tab.notices
    assert held_names(tab) == ["gold.txt", "words.zip"]

    tab.send("propose", **{"test-training": ("words.txt", TRAINING)})
    assert {"gold.txt", "words.txt"} <= {file.file_name for file in Revision.objects.get().files.all()}


def test_a_refused_run_is_sent_again_without_choosing_it_and_counts_from_then(ann, clock):
    tab = refused_run(ann)
    assert not tab.page.select_one("[type=file]").has_attr("required")
    held = HeldFile.objects.get()
    clock.advance(minutes=5)
    tab.send(label="b")
    run = Run.objects.get()
    assert (run.read().data.decode(), run.received_at) == (run_text(), clock.now)
    assert not HeldFile.objects.exists()
    assert not default_storage.exists(held.storage_name)


def test_a_held_file_is_only_its_senders_and_expires(ann, bo, clock):
    tab = refused_run(ann)
    stolen = Tab(browser_of(bo.user), bo.page).fill(round="evaluation", automatic="on")
    stolen.data["held-file"] = [tab.value("held-file"), "no key"]
    assert "no longer holds the file" in stolen.send().text

    clock.advance(hours=3)
    assert "no longer holds the file" in tab.send(label="b").notices
    assert not Run.objects.exists()


@pytest.mark.parametrize("cause", ["time", "account"])
def test_the_sweep_deletes_held_files(ann, clock, cause):
    refused_run(ann)
    name = HeldFile.objects.get().storage_name
    held_files.sweep()
    assert default_storage.exists(name)
    if cause == "time":
        clock.advance(hours=2)
    else:
        deletion.delete(ann.user)
    held_files.sweep()
    assert not default_storage.exists(name)
    assert not HeldFile.objects.exists()


def test_a_person_holds_no_more_than_one_upload_may_be(ann, settings, clock):
    settings.UPLOAD_BYTES = int(2.5 * len(run_text().encode()))
    for _ in range(4):
        clock.advance(seconds=1)
        tab = refused_run(ann)
    assert HeldFile.objects.count() == 2
    tab.send(label="b")
    assert Run.objects.count() == 1


def test_htmx_leaves_the_file_in_the_browser(ann):
    Tab(browser_of(ann.user), ann.page).fill(**RUN, label="?").send(**{"HX-Request": "true"})
    assert not HeldFile.objects.exists()


@pytest.mark.parametrize(("address", "action"), [("entries/ws/news/open/", ""), ("upload/", "upload")])
def test_a_refusal_that_closes_the_form_keeps_the_resources(ann, clock, address, action):
    ann.enter("open")
    clock.to("deadline", minutes=-1)
    tab = Tab(browser_of(ann.user), f"/b/spring/{address}")
    clock.advance(minutes=2)
    tab.send(action, **RUN, declaration="A lexicon.")
    assert "round closed" in tab.notices
    assert tab.value("declaration") == "A lexicon."


def test_a_refused_file_among_several_keeps_its_resources_for_the_next_try(ann):
    entry = ann.enter("open")
    files = {"news_test_result_C_a.txt": run_text(), "news_test_result_O_a.txt": "Another text."}
    ann.upload_many(files, declaration="A lexicon.")
    for address in ("/b/spring/upload/", entry.get_absolute_url()):
        assert Tab(ann.client, address).value("declaration") == "A lexicon."


def test_adding_a_page_keeps_unsaved_rules(organizer, bakeoff):
    tab = Tab(browser_of(organizer.user), RULES)
    tab.send("add", rules="Half a rule", title="Venue")
    assert "Text: This field is required." in tab.notices
    tab.send("add", body="Sydney.")
    assert "not saved yet" in tab.notices
    assert (tab.value("rules"), tab.value("title")) == ("Half a rule", "")
    assert Bakeoff.objects.get().rules == bakeoff.rules

    tab.send("save", title="Travel")
    assert (Bakeoff.objects.get().rules, tab.value("title")) == ("Half a rule", "Travel")
    assert [page.title for page in bakeoff.pages.all()] == ["Venue"]


def test_accepting_the_licence_keeps_the_declaration_of_earlier_use(ann):
    Corpus.objects.update(licence="For research.")
    tab = Tab(browser_of(ann.user), ann.page).send("accept", earlier_use="In 2006.")
    assert "not declared yet" in tab.notices
    tab.send("declare")
    assert Agreement.objects.values_list("licence", "earlier_use").get() == ("For research.", "In 2006.")


def test_after_an_expired_session_the_text_is_there_again(ann):
    page = ann.enter("open").get_absolute_url()
    user = bootstrap.ensure_account(ann.user.email, PASSWORD)
    tab = Tab(browser_of(user), page)
    Session.objects.all().delete()
    tab.send(**RUN, declaration="A lexicon.")
    assert "Nothing was received, because your session had ended." in tab.notices
    assert "choose the file again" in tab.notices

    tab.send(login=user.email, password=PASSWORD)
    assert (tab.address, tab.value("declaration"), tab.value("round")) == (page, "A lexicon.", "evaluation")
    assert "not saved yet" in tab.notices
    assert not Run.objects.exists()


def test_text_that_waited_for_a_sign_in_is_still_merged(organizer):
    user = bootstrap.ensure_account(organizer.user.email, PASSWORD)
    tab = Tab(browser_of(user), "/b/spring/organize/settings/")
    Session.objects.all().delete()
    tab.send("save", title="Summer", description="A call.")
    Bakeoff.objects.update(approve_by_hand=True)
    tab.send(login=user.email, password=PASSWORD).send("save")
    assert Bakeoff.objects.values_list("title", "approve_by_hand").get() == ("Summer", True)


def test_a_page_from_before_a_sign_in_keeps_its_text_and_file(ann):
    tab = Tab(browser_of(ann.user), ann.page)
    tab.browser.cookies["csrftoken"] = "a" * 32
    tab.send(**RUN, label="b")
    assert "Nothing was received" in tab.notices
    assert not Run.objects.exists()
    tab.send()
    assert Run.objects.get().label == "b"


def test_another_site_cannot_fill_a_form(organizer):
    form = Tab(browser_of(organizer.user), RULES).fill("save", rules="Planted.")
    form.data["csrfmiddlewaretoken"] = "a" * 64
    assert form.send(Origin="https://elsewhere.example").status_code == 403
    assert "Planted." not in form.browser.get(RULES).text


def test_a_password_is_never_kept(stranger):
    tab = Tab(
        browser_of(bootstrap.ensure_account(stranger.user.email, PASSWORD)), "/accounts/password/change/"
    )
    Session.objects.all().delete()
    tab.send(oldpassword=PASSWORD, password1="another phrase", password2="another phrase")
    assert "Nothing was received" in tab.notices
    assert "phrase" not in str([session.get_decoded() for session in Session.objects.all()])
