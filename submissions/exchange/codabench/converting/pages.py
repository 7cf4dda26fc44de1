"""A bundle's pages as Markdown. The site shows HTML as text, so its markup is converted and all else is dropped."""

import re

import nh3
from markdown_it import MarkdownIt
from markdownify import ATX, markdownify

from scoring import Refusal
from scoring.formats.text import decode
from scoring.refusal import quote
from submissions.exchange.codabench.reading.contents import Contents

LONGEST_TEXT = 100_000  # As in a manifest.
LARGEST_FILE = 5 * 2**20  # With its embedded images.
MOST_TAGS = 10_000
EMBEDDED = re.compile(r"data:[\w/+.-]{1,40};base64,[\w+/=]*")
HTML = re.compile(
    r"</(?:p|div|h[1-6]|a|b|i|em|strong|span|li|table|center|pre|script)>|<(?:br|img|hr|p)\b", re.I
)
CODE = re.compile(r"```.*?```|`[^`\n]*`", re.S)
LOCAL_IMAGE = re.compile(r"!\[([^\[\]\n]*)\]\((?!https?://)[^()\n]*\)")
DROPPED_WITH_CONTENT = {"script", "style", "title"}

_with_html = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def text_of(contents: Contents, path: str, notes: list[str]) -> str:
    """It is empty if the page cannot be had."""
    try:
        markdown = _as_markdown(
            _source(contents, path), is_html_file=path.lower().endswith((".html", ".htm"))
        )
    except Refusal as refusal:
        notes.append(f"The page {quote(path, 80)} was left out. {refusal.cause}")
        return ""
    markdown, images = LOCAL_IMAGE.subn(r"\1", markdown)
    if images:
        notes.append(
            f"The images of {quote(path, 80)} were left out. A page can link to one on another site."
        )
    if len(markdown) > LONGEST_TEXT:
        notes.append(f"The page {quote(path, 80)} was cut at {LONGEST_TEXT:,} characters.")
    return markdown[:LONGEST_TEXT].strip()


def _source(contents: Contents, path: str) -> str:
    file = contents.file(path)
    if file is None:
        raise Refusal("The bundle has no such file.")
    if len(file.data) > LARGEST_FILE:
        raise Refusal(f"It is larger than the limit of {LARGEST_FILE // 2**20} MB.")
    source = EMBEDDED.sub("", decode(file.data, may_be_wrapped=True)).replace("\r\n", "\n")
    if len(source) > 3 * LONGEST_TEXT or source.count("<") > MOST_TAGS:
        raise Refusal(f"It is too long. A page here has up to {LONGEST_TEXT:,} characters.")
    return source


def _as_markdown(source: str, is_html_file: bool) -> str:
    """Codabench shows either kind of markup in a page, whatever its file is called."""
    if not HTML.search(CODE.sub("", source)):
        return source
    html = source if is_html_file else _with_html.render(source)
    cleaned = nh3.clean(html, clean_content_tags=DROPPED_WITH_CONTENT, link_rel=None)
    try:
        # Wrapping without a width joins a paragraph's lines, each of which would end in a break.
        return markdownify(cleaned, heading_style=ATX, escape_misc=True, wrap=True, wrap_width=None)
    except RecursionError:
        raise Refusal("Its HTML is nested too deeply.") from None
