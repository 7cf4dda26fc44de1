"""The part of a corpus's page for ratings."""

from typing import Any

from django import forms

from scoring import File, Refusal
from scoring.formats.kinds import packed
from submissions.domain.corrections import new_ratings, proposals
from submissions.domain.ratings import summary, to_rate
from submissions.domain.rules.visibility import Viewer
from submissions.domain.storage import repair
from submissions.exchange import importing
from submissions.models import Corpus, Split
from submissions.web.fields import FilesField
from submissions.web.forms import organizer_facts
from submissions.web.pages import Button, Panel


class RatingsForm(forms.Form):
    ratings = FilesField(
        label="Table of ratings",
        limit_setting="DATA_UPLOAD_BYTES",
        help_text="CSV, TSV or JSON, and it may be zipped. It replaces all earlier ratings.",
    )


def actions(organizer: Viewer, corpus: Corpus) -> list[Panel | Button]:
    if to_rate.ratable_edition(corpus) is None:
        return []

    def upload(ratings: list[File]) -> None:
        files = packed.unpack(ratings, importing.budget())
        repair.from_files(files)
        if len(files) != 1:
            raise Refusal("The ratings must be in one table, and the archive holds several files.")
        new_ratings.propose(organizer, corpus, files[0])

    data = [organizer_facts.corpus_data(corpus)]
    return [
        Panel("rate", RatingsForm, upload, button="Check and preview the ratings", relies_on=data),
        Button("remove_ratings", lambda _: new_ratings.propose_removal(organizer, corpus), relies_on=data),
    ]


def context(organizer: Viewer, corpus: Corpus) -> dict[str, Any]:
    edition = to_rate.ratable_edition(corpus)
    if edition is None:
        return {}
    pending = proposals.pending(corpus)
    proposed = pending and pending.editions.filter(split=Split.TEST, is_current=False).first()
    return {
        "ratings": summary.of(organizer, edition),
        "has_new_ratings": bool(proposed and (proposed.measures or edition.measures)),
        "new_ratings": proposed and summary.of(organizer, proposed),
    }
