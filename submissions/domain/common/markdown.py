"""Users' Markdown: what counts as markup, and which of a text's languages a reader gets."""

import re

from django.utils.translation import get_language
from markdown_it import MarkdownIt

# A line such as "::: zh-Hans" starts the text's version in that language.
LANGUAGE_LINE = re.compile(r"^:::[ \t]*(en|zh(?:-han[st])?)[ \t]*\r?$\n?", re.MULTILINE | re.IGNORECASE)


def new_parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])


def for_reader(text: str) -> str:
    """The version in the active language, or else in its other script, or else the first."""
    opening, *marked = LANGUAGE_LINE.split(text)
    versions: dict[str, str] = {}
    for code, version in [("", opening), *zip(marked[::2], marked[1::2], strict=True)]:
        if version.strip():
            versions[code.lower()] = versions.get(code.lower(), "") + version
    language = (get_language() or "en").lower()
    related = [code for code in versions if code[:2] == language[:2]]
    return next((versions[code] for code in (language, *related, *versions) if code in versions), "")
