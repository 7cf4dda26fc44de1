"""A browser tab without JavaScript: it sends a page's form as the page has it, with its hidden fields."""

import copy
from urllib.parse import urlsplit

from bs4 import BeautifulSoup

from tests.site.browser import Browser
from tests.site.forms import upload

ORIGIN = "http://testserver"


def browser_of(user=None):
    browser = Browser(enforce_csrf_checks=True)
    if user:
        browser.force_login(user)
    return browser


def actions(form):
    """What the form can be sent for: its panel, its buttons' names or addresses, or "" if it has none of these."""
    panels = [field["name"] for field in form.select("input[type=hidden]:not([value])")]
    found = {}
    page = list(form.parents)[-1]
    outside = page.find_all("button", form=form["id"]) if form.has_attr("id") else []
    for button in [*form.select("button:not([form])"), *outside]:
        last_step = button.get("formaction", "").rpartition("/")[2]
        found.setdefault(button.get("name") or last_step or "".join(panels[:1]), []).append(button)
    return found


class Tab:
    def __init__(self, browser, address):
        self.browser = browser
        self.show(browser.get(address, follow=True))

    def show(self, response):
        self.response = response
        query = response.request["QUERY_STRING"]
        self.address = response.request["PATH_INFO"] + (f"?{query}" if query else "")
        self.page = BeautifulSoup(response.content, "html.parser")
        return self

    @property
    def notices(self):
        """What the top of the page says, or why the page is gone."""
        return " ".join(" ".join(box.get_text() for box in self.page.select("#notices, #cause")).split())

    def value(self, name):
        return _values(self.page).get(name, [""])[-1]

    def fill(self, action="", value=None, /, **fields):
        """The form with that action, ready to be sent. A file is a pair of its name and its content."""
        for form in self.page.select("main form[method=post]") + self.page.select("form[method=post]"):
            for button in actions(form).get(action, []):
                if value is None or value in (button.get("value"), *button.get("formaction", "").split("/")):
                    return FilledForm(self, form, button, fields)
        raise AssertionError(f"{self.address} has no form for {action!r} {value or ''}: {self.notices}")

    def send(self, action="", value=None, /, **fields):
        return self.show(self.fill(action, value, **fields).send(follow=True))


class FilledForm:
    def __init__(self, tab, form, button, fields):
        self.browser = tab.browser
        self.cookies = copy.deepcopy(tab.browser.cookies)
        self.address = button.get("formaction") or form.get("action") or tab.address
        self.headers = {"Origin": ORIGIN, "Referer": ORIGIN + tab.address}
        names = {field.get("name") for field in form.select("input, textarea, select")}
        assert fields.keys() <= names, f"The form has only {names}"
        self.data = _values(form) | fields
        if button.get("name"):
            self.data[button["name"]] = button.get("value", "")

    @property
    def path(self):
        return urlsplit(self.address).path

    def send(self, follow=False, **headers):
        data = {name: _as_sent(value) for name, value in self.data.items() if value is not None}
        return self.browser.post(self.address, data, follow=follow, headers=self.headers | headers)

    def click_again(self, follow=False):
        """On a double click the browser drops the first response, with its cookies."""
        self.browser.cookies = copy.deepcopy(self.cookies)
        return self.send(follow)


def _as_sent(value):
    if isinstance(value, list):
        return [_as_sent(item) for item in value]
    return upload(*value) if isinstance(value, tuple) else value


def _values(form):
    values = {}
    for field in form.select("input[name], textarea[name], select[name]"):
        if field.name == "textarea":
            value = field.get_text().removeprefix("\n").replace("\n", "\r\n")
        elif field.name == "select":
            value = (field.select_one("option[selected]") or field.option)["value"]
        elif field.get("type") in ("checkbox", "radio"):
            value = field.get("value", "on") if field.has_attr("checked") else None
        elif field.get("type") == "datetime-local":
            value = field.get("value", "").removesuffix(":00")
        else:
            value = None if field.get("type") == "file" else field.get("value", "")
        if value is not None:
            values.setdefault(field["name"], []).append(value)
    return values
