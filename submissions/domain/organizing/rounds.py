"""Starting from a shape, and adding, changing and removing one round."""

from copy import copy
from typing import Any

from django.db import transaction

from scoring import Refusal
from submissions.domain.organizing import corpora, timetable, timetable_guards
from submissions.domain.rules import shapes
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Round


def possible_shapes(bakeoff: Bakeoff) -> list[str]:
    """Those that have a place for every run that was sent."""
    possible = []
    for shape in shapes.SHAPES:
        try:
            timetable_guards.require_runs_kept(bakeoff, shapes.rounds_of(bakeoff, shape))
        except Refusal:
            continue
        possible.append(shape)
    return possible


def present_shape(bakeoff: Bakeoff) -> str | None:
    """None once the rounds have been adjusted."""
    present = {round.slug: shapes.keys_of(round) for round in bakeoff.rounds}
    for name, shape in shapes.SHAPES.items():
        if present == {keys["slug"]: keys for keys in shape.rounds}:
            return name
    return None


@transaction.atomic
def start_from(organizer: Viewer, shape: str) -> None:
    """Replace all the rounds. A development truth is withheld where they need that, and none is released."""
    rounds = shapes.rounds_of(organizer.bakeoff, shape)
    timetable.change(organizer, {}, {}, rounds)
    for corpus in organizer.corpora:
        if shapes.withholds_development(rounds, corpus):
            corpora.describe(organizer, corpus, None, False, withhold_development=True)


@transaction.atomic
def add(organizer: Viewer, slug: str, **fields: Any) -> None:
    rounds = _locked_rounds(organizer)
    if slug in rounds:
        raise Refusal(f"The bakeoff has a round {slug} already. Choose another short name.")
    added = Round(bakeoff=organizer.bakeoff, slug=slug, **fields)
    timetable.change(organizer, {}, {}, [*rounds.values(), added])


@transaction.atomic
def change(organizer: Viewer, round: Round, **fields: Any) -> None:
    """Only the fields that differ from the viewer's are written, so another's change at this moment stays."""
    rounds = _locked_rounds(organizer)
    if round.slug not in rounds:
        raise Refusal(f"The {round.name} round has been removed.")
    for name, value in fields.items():
        if value != getattr(round, name):
            setattr(rounds[round.slug], name, value)
    timetable.change(organizer, {}, {}, list(rounds.values()))


@transaction.atomic
def remove(organizer: Viewer, round: Round) -> None:
    rounds = _locked_rounds(organizer)
    rounds.pop(round.slug, None)
    timetable.change(organizer, {}, {}, list(rounds.values()))


def _locked_rounds(organizer: Viewer) -> dict[str, Round]:
    bakeoff = Bakeoff.objects.select_for_update(no_key=True).get(pk=organizer.bakeoff.pk)
    return {round.slug: copy(round) for round in bakeoff.rounds}
