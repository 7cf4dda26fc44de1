"""Adding and describing corpora."""

from collections import Counter
from functools import partial
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from scoring import File
from submissions.domain.organizing import corpora as corpus_changes
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, GuidelinesFile, Revision, Split
from submissions.web import lookup, pages
from submissions.web.fields import (
    MARKDOWN,
    FilesField,
    LinkField,
    MultilineField,
    ShortNameField,
    SingleLineField,
    TaskField,
    TracksField,
)
from submissions.web.forms import organizer_facts, stale
from submissions.web.organizer.many import adding
from submissions.web.pages import Button, Panel


class AboutForm(forms.Form):
    title = SingleLineField(max_length=200, help_text="Such as “News, English to German”.")
    licence = MultilineField(
        rows=4,
        required=False,
        help_text=f"Each team must accept it before it gets the data, and again if you change it. {MARKDOWN}",
    )
    guidelines = MultilineField(
        rows=4, label="Annotation guidelines", required=False, help_text=f"Public. {MARKDOWN}"
    )
    document = FilesField(
        label="Guidelines as a file", required=False, help_text="Public. A PDF, for example."
    )
    special_tracks = TracksField(
        label="Tracks",
        required=False,
        help_text="Separated by commas, in place of the bakeoff's. Leave it empty for those.",
    )
    data_link = LinkField(
        label="Link to a third party's data",
        help_text="If someone else hands out the training and development data. This site then offers neither, "
        "and uses what you upload only for scoring, statistics and the baseline.",
    )
    link_has_test = forms.BooleanField(label="The third party hands out the test data too", required=False)
    withhold_development = forms.BooleanField(
        label="Withhold the development truth",
        required=False,
        help_text="Teams then get only its input, and a round on it can have a public table.",
    )

    def clean_document(self) -> File | None:
        files: list[File] = self.cleaned_data["document"]
        return files[0] if files else None

    def clean_link_has_test(self) -> bool:
        if self.cleaned_data["link_has_test"] and not self.data.get("data_link"):
            raise forms.ValidationError("Give the third party's link too.")
        return bool(self.cleaned_data["link_has_test"])


class NewCorpusForm(AboutForm):
    task = TaskField()
    slug = ShortNameField(
        label="Short name",
        help_text="For addresses and the names of run files, such as en-de. Two tasks may share one. "
        "It cannot be changed.",
    )
    field_order = ["task", "title", "slug"]


class EditCorpusForm(AboutForm):
    def __init__(self, corpus: Corpus, **options: Any) -> None:
        super().__init__(**options)
        if file := GuidelinesFile.objects.filter(corpus=corpus).first():
            self.fields["drop_document"] = forms.BooleanField(label=f"Remove {file}", required=False)
            self.order_fields(["title", "licence", "guidelines", "document", "drop_document"])


def data_page(corpus: Corpus) -> str:
    return reverse("organize:corpus", args=[corpus.bakeoff.slug, corpus.task, corpus.slug])


@lookup.for_organizers
def corpora(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    add = Panel(
        "add",
        NewCorpusForm,
        partial(corpus_changes.add, viewer),
        button="Add it, and go on to its files",
        title="Add a corpus",
        initial={"withhold_development": corpus_changes.is_withheld_at_first(viewer.bakeoff)},
        then=data_page,
    )
    revised = set(Revision.objects.filter(corpus__bakeoff=viewer.bakeoff).values_list("corpus", flat=True))
    listed = [(corpus, corpus.edition(Split.TEST), corpus.pk in revised) for corpus in viewer.corpora]
    by_task = Counter((corpus.task, corpus.task_title) for corpus in viewer.corpora)
    context = {
        "corpora": listed,
        "tasks": [(task, title, number) for (task, title), number in by_task.items() if number > 1],
        "unplaced": viewer.bakeoff.unplaced_files.count(),
    }
    return pages.respond(request, viewer, "organizer/corpora.html", context, add, adding.upload_panel(viewer))


@lookup.for_organizers
def edit(request: HttpRequest, viewer: Viewer, task: str, corpus: str) -> HttpResponse:
    this_corpus = lookup.corpus(viewer, task, corpus)
    description = pages.values(this_corpus, AboutForm.base_fields.keys() - {"document"})

    def describe(document: File | None, drop_document: bool = False, **about: Any) -> None:
        if document or drop_document:
            stale.require(request, [organizer_facts.guidelines_file(this_corpus)])
        corpus_changes.describe(viewer, this_corpus, document, drop_document, **about)

    save = Panel(
        "save",
        partial(EditCorpusForm, this_corpus),
        describe,
        button="Save",
        done="The corpus is saved.",
        initial=description,
        then=data_page(this_corpus),
        edits=True,
    )
    delete = Button(
        "delete",
        lambda _: corpus_changes.remove(viewer, this_corpus),
        "The corpus is removed.",
        reverse("organize:corpora", args=[viewer.bakeoff.slug]),
        relies_on=organizer_facts.whole_corpus(this_corpus, description),
    )
    context = {"title": this_corpus.full_title, "deletable": "corpus"}
    return pages.respond(request, viewer, "organizer/form.html", context, save, delete)
