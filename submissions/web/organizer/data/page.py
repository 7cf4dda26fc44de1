"""A corpus's data: what is in force, the form for new data, and the preview of a proposal."""

from contextlib import suppress
from functools import partial
from typing import Any

from django import forms
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse

from scoring import File, Refusal
from scoring.reading import Reading
from submissions.domain.corrections import applying, preview, proposals, undoing
from submissions.domain.datasets import downloads, readings
from submissions.domain.datasets.sources import Slot
from submissions.domain.organizing import boards
from submissions.domain.results import table_rows
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs.programs import failures
from submissions.models import Corpus, Edition, Revision, Split
from submissions.models.stored_file import Damaged
from submissions.web import lookup, pages
from submissions.web.fields import MultilineField
from submissions.web.forms import organizer_facts, stale
from submissions.web.organizer.data import custom_scorer, extra_files, ranking_form, shown_reading
from submissions.web.organizer.data.files_form import DataForm
from submissions.web.organizer.data.roles_form import RolesForm
from submissions.web.organizer.ratings import section as ratings
from submissions.web.pages import Button, Panel

CHANGES_A_PAGE = 20
MOST_FAILURES = 10


class RevisionField(forms.CharField):
    def bound_data(self, data: Any, initial: Any) -> Any:
        """A refused form is shown under the preview of the proposal that is pending now."""
        return initial


class ApplyForm(forms.Form):
    revision = RevisionField(widget=forms.HiddenInput)

    def __init__(self, needs_note: bool, **options: Any) -> None:
        super().__init__(**options)
        if needs_note:
            self.fields["note"] = MultilineField(
                label="Public correction note",
                max_length=10_000,
                help_text="Everyone can read it at once, so quote no hidden truth. In Markdown.",
            )


@lookup.for_organizers
def data(request: HttpRequest, viewer: Viewer, task: str, corpus: str) -> HttpResponse:
    this_corpus = lookup.corpus(viewer, task, corpus)
    pending = proposals.pending(this_corpus)
    editions = [this_corpus.edition(Split.TEST), this_corpus.edition(Split.DEVELOPMENT)]
    current = [edition for edition in editions if edition]

    def on_screen(number: str) -> Revision:
        """Nobody applies or drops a proposal other than the one on their screen."""
        if pending is None or str(pending.pk) != number:
            raise Refusal(proposals.ALREADY_SETTLED)
        return pending

    latest_files = {
        slot: organizer_facts.data_files(slot, files)
        for slot, files in proposals.latest_files(this_corpus).items()
    }

    def propose(changes: dict[Slot, list[File]], **settings: Any) -> None:
        stale.require(request, [latest_files[slot] for slot in changes])
        proposals.propose(viewer, this_corpus, changes, **settings)

    context: dict[str, Any] = {
        "corpus": this_corpus,
        "revision": pending,
        "replaced_at": undoing.last_replacement(this_corpus),
        "editions": [
            (shown_reading.of_edition(edition), table_rows.reference_rows(edition)) for edition in current
        ],
        "has_leaks": any(edition.leaks for edition in (pending.editions.all() if pending else current)),
        "downloads": downloads.listing(viewer, this_corpus),
        "run_format": this_corpus.task_class.run_format,
    }
    with suppress(Damaged):  # This page has the form that repairs it.
        context |= custom_scorer.context(this_corpus)
        context |= ratings.context(viewer, this_corpus)
    actions: list[Panel | Button] = [
        Panel(
            "propose",
            partial(DataForm, this_corpus),
            propose,
            button="Check and preview" if viewer.bakeoff.is_published else "Check the data",
            edits=True,
        ),
        Button("drop", lambda number: proposals.drop(viewer, on_screen(number)), "The proposal is dropped."),
        Button(
            "undo",
            lambda _: undoing.propose(viewer, this_corpus),
            relies_on=[organizer_facts.corpus_data(this_corpus)],
        ),
        *custom_scorer.panels(viewer, this_corpus),
        *extra_files.actions(viewer, this_corpus),
        *ratings.actions(viewer, this_corpus),
    ]
    latest = pending or this_corpus.edition(Split.TEST)
    if latest and (reading := _finished_reading(latest)):
        context["latest_truth"] = shown_reading.ShownReading(reading)
        if reading.options or readings.roles_among(this_corpus, latest.options):
            actions.append(_roles_panel(viewer, this_corpus, latest, reading))
    proposed = pending.editions.filter(split=Split.TEST).first() if pending else None
    if latest and (with_metrics := proposed or this_corpus.edition(Split.TEST)):
        actions += ranking_form.panels(viewer, this_corpus, with_metrics, latest)
    if pending and pending.job and pending.job.is_done:
        context |= _preview_context(request, viewer, pending, current)
        apply = Panel(
            "apply",
            partial(ApplyForm, applying.needs_note(viewer, this_corpus)),
            lambda revision, note="": proposals.apply(viewer, on_screen(revision), note),
            button="Apply it all",
            initial={"revision": pending.pk},
        )
        actions.append(apply)
    return pages.respond(
        request, viewer, "organizer/data/data.html", context, *actions, facts=latest_files.values()
    )


def _finished_reading(latest: Revision | Edition) -> Reading | None:
    if isinstance(latest, Edition):
        return readings.of_edition(latest)
    return readings.of_revision(latest) if latest.job and latest.job.is_finished else None


def _roles_panel(organizer: Viewer, corpus: Corpus, latest: Revision | Edition, reading: Reading) -> Panel:
    stored_roles = readings.roles_among(corpus, latest.options)
    task_options = {name: value for name, value in latest.options.items() if name not in stored_roles}

    def propose(**roles: Any) -> None:
        proposals.propose(organizer, corpus, {}, latest.language, latest.encoding, task_options | roles)

    return Panel(
        "roles",
        partial(RolesForm, reading, stored_roles, corpus.task_class.many_truths),
        propose,
        button="Read it with these roles",
        # Roles that were chosen for one file's fields must not be applied to another's.
        relies_on=[organizer_facts.corpus_data(corpus)],
    )


def _preview_context(
    request: HttpRequest, viewer: Viewer, pending: Revision, current: list[Edition]
) -> dict[str, Any]:
    previews = preview.by_split(viewer, pending)
    return {
        "previews": previews,
        "paged_previews": [
            (of_split, shown_reading.of_edition(of_split.new), _paged_tables(request, of_split))
            for of_split in previews
        ],
        "changed_boards": boards.changed_by(viewer.bakeoff, [of_split.new for of_split in previews]),
        "retired": [edition for edition in current if not pending.editions.filter(split=edition.split)],
        "misfits": proposals.unfit_runs(pending),
        "hidden_failures": failures.under(list(pending.editions.all()))[:MOST_FAILURES],
        "returning": proposals.returning_runs(pending),
        "irreplaceable": proposals.irreplaceable(pending, viewer),
    }


def _paged_tables(
    request: HttpRequest, of_split: preview.Preview
) -> list[tuple[str, preview.TableChanges, Page[Any]]]:
    """Each table with its name and one page. The address names at most one, and the rest show their first."""
    tables = []
    for number, table in enumerate(of_split.tables, 1):
        name = f"{of_split.new.split}-{number}"
        page_number = request.GET.get("page") if request.GET.get("table") == name else None
        page = Paginator(table.changes, CHANGES_A_PAGE).get_page(page_number)
        tables.append((name, table, page))
    return tables
