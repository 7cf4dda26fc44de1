"""A form acts once. `test_every_form.py` sends each one twice; these are the harder cases."""

import copy
import re

import pytest
from django.contrib.sessions.models import Session

from submissions.domain.accounts import bootstrap
from submissions.domain.forms import sendings
from submissions.models import Announcement, Run, Sending, Token
from tests.bakeoffs import run_text
from tests.site.mishaps import at_once
from tests.site.sending.tab import Tab, browser_of

NEWS = "/b/spring/organize/news/"
TOKENS = "/account/tokens/"
PASSWORD = "a long enough phrase"
SENT_BEFORE = "This form was sent before, so it was not carried out again."


def announcement(organizer, **fields):
    return Tab(browser_of(organizer.user), NEWS).fill("post", **{"title": "Hello", "body": "All."} | fields)


def secret_in(response):
    return re.findall(r"bakeoff_[\w-]{43}", response.text)


@pytest.mark.django_db(transaction=True)
def test_simultaneous_repeats_make_one_run_and_all_get_its_receipt(ann):
    tab = Tab(browser_of(ann.user), ann.page)
    form = tab.fill(round="evaluation", automatic="on", file=("run.txt", run_text()))
    clicks = [copy.copy(form) for _ in range(6)]
    for click in clicks:
        click.browser = browser_of()
    addresses = at_once(lambda click: click.click_again()["Location"], clicks)
    assert set(addresses) == {f"{ann.page}?receipt={Run.objects.get().pk}#receipt"}


def test_a_double_click_shows_the_first_clicks_message_and_a_later_repeat_says_so(organizer, clock):
    form = announcement(organizer)
    form.send()
    assert "The announcement is posted." in form.click_again(follow=True).text
    clock.advance(minutes=1)
    page = form.send(follow=True).text
    assert SENT_BEFORE in page
    assert "The announcement is posted." not in page
    assert Announcement.objects.count() == 1


def test_the_same_text_from_a_new_page_or_other_text_from_the_old_one_is_no_repeat(organizer):
    form = announcement(organizer)
    form.send()
    announcement(organizer).send()
    form.data["body"] = "More."
    form.send()
    assert Announcement.objects.count() == 3


def test_another_file_of_the_same_name_is_no_repeat(ann):
    form = Tab(browser_of(ann.user), ann.page).fill(round="evaluation", automatic="on")
    for wrong in (0, 5):
        form.data["file"] = ("run.txt", run_text(wrong))
        form.send()
    assert Run.objects.count() == 2


def test_a_refused_button_may_be_pressed_again(organizer, stranger, bakeoff):
    form = Tab(browser_of(organizer.user), "/b/spring/organize/organizers/").fill("resign")
    assert "A bakeoff needs an organizer." in form.send(follow=True).text
    bakeoff.organizers.add(stranger.user)
    assert "You have stepped down." in form.send(follow=True).text


def test_a_form_that_failed_may_be_sent_again(organizer, monkeypatch):
    form = announcement(organizer)
    form.browser.raise_request_exception = False
    with monkeypatch.context() as patch:
        patch.setattr(Announcement, "save", lambda *_, **__: 1 / 0)
        assert form.send().status_code == 500
    form.send()
    assert Announcement.objects.count() == 1


def test_a_repeat_of_a_sending_that_never_ended_says_that_its_outcome_is_unknown(organizer, monkeypatch):
    form = announcement(organizer)
    form.send()
    Sending.objects.update(answered_at=None)
    monkeypatch.setattr(sendings, "WAIT_SECONDS", 0)
    assert "its outcome is not known" in form.click_again(follow=True).text
    assert Announcement.objects.count() == 1


def test_a_double_click_signs_in_only_the_browser_that_clicked(clock):
    bootstrap.ensure_account("lin@example.org", PASSWORD)
    form = Tab(browser_of(), "/accounts/login/").fill(login="lin@example.org", password=PASSWORD)
    form.send()
    assert "lin@example.org" in form.click_again(follow=True).text
    assert Session.objects.get().session_key not in str(Sending.objects.values().get())

    form.browser = Tab(browser_of(), "/accounts/login/").browser
    assert "lin@example.org" not in form.send(follow=True).text


def test_a_token_is_made_once_shown_to_a_double_click_and_never_comes_back(stranger, clock):
    form = Tab(browser_of(stranger.user), TOKENS).fill(name="Server")
    [secret] = secret_in(form.send())
    assert secret_in(form.click_again()) == [secret]
    assert secret not in str([*Sending.objects.values(), *Token.objects.values()])

    Token.objects.get().delete()
    page = form.click_again()
    assert "its token has been revoked since" in page.text
    assert secret_in(page) == []
    clock.advance(minutes=1)
    assert SENT_BEFORE in form.send(follow=True).text
    assert not Token.objects.exists()


def test_sendings_are_forgotten_with_the_sessions(organizer, clock):
    announcement(organizer).send()
    clock.advance(days=13)
    sendings.clear_expired()
    assert Sending.objects.count() == 1
    clock.advance(days=2)
    sendings.clear_expired()
    assert Sending.objects.count() == 0


def test_an_oversized_form_is_refused_unread(ann, settings):
    form = Tab(browser_of(ann.user), ann.page).fill(file=("run.txt", "x" * 200_000))
    settings.UPLOAD_BYTES = 1000
    response = form.send()
    assert response.status_code == 413
    assert not hasattr(response.wsgi_request, "_files")
