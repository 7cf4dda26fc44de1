"""From sign-up to the public table, in Chromium, against a site with its own worker process."""

import hashlib
import signal
from contextlib import contextmanager

from playwright.sync_api import expect

from tests import bakeoffs


@contextmanager
def worker_paused(site):
    workers = [process for process in site.descendants() if "worker" in process.cmdline()]
    assert workers
    for process in workers:
        process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        for process in workers:
            process.send_signal(signal.SIGCONT)


def sign_up_and_enter(page, url):
    page.goto(f"{url}/b/spring/")
    page.get_by_role("link", name="Take part").click()
    page.get_by_role("link", name="sign up").click()
    page.get_by_label("Email").fill("lin@example.org")
    page.get_by_label("Password").fill("a long enough phrase")
    page.get_by_role("button", name="Sign Up").click()
    page.get_by_label("Team name").fill("青河 <Lab>")
    page.get_by_label("Closed track").check()
    page.get_by_role("button", name="Create the team").click()


def download(page, title):
    with page.expect_download() as started:
        page.get_by_role("link", name=title, exact=True).click()
    return started.value.path().read_text()


def upload(page, data):
    page.get_by_label("Run file").set_input_files(
        {"name": "run.txt", "mimeType": "text/plain", "buffer": data}
    )
    page.get_by_label("fully automatic").check()
    page.get_by_role("button", name="Upload and score").click()


def test_from_sign_up_to_the_public_table(site, browser, tmp_path):
    rival = {"team": "Rival", "round": "post", "text": bakeoffs.run_text(50)}
    manifest = bakeoffs.write_manifest(tmp_path / "spring", start=bakeoffs.started_days_ago(60), runs=[rival])
    with site.serving():
        site.load(manifest)
        page = browser.new_page(timezone_id="Asia/Shanghai")
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        sign_up_and_enter(page, site.url)
        assert download(page, "Training data") == bakeoffs.TRAINING
        assert download(page, "Test input") == bakeoffs.TRUTH.replace(" ", "")
        page.evaluate("window.notReloaded = true")

        run = bakeoffs.run_text(20).encode()
        page.get_by_role("radio", name="Post").check()
        page.get_by_label("Run id").fill("crf")
        upload(page, run.replace("春".encode(), "秋".encode()))
        expect(page.get_by_role("alert")).to_contain_text("run.txt, line 1: The run has “秋天。")
        expect(page.get_by_label("Run id")).to_have_value("crf")
        expect(page.get_by_text("2 attempts left")).to_be_visible()

        receipt = page.locator("#receipt")
        with worker_paused(site):
            upload(page, run)
            expect(receipt).to_contain_text(hashlib.sha256(run).hexdigest())
            expect(receipt.locator("time")).to_contain_text("GMT+8")
            expect(page.locator("#state")).to_contain_text("Received")
        expect(receipt.locator(".score")).to_contain_text("F 0.8800")
        expect(page.get_by_text("1 attempt left")).to_be_visible()
        assert page.evaluate("window.notReloaded")

        page.get_by_role("link", name="See the public table").click()
        public = browser.new_page(viewport={"width": 375, "height": 700})
        public.goto(page.url)
        expect(public.locator("tbody .team")).to_have_text(["青河 <Lab>", "Rival"])
        expect(public.locator("tbody .rank")).to_have_text(["1", "2"])
        expect(public.locator("tbody .ranking").first).to_be_in_viewport(ratio=1)
        assert public.evaluate("document.documentElement.scrollWidth") == 375
        public.get_by_role("link", name="Team", exact=True).click()
        expect(public.locator("tbody .team")).to_have_text(["Rival", "青河 <Lab>"])
        assert faults == []


def test_everything_works_without_javascript(embedded, browser, tmp_path):
    embedded.load(bakeoffs.write_manifest(tmp_path / "spring", start=bakeoffs.started_days_ago(25)))
    with embedded.serving():
        page = browser.new_page(java_script_enabled=False)
        sign_up_and_enter(page, embedded.url)
        page.get_by_role("radio", name="Practice").check()
        upload(page, download(page, "Sample run on the development input").encode())
        for _ in range(300):
            if page.locator(".score").count():
                break
            page.reload()
        expect(page.locator(".score")).to_contain_text("F 1.0000")
