"""For each format that the site gives out, a check that no markup with "zq" in it is live.

Each check returns the text that a reader would see.
"""

import csv
import io
import json
import re
import tomllib
from xml.etree import ElementTree

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from tests.site.browser import WHITE_SPACE

LIVE_IN_LATEX = re.compile(r"(?<!\\)[$&%#_^~{]zq|\\zq|\^\^|[\x00-\x09\x0b-\x1f]")


NUMBER = re.compile(r"[-+]?[\d.]+(e-\d+)?")


def check_html(text):
    page = BeautifulSoup(text, "html.parser")
    for element in page.find_all():
        assert "zq" not in " ".join([element.name, *element.attrs]), element
        assert not element.get("href", "").startswith("javascript"), element
    assert not [element for element in page.select("script, style, img") if "zq" in str(element)]
    return WHITE_SPACE.sub(" ", page.get_text())


def check_svg(text):
    drawing = ElementTree.fromstring(text)
    check_html(text)
    return "".join(drawing.itertext())


def check_csv(text):
    rows = list(csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline="")))
    assert len(set(map(len, rows))) == 1
    cells = [cell for row in rows for cell in row]
    assert not [cell for cell in cells if re.match(r"\s*[-+=@]", cell) and not NUMBER.fullmatch(cell)]
    return "\n".join(cells)


def check_markdown(text):
    page = BeautifulSoup(MarkdownIt().enable(["table", "strikethrough"]).render(text), "html.parser")
    for string in page.find_all(string=re.compile("zq")):
        assert string.parent.name in ("p", "td", "h3"), string.parent
        assert {parent.name for parent in string.parents}.isdisjoint(["li", "blockquote"]), string.parent
    assert not page.select("a")
    return check_html(str(page))


def check_latex(text):
    assert not LIVE_IN_LATEX.findall(text)
    depth = 0
    for brace in re.findall("[{}]", text):
        depth += 1 if brace == "{" else -1
        assert depth >= 0
    assert depth == 0
    return text


def check_bibtex(text):
    """Each field is on a line of its own. An address is not typeset, so it only must not end its field."""
    for line in filter(None, text.splitlines()):
        if not re.fullmatch(r"@misc\{spring[\w-]*,|\}|  url = \{[^{}\\\s]*\},", line):
            check_latex(re.fullmatch(r"  (?:author|title|year|note) = \{(.*)\},", line)[1])
    return text


def check_json(text):
    return str(json.loads(text))


def check_toml(text):
    return str(tomllib.loads(text))


CHECKS = {
    ".html": check_html,
    ".svg": check_svg,
    ".csv": check_csv,
    ".md": check_markdown,
    ".tex": check_latex,
    ".bib": check_bibtex,
    ".json": check_json,
    ".toml": check_toml,
}
