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
from markdown_it.token import Token

from submissions.domain.common.markdown import for_reader, new_parser
from submissions.templatetags.text import chinese

register = template.Library()
register.filter("for_reader", for_reader)

ALLOWED_ATTRIBUTES = {"a": {"href", "title"}, "ol": {"start"}, "span": {"lang"}}
ALLOWED_SCHEMES = {"http", "https", "mailto"}


def _text(renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    return chinese(tokens[index].content)


def _heading(renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """The page has a first-level heading already, so the text's become second-level ones."""
    token = tokens[index]
    tag = "h2" if token.tag == "h1" else token.tag
    return format_html("<{}>" if token.type == "heading_open" else "</{}>", tag)


def _image(renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """An image becomes a link, since pages load nothing from other hosts."""
    image = tokens[index]
    return format_html('<a href="{}">{}</a>', image.attrs["src"], image.content or "image")


parser = new_parser()
parser.add_render_rule("text", _text)
parser.add_render_rule("heading_open", _heading)
parser.add_render_rule("heading_close", _heading)
parser.add_render_rule("image", _image)


@register.filter
def markdown(text: str) -> SafeString:
    return format_html('<div class="prose">{}</div>', _sanitized_html(for_reader(text), get_language()))


@register.filter
def first_paragraph(text: str) -> str:
    """The first paragraph, as plain text."""
    for token, content in pairwise(parser.parse(for_reader(text))):
        if token.type == "paragraph_open":
            parts = content.children or []
            return "".join(" " if part.type.endswith("break") else part.content for part in parts)
    return ""


@lru_cache(128)
def _sanitized_html(text: str, page_language: str) -> SafeString:
    """The language is part of the cache's key, since `chinese` depends on it."""
    html = parser.render(text)
    return mark_safe(nh3.clean(html, attributes=ALLOWED_ATTRIBUTES, url_schemes=ALLOWED_SCHEMES))
