from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from submissions.domain.datasets import downloads
from submissions.domain.results import standings, table_rows
from submissions.domain.rules import quotas
from submissions.models import GuidelinesFile, Round
from submissions.web import lookup, pages


@require_safe
def corpus(request: HttpRequest, slug: str, task: str, corpus: str) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    found = lookup.corpus(viewer, task, corpus)
    rounds = {round: edition for round in Round if (edition := found.edition(round.data_split))}
    described = {
        edition: None for round, edition in rounds.items() if viewer.may_see_statistics(found, round)
    }
    context = {
        "corpus": found,
        "run_format": found.task_class.run_format,
        "downloads": downloads.offered(viewer, found),
        "outdated": downloads.outdated(viewer, found),
        "quotas": [
            (
                round,
                [
                    {"track": track, "quota": quotas.quota(found, track, round)}
                    for track in viewer.bakeoff.tracks
                ],
            )
            for round in rounds
        ],
        "editions": [(edition, table_rows.reference_rows(edition)) for edition in described],
        "has_tables": Round.EVALUATION in standings.visible_rounds(viewer, found),
        "entries": [entry for entry in viewer.entries if entry.corpus == found],
    }
    return pages.show(request, viewer, "public/corpus.html", context)


@require_safe
def guidelines(request: HttpRequest, slug: str, task: str, corpus: str) -> FileResponse:
    file = get_object_or_404(GuidelinesFile, corpus=lookup.corpus(lookup.viewer(request, slug), task, corpus))
    return pages.attachment(file, file.file_name)
