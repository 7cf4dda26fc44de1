"""Several corpora on one page: one preview of them all, and each shared setting once."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRefresh

from scoring import File, Refusal
from scoring.formats.records.roles import MEANINGS
from submissions.domain.corrections import applying, proposals
from submissions.domain.datasets import readings
from submissions.domain.organizing import boards
from submissions.domain.organizing.many import together
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, GuidelinesFile, Revision, State
from submissions.web import lookup, pages
from submissions.web.forms import stale
from submissions.web.forms.stale import Fact
from submissions.web.organizer.data.page import ApplyForm
from submissions.web.organizer.data.ranking_form import ColumnsForm, RankingForm, with_ranking
from submissions.web.organizer.data.roles_form import RolesForm
from submissions.web.organizer.many import adding, selection, shared_forms
from submissions.web.organizer.many.rows import Row
from submissions.web.pages import Button, Panel


@lookup.for_organizers
def several(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    corpora = selection.chosen(request, viewer)
    unfinished = Revision.objects.filter(corpus__in=corpora, job__state__in=[State.WAITING, State.RUNNING])
    working = list(unfinished.select_related("corpus", "job").order_by("job"))
    progress = {"working": working, "finished": len(corpora) - len(working), "total": len(corpora)}
    if request.method == "GET" and "HX-Request" in request.headers:
        return (
            render(request, "organizer/many/progress.html", progress)
            if working
            else HttpResponseClientRefresh()
        )

    rows = [Row(viewer, corpus) for corpus in corpora]
    has_one_task = len({corpus.task for corpus in corpora}) == 1
    about_facts = _about_facts(corpora)

    actions = adding.question_actions(viewer, corpora)
    if corpora:
        actions.append(_about_panel(request, viewer, corpora, about_facts))
        actions.append(_delete_button(viewer, corpora, [_data_fact(rows), *about_facts.values()]))
    # These wait for the workers, whose results would make them stale at once.
    if not working:
        actions += _proposal_actions(viewer, rows)
    if not working and has_one_task:
        actions += _option_panels(request, viewer, rows)
    ready = [row for row in rows if row.is_ready]
    proposed = [edition for row in ready for edition in row.editions if not edition.is_current]
    context = {
        "rows": rows,
        **progress,
        "refused": [row for row in rows if row.is_refused],
        "ready": ready,
        "changed_boards": boards.changed_by(viewer.bakeoff, proposed),
        "has_leaks": any(row.leaks for row in rows),
        "has_proposals": any(row.revision for row in rows),
        "has_one_task": has_one_task,
        "example": _example(rows),
    }
    template = "organizer/many/together.html"
    return pages.respond(request, viewer, template, context, *actions, facts=about_facts.values())


def _data_fact(rows: list[Row]) -> Fact:
    states = [(row.corpus.pk, type(row.latest).__name__, row.latest and row.latest.pk) for row in rows]
    return Fact(("data", states), "Other data was proposed or applied for these corpora.")


def _about_facts(corpora: list[Corpus]) -> dict[str, Fact]:
    """By field, so that two organizers can change different ones at the same time."""
    documents = GuidelinesFile.objects.filter(corpus__in=corpora).order_by("corpus")
    values = {
        **shared_forms.about_values(corpora),
        "document": list(documents.values_list("corpus", "sha256")),
    }
    return {
        name: Fact(
            (name, corpora, of_each), f"“{name.replace('_', ' ')}” was edited in one of these corpora."
        )
        for name, of_each in values.items()
    }


def _about_panel(
    request: HttpRequest, organizer: Viewer, corpora: list[Corpus], facts: dict[str, Fact]
) -> Panel:
    def describe(document: File | None, **about: Any) -> None:
        stale.require(request, [facts[name] for name in [*about, *(["document"] if document else [])]])
        together.describe(organizer, corpora, document, **about)

    return Panel(
        "describe",
        partial(shared_forms.SharedAboutForm, corpora),
        describe,
        button="Save for all",
        done="The corpora are saved.",
        title="Licence, guidelines, tracks and link",
        edits=True,
    )


def _delete_button(organizer: Viewer, corpora: list[Corpus], facts: list[Fact]) -> Button:
    return Button(
        "delete",
        lambda _: together.remove(organizer, corpora),
        "The corpora are removed.",
        reverse("organize:corpora", args=[organizer.bakeoff.slug]),
        relies_on=facts,
    )


def _proposal_actions(organizer: Viewer, rows: list[Row]) -> list[Panel | Button]:
    pending = [row.revision for row in rows if row.revision]
    ready = [row.revision for row in rows if row.revision and row.is_ready]
    ready_ids = " ".join(str(revision.pk) for revision in ready)

    def apply(revision: str, note: str = "") -> None:
        if revision != ready_ids:  # Nobody applies proposals other than those on their screen.
            raise Refusal(proposals.ALREADY_SETTLED)
        together.apply(organizer, ready, note)

    actions: list[Panel | Button] = []
    if pending:
        done = "The proposals are dropped."
        actions.append(
            Button("drop", lambda _: together.drop(organizer, pending), done, relies_on=[_data_fact(rows)])
        )
    if ready:
        needs_note = any(applying.needs_note(organizer, revision.corpus) for revision in ready)
        button = "Apply it" if len(ready) == 1 else f"Apply all {len(ready)}"
        initial = {"revision": ready_ids}
        actions.append(Panel("apply", partial(ApplyForm, needs_note), apply, button, initial=initial))
    return actions


def _example(rows: list[Row]) -> Row | None:
    """The corpus whose fields the menus of roles offer: one that needs them, if there is one."""
    with_roles = [row for row in rows if row.reading and row.reading.options]
    return max(with_roles, key=lambda row: (row.is_refused, bool(row.leaks)), default=None)


def _option_panels(request: HttpRequest, organizer: Viewer, rows: list[Row]) -> list[Panel]:
    """For corpora of one task."""
    corpora = [row.corpus for row in rows]
    latest = {row.corpus: row.latest for row in rows if row.latest}
    unchanged = [_data_fact(rows)]

    def propose(changes: dict[str, Any], encoding: str | None = None) -> None:
        if not together.propose_options(organizer, corpora, changes, encoding):
            messages.info(request, "Every corpus has these settings already.")

    panels = []
    example = _example(rows)
    if example and example.reading and example.latest:
        stored = readings.roles_among(example.corpus, example.latest.options)
        no_roles = readings.roles_among(example.corpus, dict.fromkeys(MEANINGS))
        panels.append(
            Panel(
                "roles",
                partial(RolesForm, example.reading, stored, example.corpus.task_class.many_truths),
                lambda **roles: propose(no_roles | roles),
                button="Read them all with these roles",
                title="The fields' roles",
                relies_on=unchanged,
            )
        )
    if latest:
        panels.append(
            Panel(
                "options",
                partial(shared_forms.SharedOptionsForm, latest),
                propose,
                button="Read them all with these options",
                title="Options and encoding",
                edits=True,
                relies_on=unchanged,
            )
        )
    if edition := next((row.editions[0] for row in rows if row.editions), None):
        panels.append(
            Panel(
                "rank",
                partial(RankingForm, edition),
                lambda rank_by: propose({"rank_by": None} | with_ranking(corpora[0], {}, rank_by)),
                button="Preview this ranking for all"
                if organizer.bakeoff.is_published
                else "Rank all by this",
                title="The metric that ranks",
                relies_on=unchanged,
            )
        )
    if edition and all(row.editions and not row.revision for row in rows):
        columns = Fact(("columns", [corpus.columns for corpus in corpora]), "Other columns were chosen.")
        panels.append(
            Panel(
                "show",
                partial(ColumnsForm, edition.corpus, edition),
                partial(together.choose_columns, organizer, corpora),
                button="Show these in all",
                done="The columns are saved.",
                title="The tables' columns",
                relies_on=[columns],
            )
        )
    return panels
