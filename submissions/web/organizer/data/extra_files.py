"""The part of a corpus's page for the extra files that teams get."""

from django import forms

from scoring import File
from submissions.domain.organizing import corpora
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus
from submissions.web import lookup
from submissions.web.fields import FilesField
from submissions.web.forms import organizer_facts
from submissions.web.pages import Button, Panel


class ExtraFilesForm(forms.Form):
    file = FilesField(
        label="Files to add",
        multiple=True,
        limit_setting="DATA_UPLOAD_BYTES",
        help_text="Each replaces the one of its name. A zip stays a zip.",
    )


def actions(organizer: Viewer, corpus: Corpus) -> list[Panel | Button]:
    def add(file: list[File]) -> None:
        corpora.add_extra_files(organizer, corpus, file)

    def remove(pk: str) -> None:
        """A file that has been replaced since has another id, so it is not removed unseen."""
        corpora.remove_extra_file(organizer, lookup.by_id(corpus.extra_files.all(), pk))

    return [
        Panel(
            "add_files",
            ExtraFilesForm,
            add,
            button="Add the extra files",
            done="The extra files are saved.",
            relies_on=[organizer_facts.extra_files(corpus)],
        ),
        Button("remove_file", remove, "The extra file is removed."),
    ]
