from typing import Any

from django import forms
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile

from submissions.domain.visibility import Viewer
from submissions.models import Corpus, Round


class TeamForm(forms.Form):
    name = forms.CharField(label="Team name", max_length=80, help_text="It appears in the public tables.")
    affiliation = forms.CharField(label="Affiliation (optional)", max_length=200, required=False)


class EntriesForm(forms.Form):
    def __init__(self, viewer: Viewer, *args: Any) -> None:
        super().__init__(*args)
        self.viewer = viewer
        self.corpora = list(viewer.bakeoff.corpora.all())
        self.places = {
            self.key(c, track): (c, track) for c in self.corpora for track in viewer.bakeoff.tracks
        }
        self.fields["entries"] = forms.MultipleChoiceField(
            choices=[(key, key) for key in self.places],
            required=viewer.team is not None,
            error_messages={"required": "Tick at least one corpus and track."},
        )

    @staticmethod
    def key(corpus: Corpus, track: str) -> str:
        return f"{corpus}/{track}"

    def chosen(self) -> list[tuple[Corpus, str]]:
        return [self.places[key] for key in self.cleaned_data["entries"]]

    def grid(self) -> list[tuple[Corpus, list[dict[str, Any]]]]:
        """For each corpus and track, the team's entry or the box that makes one."""
        entries = {self.key(entry.corpus, entry.track): entry for entry in self.viewer.entries}
        ticked = self["entries"].value() or []
        cells: dict[Corpus, list[dict[str, Any]]] = {corpus: [] for corpus in self.corpora}
        for key, (corpus, track) in self.places.items():
            cells[corpus].append(
                {"key": key, "track": track, "entry": entries.get(key), "ticked": key in ticked}
            )
        return list(cells.items())


class UploadForm(forms.Form):
    # Any round passes here, so that admission can say why a closed one is closed.
    round = forms.TypedChoiceField(
        choices=Round.choices,
        coerce=Round,
        error_messages={"required": "Choose the round that the run is for."},
    )
    file = forms.FileField(label="Run file", allow_empty_file=True)
    label = forms.CharField(
        label="Run id",
        max_length=8,
        help_text="Letters or digits. An id that you have used in the same round replaces that run.",
        widget=forms.TextInput({"size": 8, "autocapitalize": "none", "autocomplete": "off"}),
    )
    declaration = forms.CharField(
        label="System and resources (optional)",
        max_length=2000,
        required=False,
        help_text="What made this run. Name any data or model that the organizers did not provide.",
        widget=forms.Textarea({"rows": 2}),
    )

    def clean_file(self) -> UploadedFile:
        file: UploadedFile = self.cleaned_data["file"]
        if (file.size or 0) > settings.UPLOAD_BYTES:
            raise forms.ValidationError(
                f"The file is larger than the limit of {settings.UPLOAD_BYTES // 2**20} MB."
            )
        return file
