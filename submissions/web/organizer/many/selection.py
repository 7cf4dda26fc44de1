"""Which corpora an address names: `?of=label` is all of a task, `?of=label/ha` is one, and no `of` is all."""

from collections.abc import Iterable
from urllib.parse import urlencode

from django.http import HttpRequest
from django.urls import reverse

from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Corpus


def chosen(request: HttpRequest, organizer: Viewer) -> list[Corpus]:
    names = set(request.GET.getlist("of"))
    return [corpus for corpus in organizer.corpora if not names or names & {corpus.task, str(corpus)}]


def address(bakeoff: Bakeoff, corpora: Iterable[Corpus]) -> str:
    selected = set(corpora)
    other_tasks = {corpus.task for corpus in bakeoff.corpora.all() if corpus not in selected}
    names = {str(corpus) if corpus.task in other_tasks else corpus.task for corpus in selected}
    query = urlencode({"of": sorted(names) or [""]}, doseq=True, safe="/")
    return f"{reverse('organize:together', args=[bakeoff.slug])}?{query}"
