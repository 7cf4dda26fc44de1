"""A corpus's page, and its annotation guidelines."""

from typing import Any

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from submissions.domain.datasets import downloads
from submissions.domain.results import standings, table_rows
from submissions.domain.rules import quotas
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Edition, GuidelinesFile, Round
from submissions.web import lookup, pages


@require_safe
def corpus(request: HttpRequest, slug: str, task: str, corpus: str) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    context = _context(viewer, lookup.corpus(viewer, task, corpus))
    return pages.show(request, viewer, "public/corpus.html", context)


def _context(viewer: Viewer, corpus: Corpus) -> dict[str, Any]:
    quotas_by_round = []
    described: list[Edition] = []
    for round in corpus.rounds:
        edition = corpus.edition(round.data)
        quotas_by_round.append((round, _track_quotas(corpus, round)))
        if edition and viewer.may_see_statistics(corpus, round.data) and edition not in described:
            described.append(edition)
    return {
        "corpus": corpus,
        "run_format": corpus.task_class.run_format,
        "downloads": downloads.listing(viewer, corpus),
        "quotas": quotas_by_round,
        "editions": [(edition, table_rows.reference_rows(edition)) for edition in described],
        "linked_round": linked_round(viewer, corpus),
        "entries": [entry for entry in viewer.entries if entry.corpus == corpus],
    }


def linked_round(viewer: Viewer, corpus: Corpus) -> Round | None:
    """Whose tables a link to the corpus's results leads to: an official round's, once the viewer may see one."""
    rounds = standings.visible_rounds(viewer, corpus)
    return next((round for round in rounds if round.is_official), rounds[0] if rounds else None)


def _track_quotas(corpus: Corpus, round: Round) -> list[dict[str, object]]:
    return [{"track": track, "quota": quotas.quota(corpus, track, round)} for track in corpus.tracks]


@require_safe
def guidelines(request: HttpRequest, slug: str, task: str, corpus: str) -> FileResponse:
    viewer = lookup.viewer(request, slug)
    file = get_object_or_404(GuidelinesFile, corpus=lookup.corpus(viewer, task, corpus))
    return pages.attachment(file, file.file_name)
