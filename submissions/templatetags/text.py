"""Filters for times, figures and Chinese text. The settings make them available in every template."""

import html
import re
from collections.abc import Sequence
from datetime import datetime

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language, gettext

from scoring.stats.ranks import format_range
from scoring.tasks.base import Metric, spell_statistics
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules.schedule import format_time
from submissions.models import Score

register = template.Library()

HAN = re.compile(
    "[\u3400-\u9fff\U00020000-\U0003ffff][\u3000-\u303f\u3400-\u9fff\uff00-\uffef\U00020000-\U0003ffff]*"
)


def escaped(text: str) -> SafeString:
    """As `conditional_escape`, which takes several times as long to allow for lazy text."""
    return text if isinstance(text, SafeString) else SafeString(html.escape(text))


@register.filter
def chinese(text: object, language: str = "") -> SafeString:
    """Text that may mix the page's words with users'. On a Chinese page, it is in the page's script."""
    needs_no_mark = (text := str(text)).isascii() or (get_language() or "").startswith("zh")
    return escaped(text) if needs_no_mark else corpus_text(text, language)


@register.filter
def corpus_text(text: object, language: str = "") -> SafeString:
    """Mark the Chinese in a text with its language, for the right fonts and for screen readers."""
    language = language if language.lower().startswith(("zh", "ja")) else "zh"
    opening = f'<span lang="{escaped(language)}">'
    return mark_safe(HAN.sub(lambda match: f"{opening}{match[0]}</span>", escaped(str(text))))


@register.filter
def when(moment: datetime, precision: str = "") -> SafeString:
    """A time in UTC, which a script rewrites in the reader's zone."""
    precision = "seconds" if moment.second else precision
    spelled = format_time(moment, seconds=precision == "seconds")
    return format_html(
        '<time datetime="{}" title="{}" data-precision="{}">{}</time>',
        moment.isoformat(),
        spelled,
        precision,
        spelled,
    )


register.filter("spelled", format_time)
register.filter("statistics", spell_statistics)


@register.filter
def figure(scored: TableRow | Score, metric: Metric) -> str:
    return metric.format(scored.metrics.get(metric.key))


@register.filter
def interval(scored: TableRow | Score, metric: Metric) -> str:
    return metric.format_interval(scored.intervals.get(metric.key))


@register.filter
def signed(difference: float | None, metric: Metric) -> str:
    return metric.format_change(difference)


@register.filter
def signed_interval(bounds: Sequence[float] | None, metric: Metric) -> str:
    if not bounds:
        return "–"
    low, high = map(metric.format_change, bounds)
    return gettext("%(low)s to %(high)s") % {"low": low, "high": high}


@register.filter
def in_metric(value: float | Sequence[float] | None, metric: Metric) -> str:
    """A figure or an interval, with the metric's decimals."""
    return metric.format_interval(value) if isinstance(value, Sequence) else metric.format(value)


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}".replace("-", "−")


register.filter("rank_range", format_range)


@register.filter
def place(row: TableRow) -> str:
    return f"{row.rank} ({format_range(row.rank_range)})" if row.rank else "–"
