"""The rounds with their timeline, and the forms for a new round and for a stored one."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from submissions.domain.organizing import rounds as round_changes
from submissions.domain.organizing import visibility_preview
from submissions.domain.rules import quotas, shapes
from submissions.domain.rules.visibility import Viewer
from submissions.models import Round
from submissions.web import lookup, pages
from submissions.web.forms.stale import Fact
from submissions.web.organizer.rounds.forms import NEW_ROUND, NewRoundForm, RoundForm, ShapeForm, initial_of
from submissions.web.organizer.rounds.timeline import Timeline
from submissions.web.pages import Button, Panel


@lookup.for_organizers
def rounds(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    bakeoff = viewer.bakeoff
    present = round_changes.present_shape(bakeoff)
    possible = round_changes.possible_shapes(bakeoff)
    start = Panel(
        "start",
        partial(ShapeForm, possible),
        partial(round_changes.start_from, viewer),
        button="Replace the rounds",
        done="The rounds are replaced.",
        title="Start from a shape",
        hint="It replaces all the rounds above, with their quotas. Its rounds follow the schedule's dates.",
        initial={"shape": present},
        relies_on=[_unchanged(bakeoff.rounds, "The rounds were changed.")],
    )
    official = bakeoff.official_rounds
    access = visibility_preview.of_rounds(viewer)
    context = {
        "shape": shapes.SHAPES[present] if present else None,
        "has_other_shapes": any(shape != present for shape in possible),
        "without_results": [
            corpus for corpus in viewer.corpora if not any(round.covers(corpus) for round in official)
        ],
        "timeline": Timeline(bakeoff.rounds, viewer.now, visibility_preview.without_table(viewer)),
        "rounds": [(round, quotas.general_quota(round), access[round]) for round in bakeoff.rounds],
    }
    return pages.respond(request, viewer, "organizer/rounds/rounds.html", context, start)


@lookup.for_organizers
def new(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    add = Panel(
        "add",
        partial(NewRoundForm, viewer, None),
        partial(round_changes.add, viewer),
        button="Add the round",
        done="The round is added.",
        initial=NEW_ROUND,
        then=_listing(viewer),
    )
    return pages.respond(request, viewer, "organizer/rounds/round.html", {"title": "Add a round"}, add)


@lookup.for_organizers
def round(request: HttpRequest, viewer: Viewer, round: str) -> HttpResponse:
    stored = get_object_or_404(viewer.bakeoff.round_rows, slug=round)
    save = Panel(
        "save",
        partial(RoundForm, viewer, stored),
        partial(round_changes.change, viewer, stored),
        button="Save the round",
        done="The round is saved.",
        initial=initial_of(stored),
        then=_listing(viewer),
        edits=True,
    )
    delete = Button(
        "delete",
        lambda _: round_changes.remove(viewer, stored),
        "The round is removed.",
        _listing(viewer),
        relies_on=[_unchanged([stored], "The round was edited.")],
    )
    context = {"title": f"The {stored.name} round", "deletable": "round"}
    return pages.respond(request, viewer, "organizer/rounds/round.html", context, save, delete)


def _listing(viewer: Viewer) -> str:
    return reverse("organize:rounds", args=[viewer.bakeoff.slug])


def _unchanged(rounds: list[Round], news: str) -> Fact:
    return Fact(("rounds", *map(shapes.keys_of, rounds)), news)
