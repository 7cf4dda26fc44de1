"""A filter for the report's LaTeX templates."""

from django import template

from submissions.exchange import latex

register = template.Library()


@register.filter
def braced(text: str) -> str:
    """The text as a command's argument. A template cannot put a brace right before a variable."""
    return "{" + latex.escape(text) + "}"
