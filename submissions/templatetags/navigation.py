"""Links between a bakeoff's pages, and to an organizer's next step."""

from django import template
from django.template import Context
from django.urls import reverse
from django.utils.encoding import iri_to_uri
from django.utils.html import format_html
from django.utils.safestring import SafeString

from submissions.domain.organizing import drafting
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff
from submissions.templatetags.text import chinese

register = template.Library()


@register.simple_tag(takes_context=True)
def tab(context: Context, label: str, name: str, *args: str, exact: bool = False) -> SafeString:
    """A link within the bakeoff, marked if the page is at or below its address."""
    url = reverse(name, args=[context["bakeoff"].slug, *args])
    here = iri_to_uri(context["request"].path)
    is_current = here == url if exact else here.startswith(url)
    aria_current = "page" if is_current else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, aria_current, chinese(label))


@register.filter
def next_step(organizer: Viewer) -> drafting.Step | None:
    return next((step for step in drafting.checklist(organizer) if not step.is_done), None)


@register.filter
def step_url(step: drafting.Step, bakeoff: Bakeoff) -> str:
    corpus_path = [step.corpus.task, step.corpus.slug] if step.corpus else []
    return reverse(f"organize:{step.page}", args=[bakeoff.slug, *corpus_path])
