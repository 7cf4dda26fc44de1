"""Filters that put fixed English words, such as the scoring library's, into the page's language."""

from django import template
from django.utils.translation import gettext

from submissions.domain.rules.schedule import team_deadline
from submissions.models import Corpus, Round
from submissions.models.datasets.edition import split_name
from submissions.models.teams.entry import track_name

register = template.Library()

register.filter(team_deadline)
register.filter(split_name)
register.filter(track_name)


@register.filter
def translated(message: str) -> str:
    """Unlike `{% translate variable %}`, it finds a message with a per cent sign."""
    return gettext(str(message))


@register.filter
def corpus_titles(round: Round, corpora: list[Corpus]) -> str:
    """Of those among them that the round has."""
    return "; ".join(corpus.full_title for corpus in corpora if round.covers(corpus))


@register.filter
def plural(unit: str, number: int = 2) -> str:
    message = unit if number == 1 else f"{unit}s"
    return gettext(message)
