"""From sign-up to the public table, in Chromium, against a site with its own worker process."""

import hashlib
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests import bakeoffs
from tests.system import spring
from tests.system.pages import phrase
from tests.system.people import PHONE, Person, as_file
from tests.system.servers import wait_for

TEAM = "青河 <Lab>"


@contextmanager
def workers_paused(site):
    workers = [process for process in site.descendants() if "worker" in process.cmdline()]
    assert workers
    for worker in workers:
        worker.suspend()
    try:
        yield
    finally:
        for worker in workers:
            worker.resume()


def sign_up_and_enter(participant, slug):
    participant.open(f"/b/{slug}/")
    participant.page.get_by_role("link", name="Take part").click()
    participant.sign_up()
    participant.send("Create the team", {"Team name": TEAM, "Closed track": True})


def upload(participant, run):
    participant.send("Upload and score", {"Run file": as_file("run.txt", run), "fully automatic": True})


def test_from_sign_up_to_the_public_table(site, browser, tmp_path):
    rival = {"team": "Rival", "round": "post", "text": bakeoffs.run_text(50)}
    run = bakeoffs.run_text(20).encode()
    with site.serving():
        site.load(spring.write(tmp_path, spring.AFTER_RESULTS, runs=[rival]))
        participant = Person(browser, site.url, "lin", "Asia/Shanghai")
        page = participant.page
        sign_up_and_enter(participant, "spring")
        assert participant.download("Training data").decode() == bakeoffs.TRAINING
        assert participant.download("Test input").decode() == bakeoffs.TRUTH.replace(" ", "")
        page.evaluate("window.notReloaded = true")

        page.get_by_role("radio", name="Post").check()
        participant.fill({"Run id": "crf"})
        upload(participant, run.replace("春".encode(), "秋".encode()))
        expect(page.get_by_role("alert")).to_contain_text(phrase("run.txt, line 1: The run has “秋天。"))
        expect(page.get_by_label("Run id")).to_have_value("crf")
        expect(page.get_by_text("2 attempts left")).to_be_visible()

        with workers_paused(site):
            upload(participant, run)
            participant.sees(hashlib.sha256(run).hexdigest(), within="#receipt")
            participant.sees("GMT+8", within="#receipt time")
            participant.sees("Received", within="#state")
        participant.sees("F 0.8800", within="#receipt .score")
        expect(page.get_by_text("1 attempt left")).to_be_visible()
        assert page.evaluate("window.notReloaded")

        participant.follow("See the public table")
        check_the_table_on_a_phone(Person(browser, site.url, "reader"), page.url)
        assert participant.faults == []


def check_the_table_on_a_phone(reader, address):
    reader.page.set_viewport_size(PHONE | {"height": 700})
    reader.open(address)
    teams = reader.page.locator("tbody .team")
    expect(teams).to_have_text([TEAM, "Rival"])
    expect(reader.page.locator("tbody .rank")).to_have_text(["1", "2"])
    expect(reader.page.locator("tbody .ranking").first).to_be_in_viewport(ratio=1)
    assert reader.page_width() == PHONE["width"]
    reader.follow("Team")
    expect(teams).to_have_text(["Rival", TEAM])


@pytest.mark.xdist_group("shared_embedded")
def test_everything_works_without_javascript(shared_embedded, unique_name, browser, tmp_path):
    shared_embedded.load(spring.write(tmp_path, slug=unique_name))
    participant = Person(browser, shared_embedded.url, unique_name, java_script_enabled=False)
    sign_up_and_enter(participant, unique_name)
    participant.page.get_by_role("radio", name="Practice").check()
    participant.unfold("Other files")
    upload(participant, participant.download("Sample run on the development input"))
    expect(participant.page.locator("#receipt")).to_be_visible()

    def shows_a_score_after_a_reload():
        participant.page.reload()
        return participant.page.locator(".score").count()

    wait_for(shows_a_score_after_a_reload, "the score")
    participant.sees("F 1.0000", within=".score")
