"""The settings, the schedule and the quotas."""

from datetime import datetime
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from submissions.domain.organizing import configuration, pages_and_news, timetable
from submissions.domain.rules.quotas import Quota, general_quota
from submissions.domain.rules.schedule import FOR_ROUNDS, MILESTONES, REQUIRED, followers
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Corpus, Round
from submissions.web import lookup, pages
from submissions.web.fields import (
    MARKDOWN,
    MomentField,
    MultilineField,
    RoundField,
    SingleLineField,
    TracksField,
)
from submissions.web.forms import organizer_facts, stale
from submissions.web.pages import Button, Panel

DATE_HINTS = {
    "deadline": "A run is on time if its last byte arrives by this very second.",
    "scores_release": "No extension can run past this.",
    "results_public": "The list of teams and their system descriptions are public from then.",
    "truth_release": "Without a date, teams never get it.",
    "anonymous_until": "Without a date, the tables show site numbers for good.",
}
FOLLOWING = {
    "opens": "The {} round opens then.",
    "closes": "The {} round closes then.",
    "scores": "Teams see their {} scores then.",
    "table": "The {} table is public then.",
}
IDLE = "No round follows this date, so it does nothing and teams do not see it. It makes way for the others."
SPANS = {"daily": "in any 24 hours", "total": "in all"}


class SettingsForm(forms.Form):
    title = SingleLineField(max_length=200)
    description = MultilineField(
        rows=10, label="Call for participation", required=False, help_text=f"The front page. {MARKDOWN}"
    )
    tracks = TracksField(
        help_text="Separated by commas. “closed” allows only the training data, and runs in “open” must name "
        "their resources. Explain any other track in the rules. A corpus can have others in their place.",
    )
    approve_by_hand = forms.BooleanField(
        label="Approve teams by hand",
        required=False,
        help_text="Until you do, a team gets no data and cannot upload.",
    )
    anonymous = forms.BooleanField(
        label="Show teams as site numbers",
        required=False,
        help_text="Tables say “Site 7” in place of names. The schedule can set a date on which the names appear.",
    )


class ScheduleForm(forms.Form):
    def __init__(self, bakeoff: Bakeoff, **options: Any) -> None:
        super().__init__(**options)
        for name, label in MILESTONES.items():
            if name != "anonymous_until" or bakeoff.anonymous:
                self.fields[name] = MomentField(
                    label=label, required=name in REQUIRED, help_text=_date_hint(bakeoff, name)
                )
                self.initial[name] = getattr(bakeoff, name), bakeoff.zones.get(name, "UTC")


def _date_hint(bakeoff: Bakeoff, date: str) -> str:
    sentences = [FOLLOWING[moment].format(round.name) for round, moment in followers(bakeoff.rounds, date)]
    if date in FOR_ROUNDS and not sentences:
        return IDLE
    return " ".join([*sentences, DATE_HINTS.get(date, "")]).strip()


def limit_field(label: str) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, min_value=0, max_value=1_000_000)


class QuotasForm(forms.Form):
    def __init__(self, bakeoff: Bakeoff, **options: Any) -> None:
        super().__init__(**options)
        self.rounds = bakeoff.rounds
        for round in self.rounds:
            for span, words in SPANS.items():
                self.fields[f"{round}_{span}"] = limit_field(f"{round.label} runs {words}")
                self.initial[f"{round}_{span}"] = getattr(general_quota(round), span)

    def fields_by_round(self) -> list[tuple[Round, list[forms.BoundField]]]:
        return [(round, [self[f"{round}_{span}"] for span in SPANS]) for round in self.rounds]


class SpecialQuotaForm(forms.Form):
    def __init__(self, viewer: Viewer, **options: Any) -> None:
        super().__init__(**options)
        corpora = {str(corpus): corpus for corpus in viewer.corpora}
        self.fields |= {
            "corpus": forms.TypedChoiceField(
                choices=[("", "All"), *((key, corpus.full_title) for key, corpus in corpora.items())],
                coerce=corpora.get,
                empty_value=None,
                required=False,
            ),
            "track": forms.ChoiceField(
                choices=[("", "All"), *((track, track.capitalize()) for track in viewer.tracks)],
                required=False,
            ),
            "round": RoundField(viewer.bakeoff.rounds, initial=viewer.bakeoff.official_rounds[0].slug),
            "daily": limit_field("Runs in any 24 hours"),
            "total": limit_field("Runs in all"),
        }


@lookup.for_organizers
def settings(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    initial = pages.values(viewer.bakeoff, SettingsForm.base_fields)

    def save(**values: Any) -> None:
        pages_and_news.require_no_leak(viewer.bakeoff, values)
        if effects := configuration.set_settings(viewer, **values):
            messages.info(request, effects)

    panel = Panel("save", SettingsForm, save, "Save", "The settings are saved.", initial=initial, edits=True)
    return pages.respond(request, viewer, "organizer/form.html", {"title": "Settings"}, panel)


@lookup.for_organizers
def schedule(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    def save(**given: tuple[datetime | None, str]) -> None:
        dates = {name: date for name, (date, _) in given.items()}
        zones = {name: zone for name, (_, zone) in given.items()}
        timetable.change(viewer, timetable.with_idle_dates_in_order(viewer.bakeoff, dates), zones)

    hint = "Each release happens by itself, and readers see each time in their own zone."
    if not viewer.bakeoff.zones:  # Saving a schedule stores its zones.
        hint = f"These dates are only a suggestion until you save them. {hint}"
    panel = Panel(
        "save",
        partial(ScheduleForm, viewer.bakeoff),
        save,
        button="Save the schedule",
        done="The schedule is saved.",
        hint=hint,
        edits=True,
    )
    return pages.respond(
        request, viewer, "organizer/configuration/schedule.html", {"title": "Schedule"}, panel
    )


@lookup.for_organizers
def quotas(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    def save(**limits: int | None) -> None:
        by_round = {
            round: Quota(limits[f"{round}_daily"], limits[f"{round}_total"])
            for round in viewer.bakeoff.rounds
        }
        configuration.set_quotas(viewer, by_round)

    special_quotas = viewer.bakeoff.special_quotas.select_related("corpus")

    def add(corpus: Corpus | None, track: str, round: Round, **limits: int | None) -> None:
        replaced = special_quotas.filter(corpus=corpus, track=track, round=round.slug)
        stale.require(request, map(organizer_facts.special_quota, replaced))
        configuration.set_special_quota(viewer, corpus, track, round, Quota(**limits))

    def remove(pk: str) -> None:
        special = lookup.by_id(special_quotas, pk)
        stale.require(request, [organizer_facts.special_quota(special)])
        configuration.remove_special_quota(viewer, special)

    return pages.respond(
        request,
        viewer,
        "organizer/configuration/quotas.html",
        {"special": [(quota, Quota(quota.daily, quota.total)) for quota in special_quotas]},
        Panel(
            "save",
            partial(QuotasForm, viewer.bakeoff),
            save,
            "Save the quotas",
            "The quotas are saved.",
            edits=True,
        ),
        Panel("add", partial(SpecialQuotaForm, viewer), add, "Set this quota", "The quota is set."),
        Button("remove", remove, "The quota is removed."),
        facts=map(organizer_facts.special_quota, special_quotas),
    )
