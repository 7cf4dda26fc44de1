"""The settings, the schedule and the quotas."""

import re
from datetime import datetime
from functools import partial
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from submissions.domain.organizing import configuration
from submissions.domain.rules.quotas import Quota, general_quota
from submissions.domain.rules.schedule import MILESTONES, REQUIRED
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Corpus, Round
from submissions.web import lookup, pages
from submissions.web.fields import MARKDOWN, Line, Moment, Prose, RoundField, ShortName
from submissions.web.pages import Button, Panel

DATE_HINTS = {
    "deadline": "A run is on time if its last byte arrives by this very second.",
    "scores_release": "No extension can run past this.",
    "results_public": "The post round opens too.",
    "truth_release": "Without a date, teams never get it.",
    "anonymous_until": "Without a date, the tables show site numbers for good.",
}
SPANS = ("daily", "total")


class SettingsForm(forms.Form):
    title = Line(max_length=200)
    description = Prose(10, label="Call for participation", help_text=f"The front page. {MARKDOWN}")
    tracks = Line(
        max_length=500,
        help_text="Separated by commas. “closed” allows only the training data, and runs in “open” must name "
        "their resources. Explain any other track in the rules.",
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

    def clean_tracks(self) -> list[str]:
        names = filter(None, re.split(r"[,;，、\s]+", self.cleaned_data["tracks"]))
        tracks = list(dict.fromkeys(map(ShortName().clean, names)))
        if not tracks:
            raise forms.ValidationError("Name at least one track.")
        return tracks


class ScheduleForm(forms.Form):
    def __init__(self, bakeoff: Bakeoff, **options: Any) -> None:
        super().__init__(**options)
        for name, label in MILESTONES.items():
            if name != "anonymous_until" or bakeoff.anonymous:
                self.fields[name] = Moment(
                    label=label, required=name in REQUIRED, help_text=DATE_HINTS.get(name, "")
                )
                self.initial[name] = getattr(bakeoff, name), bakeoff.zones.get(name, "UTC")


def _limit(label: str) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, min_value=0, max_value=1_000_000)


class QuotasForm(forms.Form):
    def __init__(self, bakeoff: Bakeoff, **options: Any) -> None:
        super().__init__(**options)
        for round in Round:
            for span, words in zip(SPANS, ("in any 24 hours", "in all"), strict=True):
                self.fields[f"{round}_{span}"] = _limit(f"{round.label} runs {words}")
                self.initial[f"{round}_{span}"] = getattr(general_quota(bakeoff, round), span)

    def rows(self) -> list[tuple[Round, list[forms.BoundField]]]:
        return [(round, [self[f"{round}_{span}"] for span in SPANS]) for round in Round]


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
                choices=[("", "All"), *((track, track.capitalize()) for track in viewer.bakeoff.tracks)],
                required=False,
            ),
            "round": RoundField(initial=Round.EVALUATION),
            "daily": _limit("Runs in any 24 hours"),
            "total": _limit("Runs in all"),
        }


@lookup.for_organizers
def settings(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    initial = pages.values(viewer.bakeoff, SettingsForm.base_fields) | {
        "tracks": ", ".join(viewer.bakeoff.tracks)
    }
    save = partial(configuration.set_settings, viewer)
    panel = Panel("save", SettingsForm, save, "Save", "The settings are saved.", initial=initial)
    return pages.respond(request, viewer, "organizer/form.html", {"title": "Settings"}, panel)


@lookup.for_organizers
def schedule(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    def save(**given: tuple[datetime | None, str]) -> None:
        dates, zones = ({name: pair[part] for name, pair in given.items()} for part in (0, 1))
        configuration.set_schedule(viewer, dates, zones)  # type: ignore[arg-type]

    suggested = (
        ""
        if viewer.bakeoff.zones
        else "These dates are only a suggestion, with the gaps of the 2006 bakeoff. "
    )
    panel = Panel(
        "save",
        partial(ScheduleForm, viewer.bakeoff),
        save,
        button="Save the schedule",
        done="The schedule is saved.",
        hint=f"{suggested}Each release happens by itself, and readers see each time in their own zone.",
    )
    return pages.respond(request, viewer, "organizer/form.html", {"title": "Schedule"}, panel)


@lookup.for_organizers
def quotas(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    def save(**limits: int | None) -> None:
        configuration.set_quotas(
            viewer, {r: Quota(*(limits[f"{r}_{span}"] for span in SPANS)) for r in Round}
        )

    def add(corpus: Corpus | None, track: str, round: Round, **limits: int | None) -> None:
        configuration.set_special_quota(viewer, corpus, track, round, Quota(**limits))

    special = viewer.bakeoff.special_quotas.select_related("corpus")
    return pages.respond(
        request,
        viewer,
        "organizer/configuration/quotas.html",
        {"special": [(own, Quota(own.daily, own.total)) for own in special]},
        Panel("save", partial(QuotasForm, viewer.bakeoff), save, "Save the quotas", "The quotas are saved."),
        Panel("add", partial(SpecialQuotaForm, viewer), add, "Set this quota", "The quota is set."),
        Button(
            "remove",
            lambda pk: configuration.remove_special_quota(viewer, lookup.by_id(special, pk)),
            "The quota is removed.",
        ),
    )
