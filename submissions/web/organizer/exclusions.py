"""Leaving the ticked teams out of the official ranking, and ranking them again."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest

from scoring.refusal import count
from submissions.domain.mail import notifications
from submissions.domain.rules.visibility import Viewer
from submissions.domain.teams import decisions
from submissions.models import Bakeoff, Team
from submissions.web.fields import SingleLineField
from submissions.web.forms import organizer_facts, stale
from submissions.web.pages import Panel


class TickedTeamsForm(forms.Form):
    """The teams' table draws its boxes."""

    def __init__(self, bakeoff: Bakeoff, **options: Any) -> None:
        super().__init__(**options)
        errors = {"required": "Tick at least one team.", "invalid_choice": "A ticked team has been deleted."}
        self.fields["teams"] = forms.MultipleChoiceField(
            choices=lambda: bakeoff.teams.values_list("number", "name"), error_messages=errors
        )

    @property
    def ticked(self) -> list[str]:
        return self["teams"].value() or []


class ExclusionForm(TickedTeamsForm):
    note = SingleLineField(
        label="Public note",
        max_length=500,
        help_text="Such as “No system paper.” The tables show it. If teams are shown as numbers, name none.",
    )


def panels(request: HttpRequest, organizer: Viewer) -> list[Panel]:
    def decide(teams: list[str], note: str = "") -> None:
        ticked = list(organizer.bakeoff.teams.filter(number__in=teams))
        stale.require(request, map(organizer_facts.exclusion, ticked))
        changed = decisions.set_exclusion(organizer, ticked, note)
        done = "Left out of the official ranking" if note else "Ranked again"
        messages.success(request, f"{done}: {count(len(changed), 'team')}. {_about_mail(changed)}")

    return [
        Panel("exclude", partial(ExclusionForm, organizer.bakeoff), decide, "Leave the ticked teams out"),
        Panel("include", partial(TickedTeamsForm, organizer.bakeoff), decide, "Rank the ticked teams again"),
    ]


def _about_mail(teams: list[Team]) -> str:
    unreached = [team.name for team in teams if not notifications.reaches(team)]
    if unreached:
        return f"No mail reaches these, so tell them yourself: {', '.join(unreached)}."
    return "Each gets a mail."
