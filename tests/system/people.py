"""People at their own browsers."""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PASSWORD = "a long enough phrase"
PHONE = {"width": 375, "height": 740}


class Person:
    def __init__(self, browser, url, name, zone="UTC"):
        self.url, self.email = url, f"{name}@example.org"
        self.page = browser.new_context(timezone_id=zone, viewport={"width": 1200, "height": 800}).new_page()
        self.faults = []
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on(
            "console", lambda line: "Content Security Policy" in line.text and self.faults.append(line.text)
        )

    def open(self, address):
        self.page.goto(address if "://" in address else self.url + address)

    def status(self, address):
        return self.page.request.get(self.url + address).status

    def follow(self, *names):
        for name in names:
            self.page.get_by_role("link", name=name, exact=True).last.click()

    def press(self, name):
        self.page.get_by_role("button", name=name).locator("visible=true").first.click()

    def unfold(self, summary):
        self.page.locator("summary", has_text=summary).first.click()

    def field(self, label):
        return self.page.get_by_label(label).locator("visible=true").first

    def fill(self, fields):
        """By label: True ticks, paths and files are chosen, a one-item set is selected, and text is typed."""
        for label, value in fields.items():
            field = self.field(label)
            if isinstance(value, bool):
                field.set_checked(value)
            elif isinstance(value, Path | list | dict):
                field.set_input_files(value)
            elif isinstance(value, set):
                field.select_option(label=next(iter(value)))
            else:
                field.fill(value)

    def send(self, button, fields):
        self.fill(fields)
        self.press(button)

    def sign_up(self):
        self.follow("sign up")
        self.send("Sign Up", {"Email": self.email, "Password": PASSWORD})

    def sign_up_and_verify(self, inbox):
        self.sign_up()
        self.open(inbox.link(self.email, "Confirm"))
        self.press("Confirm")

    def download(self, title):
        with self.page.expect_download() as started:
            self.follow(title)
        return started.value.path().read_bytes()

    def sees(self, *texts):
        for text in texts:
            expect(self.page.locator("main")).to_contain_text(text, timeout=120_000)

    def does_not_see(self, *texts):
        for text in texts:
            expect(self.page.locator("main")).not_to_contain_text(text)

    def finds_it_readable(self, name):
        """It fits a phone, and axe-core finds no serious fault, in the dark and in the light.

        With BAKEOFF_SCREENSHOTS set to a folder, the page is also saved there at both widths.
        """
        desktop, folder = self.page.viewport_size, os.environ.get("BAKEOFF_SCREENSHOTS")
        for suffix, size, scheme in (("-phone", PHONE, "dark"), ("", desktop, "light")):
            self.page.set_viewport_size(size)
            self.page.emulate_media(color_scheme=scheme)
            if folder:
                self.page.screenshot(path=f"{folder}/{name}{suffix}.png", full_page=True)
            assert self.page.evaluate("document.documentElement.scrollWidth") == size["width"], name
            found = Axe().run(self.page).response["violations"]
            serious = [
                (own["id"], own["nodes"][0]["html"])
                for own in found
                if own["impact"] in ("serious", "critical")
            ]
            assert serious == [], name


def as_file(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}
