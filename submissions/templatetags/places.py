"""The flags beside a place, for the standings and for boards."""

from django import template
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext

register = template.Library()


@register.simple_tag
def separation_flags(from_above: bool, from_best: bool, is_by_score: bool = True) -> SafeString:
    """A cell under the heading "Cannot be separated from". In another order, no row is "the one above"."""
    return flags(from_above, from_best, gettext("the best"), is_by_score)


def flags(of_above: bool, of_top: bool, top: str, is_by_score: bool) -> SafeString:
    names = [top] if of_top else []
    if of_above:
        names.append(gettext("the one above") if is_by_score else gettext("the next better one"))
    return format_html_join(" ", '<span class="flag">{}</span>', [[name] for name in names])
