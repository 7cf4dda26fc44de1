"""Filters for times, figures and Chinese text. The settings make them available in every template."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import lru_cache

from django import template
from django.utils.html import conditional_escape, escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language, gettext

from scoring.messages import paragraph
from scoring.stats.ranks import format_range
from scoring.tasks.base import Metric
from scoring.tasks.parts.count_names import spell_statistics
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules.schedule import format_time
from submissions.models import Edition, Score

register = template.Library()
register.filter("rank_range", format_range)
register.filter("spelled", format_time)

# A Chinese character, and the Chinese characters and punctuation that follow it.
HAN = re.compile(
    "[\u3400-\u9fff\U00020000-\U0003ffff][\u3000-\u303f\u3400-\u9fff\uff00-\uffef\U00020000-\U0003ffff]*"
)


@register.filter
def chinese(text: object, language: str = "") -> SafeString:
    """For names and other users' text. A Chinese page gives them its own language, so there they get no mark."""
    text = str(text)
    if text.isascii() or (get_language() or "").startswith("zh"):
        return conditional_escape(text)
    return corpus_text(text, language)


@register.filter
def corpus_text(text: object, language: str = "") -> SafeString:
    """Mark the Chinese in a text with its language, for the right fonts and for screen readers."""
    if not language.lower().startswith(("zh", "ja")):
        language = "zh"

    def marked(characters: re.Match[str]) -> str:
        return format_html('<span lang="{}">{}</span>', language, characters[0])

    escaped = conditional_escape(str(text))
    return mark_safe(HAN.sub(marked, escaped))


@register.filter
def when(moment: datetime, precision: str = "") -> SafeString:
    """A time in UTC, which a script rewrites in the reader's zone."""
    return _time_element(
        moment, moment.utcoffset(), "seconds" if moment.second else precision, get_language()
    )


@lru_cache(4096)
def _time_element(moment: datetime, _offset: timedelta | None, precision: str, _language: str) -> SafeString:
    """A live table has a time in each row. Moments with different offsets can be equal, so the key has both."""
    spelled = format_time(moment, seconds=precision == "seconds")
    return format_html(
        '<time datetime="{moment}" title="{spelled}" data-precision="{precision}">{spelled}</time>',
        moment=moment.isoformat(),
        spelled=spelled,
        precision=precision,
    )


@lru_cache(4096)
def escaped_figure(figure: str) -> SafeString:
    """A table has hundreds of figures that come up in view after view, and a look-up is quicker than an escape."""
    return escape(figure)


@register.filter
def figure(scored: TableRow | Score, metric: Metric) -> str:
    return escaped_figure(metric.format(scored.metrics.get(metric.key)))


@register.filter
def interval(scored: TableRow | Score, metric: Metric) -> str:
    return escaped_figure(metric.format_interval(scored.intervals.get(metric.key)))


@register.filter
def is_unrated(scored: TableRow | Score, metric: Metric) -> bool:
    return metric.is_rating and scored.metrics.get(metric.key) is None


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


@register.filter
def place(row: TableRow) -> str:
    return f"{row.rank} ({format_range(row.rank_range)})" if row.rank else "–"


@register.filter
def places_gained(places: int) -> str:
    return f"{'▲' if places > 0 else '▼'}\u00a0{abs(places)}" if places else "="


@register.filter
def statistics(edition: Edition) -> list[tuple[str, str]]:
    return spell_statistics(edition.shown_statistics.items())


@register.filter
def live_share(part: Edition) -> str:
    """The live share in per cent, for either of its sides."""
    assert part.share
    return f"{100 * part.share['fraction']:.3g}%"


@register.filter
def heading_of(metric: Metric) -> str:
    """An arrow marks a metric in which lower is better, as papers do."""
    return gettext(metric.label) + ("\u00a0↓" if metric.lower_is_better else "")


@register.filter
def meaning_of(metric: Metric) -> str:
    return paragraph(gettext(metric.meaning), gettext("Lower is better.") if metric.lower_is_better else "")


@register.filter
def direction(metric: Metric) -> str:
    """To follow a figure in running text."""
    return gettext(" (lower is better)") if metric.lower_is_better else ""
