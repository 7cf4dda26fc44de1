"""A corpus's data: what is in force, the form for new data, and the preview of a proposal."""

from functools import partial
from typing import Any

from django import forms
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse

from scoring import Refusal
from submissions.domain.corrections import applying, preview, proposals
from submissions.domain.datasets import downloads
from submissions.domain.results import table_rows
from submissions.domain.rules.visibility import Viewer
from submissions.models import Revision, Split
from submissions.web import lookup, pages
from submissions.web.fields import Prose
from submissions.web.organizer.data_form import DataForm
from submissions.web.pages import Button, Panel

CHANGES_A_PAGE = 20


class ApplyForm(forms.Form):
    revision = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, needs_note: bool, **options: Any) -> None:
        super().__init__(**options)
        if needs_note:
            self.fields["note"] = Prose(
                label="Public correction note",
                max_length=10_000,
                help_text="Everyone can read it at once, so quote no hidden truth. In Markdown.",
            )


@lookup.for_organizers
def data(request: HttpRequest, viewer: Viewer, task: str, corpus: str) -> HttpResponse:
    found = lookup.corpus(viewer, task, corpus)
    pending = proposals.pending(found)
    current = [edition for split in (Split.TEST, Split.DEVELOPMENT) if (edition := found.edition(split))]

    def seen(number: str) -> Revision:
        """Nobody applies or drops a proposal other than the one on their screen."""
        if pending is None or str(pending.pk) != number:
            raise Refusal(proposals.GONE)
        return pending

    context: dict[str, Any] = {
        "corpus": found,
        "revision": pending,
        "editions": [(edition, table_rows.reference_rows(edition)) for edition in current],
        "downloads": downloads.offered(viewer, found),
        "run_format": found.task_class.run_format,
    }
    actions: list[Panel | Button] = [
        Panel(
            "propose",
            partial(DataForm, found),
            partial(proposals.propose, viewer, found),
            button="Check and preview" if viewer.bakeoff.is_published else "Check the data",
        ),
        Button("drop", lambda number: proposals.drop(viewer, seen(number)), "The proposal is dropped."),
    ]
    if pending and pending.job and pending.job.is_done:
        previews = preview.by_split(viewer, pending)
        context |= {
            "previews": previews,
            "paged_previews": [(own, _paged_tables(request, own)) for own in previews],
            "retired": [edition for edition in current if not pending.editions.filter(split=edition.split)],
            "misfits": proposals.misfits(pending),
            "irreplaceable": proposals.irreplaceable(pending, viewer),
        }
        apply = Panel(
            "apply",
            partial(ApplyForm, applying.needs_note(viewer, found)),
            lambda revision, note="": proposals.apply(viewer, seen(revision), note),
            button="Apply it all",
            initial={"revision": pending.pk},
        )
        actions.append(apply)
    return pages.respond(request, viewer, "organizer/data/data.html", context, *actions)


def _paged_tables(
    request: HttpRequest, of: preview.Preview
) -> list[tuple[str, preview.TableChanges, Page[Any]]]:
    """Each with its name. The address names the one whose pages are being turned."""
    named = {f"{of.new.split}-{place}": table for place, table in enumerate(of.tables, 1)}
    turned = {request.GET.get("table"): request.GET.get("page")}
    return [
        (name, table, Paginator(table.changes, CHANGES_A_PAGE).get_page(turned.get(name)))
        for name, table in named.items()
    ]
