"""The test client, and ways to read a page that do not depend on how its template is laid out."""

import re

from bs4 import BeautifulSoup
from django.test import Client

WHITE_SPACE = re.compile(r"[ \t\r\n]+")
# At either end of an element's content, or before the bracket that ends a tag.
PADDING = re.compile(r"(<[a-z][^<>]*?) ?> ?| (?=</)")


def tidy(html):
    """The HTML on one line, with single spaces, and with none just inside an element."""
    one_line = WHITE_SPACE.sub(" ", html)
    return PADDING.sub(lambda match: f"{match[1]}>" if match[1] else "", one_line)


class Browser(Client):
    """The `text` of each page that it gets is tidied, so a line break cannot hide a phrase from a test.

    `content` has the bytes as they were sent.
    """

    def request(self, **request):
        response = super().request(**request)
        if not response.streaming and response.get("Content-Type", "").startswith("text/html"):
            response.text = tidy(response.text)
        return response


def parse(html):
    return BeautifulSoup(tidy(html), "html.parser")


def texts(response, selector):
    """The text of each element that the CSS selector matches."""
    return [element.get_text(" ", strip=True) for element in parse(response.text).select(selector)]


def statuses(address, *readers):
    return [reader.get(address).status_code for reader in readers]


def among(text, *phrases):
    """Those of the phrases that are in the text."""
    return [phrase for phrase in phrases if phrase in text]
