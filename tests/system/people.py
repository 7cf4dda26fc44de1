"""People at their own browsers."""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.system.pages import phrase
from tests.system.visitor import PASSWORD

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 375, "height": 740}
# The filter runs in the page, because handing over axe-core's whole report is slow.
SERIOUS_VIOLATIONS = """async () => {
    const report = await axe.run({resultTypes: ["violations"]});
    return report.violations
        .filter(violation => ["serious", "critical"].includes(violation.impact))
        .map(violation => [violation.id, violation.nodes[0].html]);
}"""
CUT_OFF_CONTROLS = Path(__file__).with_name("cut_off.js").read_text()


class Person:
    def __init__(self, browser, url, name, zone="UTC", **context_options):
        self.url = url
        self.email = f"{name}@example.org"
        self.faults = []  # Script errors and breaches of the content security policy.
        self.page = browser.new_context(timezone_id=zone, viewport=DESKTOP, **context_options).new_page()
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on("console", self._note_policy_breach)

    def _note_policy_breach(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def open(self, address):
        self.page.goto(address if "://" in address else self.url + address)

    def get(self, address):
        """A request with this person's cookies, which leaves the open page as it is."""
        return self.page.request.get(self.url + address)

    def status(self, address):
        return self.get(address).status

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
                [option] = value
                field.select_option(label=option)
            else:
                field.fill(value)

    def send(self, button, fields):
        self.fill(fields)
        self.press(button)

    def sign_up(self):
        if "/accounts/signup/" not in self.page.url:
            self.follow("sign up")
        self.send("Sign Up", {"Email": self.email, "Password": PASSWORD})

    def sign_up_and_verify(self, inbox):
        self.sign_up()
        self.open(inbox.link(self.email, "Confirm"))
        self.press("Confirm")

    def become_administrator(self, setup_link):
        self.open(setup_link)
        self.send("Create the account", {"Email": self.email, "Password": PASSWORD})

    def download(self, title):
        with self.page.expect_download() as started:
            self.follow(title)
        return started.value.path().read_bytes()

    def sees(self, *texts, within="main"):
        for text in texts:
            expect(self.page.locator(within)).to_contain_text(phrase(text), timeout=120_000)

    def does_not_see(self, *texts):
        for text in texts:
            expect(self.page.locator("main")).not_to_contain_text(phrase(text))

    def page_width(self):
        return self.page.evaluate("document.documentElement.scrollWidth")

    def cut_off_controls(self):
        return self.page.evaluate(CUT_OFF_CONTROLS)

    def finds_it_readable(self, name):
        """On a dark phone and a light desktop, the page fits, no control is cut off, and axe-core is content.

        With BAKEOFF_SCREENSHOTS set to a folder, the page is also saved there at both widths.
        """
        screenshots = os.environ.get("BAKEOFF_SCREENSHOTS")
        self.page.wait_for_load_state()
        self.page.evaluate(Axe().axe_script)
        for suffix, size, scheme in (("-phone", PHONE, "dark"), ("", DESKTOP, "light")):
            self.page.set_viewport_size(size)
            self.page.emulate_media(color_scheme=scheme)
            if screenshots:
                self.page.screenshot(path=f"{screenshots}/{name}{suffix}.png", full_page=True)
            assert self.page_width() == size["width"], name
            assert self.cut_off_controls() == [], (name, size)
            assert self.page.evaluate(SERIOUS_VIOLATIONS) == [], name


def as_file(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}
