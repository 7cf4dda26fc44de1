"""Reading a page's words, however its template is indented and wrapped."""

import re

from bs4 import BeautifulSoup


def phrase(text):
    """A pattern for the text that allows more white space anywhere but inside a word."""
    chunks = []
    for chunk in text.split():
        words_and_marks = re.findall(r"\w+|\W", chunk)
        chunks.append(r"\s*".join(map(re.escape, words_and_marks)))
    return re.compile(r"\s+".join(chunks))


def parse(response):
    return BeautifulSoup(response.text, "html.parser")


def says(response, text):
    return phrase(text).search(parse(response).get_text()) is not None


def texts(response, selector):
    """The text of each element that matches, with its white space collapsed."""
    return [" ".join(element.get_text().split()) for element in parse(response).select(selector)]
