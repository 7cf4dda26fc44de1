"""Links to the tables that are live now."""

from django import template
from django.urls import reverse

from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Round

register = template.Library()


@register.simple_tag
def live_rounds(viewer: Viewer) -> dict[Corpus, Round]:
    """For each corpus whose live table is public and whose final one is not, the latest such round."""
    public = viewer.as_public()
    return {
        corpus: round
        for corpus in viewer.corpora
        for round in sorted(corpus.rounds, key=lambda round: round.opens_at)
        if public.is_table_live(corpus, round) and public.table_edition(corpus, round, live=True)
    }


@register.simple_tag
def live_table_url(corpus: Corpus, rounds: dict[Corpus, Round]) -> str:
    """In the corpus's first track."""
    path = reverse("results", args=[corpus.bakeoff.slug, corpus.task, corpus.slug, corpus.tracks[0]])
    return f"{path}?round={rounds[corpus]}"
