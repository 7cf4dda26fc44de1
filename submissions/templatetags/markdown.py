"""Users' Markdown as HTML. Raw HTML stays text, and a second pass removes whatever else is not plain markup."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import nh3
from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from markdown_it import MarkdownIt
from markdown_it.token import Token

from submissions.templatetags.text import chinese

register = template.Library()

parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
ATTRIBUTES = {"a": {"href", "title"}, "ol": {"start"}, "span": {"lang"}}


def _text(renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    return chinese(tokens[at].content)


def _heading(renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    """The page has its own first-level heading."""
    return f"<{'/' * (tokens[at].nesting < 0)}h{max(2, int(tokens[at].tag[1]))}>"


def _image(renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    """As a link: pages load nothing from other hosts."""
    return format_html('<a href="{}">{}</a>', tokens[at].attrs["src"], tokens[at].content or "image")


for name, rule in {
    "text": _text,
    "heading_open": _heading,
    "heading_close": _heading,
    "image": _image,
}.items():
    parser.add_render_rule(name, rule)


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(f'<div class="prose">{_html(text, get_language())}</div>')


@register.filter
def first_paragraph(text: str) -> str:
    """As plain text."""
    tokens = parser.parse(text)
    inline = (after for token, after in pairwise(tokens) if token.type == "paragraph_open")
    parts = next((token.children for token in inline), None) or []
    return "".join(" " if part.type.endswith("break") else part.content for part in parts)


@lru_cache(128)
def _html(text: str, page_language: str) -> str:
    """The language is part of the key, since `chinese` depends on it."""
    return nh3.clean(parser.render(text), attributes=ATTRIBUTES, url_schemes={"http", "https", "mailto"})
