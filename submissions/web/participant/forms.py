"""The forms that teams fill in. The API and the organizers' pages use some of them too."""

from typing import Any

from django import forms
from django.utils.translation import gettext, gettext_lazy
from django_countries import countries

from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Corpus, Entry, Split
from submissions.models.teams.entry import track_name
from submissions.web.fields import (
    FilesField,
    LinkField,
    MultilineField,
    RoundField,
    RunIdField,
    SingleLineField,
)

AFFIRMATION = gettext_lazy(
    "The output is fully automatic: nobody has edited it, or tuned the system to the test input by hand."
)


class TeamForm(forms.Form):
    name = SingleLineField(label=gettext_lazy("Team name"), max_length=80)
    affiliation = SingleLineField(label=gettext_lazy("Affiliation"), max_length=200, required=False)
    country = forms.ChoiceField(
        label=gettext_lazy("Country or region"),
        required=False,
        choices=lambda: [("", gettext("Not given")), *countries],
    )


class DetailsForm(TeamForm):
    description = MultilineField(
        rows=8,
        max_length=10_000,
        label=gettext_lazy("System description"),
        required=False,
        help_text=gettext_lazy("Public with the results. In Markdown."),
    )
    paper_url = LinkField(label=gettext_lazy("Link to your paper"))


class EntriesForm(forms.Form):
    """A tick is for one corpus and track, or for a track in all the corpora that have it."""

    def __init__(self, viewer: Viewer, **options: Any) -> None:
        super().__init__(**options)
        entered = {(entry.corpus, entry.track) for entry in viewer.entries}
        self.places = {
            f"{corpus}/{track}": (corpus, track) for corpus in viewer.corpora for track in corpus.tracks
        }
        self.free = {key: place for key, place in self.places.items() if place not in entered}
        self.in_all: dict[str, list[tuple[Corpus, str]]] = {f"all/{track}": [] for track in viewer.tracks}
        for corpus, track in self.free.values():
            if corpus.edition(Split.TEST):
                self.in_all[f"all/{track}"].append((corpus, track))
        self.fields["entries"] = forms.MultipleChoiceField(
            label=gettext("Corpora and tracks"),
            choices=[(key, key) for key in [*self.places, *self.in_all]],
            required=viewer.team is not None,
            error_messages={"required": gettext("Tick at least one corpus and track.")},
        )

    def clean_entries(self) -> list[tuple[Corpus, str]]:
        places = []
        for key in self.cleaned_data["entries"]:
            places += self.in_all[key] if key in self.in_all else [self.places[key]]
        return list(dict.fromkeys(places))

    def for_all(self) -> list[tuple[str, str, int, bool]]:
        """For each track that several corpora still offer: key, name, their number, and whether it is ticked."""
        ticked = self["entries"].value() or []
        return [
            (key, key.removeprefix("all/"), len(places), key in ticked)
            for key, places in self.in_all.items()
            if len(places) > 1
        ]

    def grid(self) -> list[tuple[Corpus, list[tuple[str, str, bool]]]]:
        """For each corpus, the tracks that the team could still enter: key, name, and whether it is ticked."""
        ticked = self["entries"].value() or []
        cells: dict[Corpus, list[tuple[str, str, bool]]] = {}
        for key, (corpus, track) in self.free.items():
            cells.setdefault(corpus, []).append((key, track, key in ticked))
        return list(cells.items())


class DeclarationForm(forms.Form):
    declaration = MultilineField(
        rows=2,
        max_length=2000,
        label=gettext_lazy("External resources"),
        required=False,
        help_text=gettext_lazy(
            "Any data, model or tool that the organizers did not provide. Open-track runs must name theirs."
        ),
    )


class UploadForm(DeclarationForm):
    round = RoundField([])
    file = FilesField(label=gettext_lazy("Run file"), multiple=True)
    label = RunIdField(
        help_text=gettext_lazy(
            "By default the one in the file's name, or the next free letter. An id that you have "
            "used in the same round replaces that run."
        )
    )
    automatic = forms.BooleanField(
        label=AFFIRMATION, required=False, widget=forms.CheckboxInput({"required": True})
    )

    def __init__(self, bakeoff: Bakeoff, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["round"] = RoundField(bakeoff.rounds)


class AnswerForm(DeclarationForm):
    """Which entry and run id an uploaded file is for, when its name does not tell."""

    entry = forms.ChoiceField(label=gettext_lazy("Corpus and track"), required=False)
    label = RunIdField(help_text=gettext_lazy("By default the next free letter."))
    field_order = ["entry", "label"]
    LEAVE_OUT = "none"

    def __init__(self, entries: list[Entry], **options: Any) -> None:
        super().__init__(**options)
        self.entries = {str(entry.pk): entry for entry in entries}
        choices = [
            ("", gettext("Decide later")),
            *((key, entry.title) for key, entry in self.entries.items()),
            (self.LEAVE_OUT, gettext("Leave this file out")),
        ]
        self.fields["entry"].choices = choices  # type: ignore[attr-defined]


class TrackForm(forms.Form):
    track = forms.ChoiceField(label=gettext_lazy("To the track"))

    def __init__(self, entry: Entry, **options: Any) -> None:
        super().__init__(**options)
        others = [track for track in entry.corpus.tracks if track != entry.track]
        self.fields["track"].choices = [(track, track_name(track).capitalize()) for track in others]  # type: ignore[attr-defined]
