"""Double clicks, refusals and ended sessions, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests import bakeoffs
from tests.system import spring
from tests.system.browser.test_main_job import sign_up_and_enter
from tests.system.people import PHONE, Person, as_file
from tests.system.visitor import PASSWORD

pytestmark = pytest.mark.xdist_group("shared_embedded")

RUN = {"Run file": as_file("run.txt", bakeoffs.run_text().encode()), "fully automatic": True}


def test_a_refusal_keeps_the_file_and_a_double_click_sends_it_once(
    shared_embedded, unique_name, browser, tmp_path
):
    shared_embedded.load(spring.write(tmp_path, slug=unique_name))
    participant = Person(browser, shared_embedded.url, unique_name, java_script_enabled=False)
    page = participant.page
    sign_up_and_enter(participant, unique_name)
    page.set_viewport_size(PHONE)
    page.get_by_role("radio", name="Evaluation").check()
    participant.send("Upload and score", RUN | {"Run id": "?"})
    expect(page.get_by_role("alert").first).to_be_in_viewport(ratio=1)

    participant.fill({"Run id": ""})
    page.get_by_role("button", name="Upload and score").dblclick(delay=10)
    expect(page.locator("#receipt")).to_be_visible()
    page.reload()
    expect(page.locator("table.runs tbody tr")).to_have_count(1)


def test_text_and_file_outlive_the_session_and_another_form(shared_embedded, unique_name, browser, tmp_path):
    shared_embedded.load(spring.write(tmp_path, slug=unique_name))
    participant = Person(browser, shared_embedded.url, unique_name)
    page = participant.page
    sign_up_and_enter(participant, unique_name)
    participant.unfold("used this corpus before")
    page.get_by_role("radio", name="Evaluation").check()
    participant.fill({"How you used it": "In 2006."})

    page.context.clear_cookies(name="sessionid")
    participant.send("Upload and score", RUN)
    participant.sees("Nothing was received")
    with page.expect_popup() as opened:
        participant.follow("Sign in again in a new tab")
    opened.value.get_by_label("Email").fill(participant.email)
    opened.value.get_by_label("Password").fill(PASSWORD)
    opened.value.get_by_role("button", name="Sign In").click()
    expect(opened.value.get_by_role("button", name="Sign out")).to_be_visible()

    participant.press("Upload and score")
    participant.sees("run.txt", within="#receipt")
    expect(page.get_by_label("How you used it")).to_have_value("In 2006.")
    assert participant.faults == []
