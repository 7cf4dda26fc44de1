"""A run's name on a page."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from submissions.domain.results import run_names
from submissions.templatetags.text import chinese

register = template.Library()


@register.filter
def with_run(team: str, label: str | None) -> SafeString:
    """The team, and then "run b" set apart. Give no label where the team has only one run."""
    if not label:
        return chinese(team)
    return format_html(
        '{} <small class="muted run">{}</small>', chinese(team), run_names.label_in_words(label)
    )
