"""Form fields that several pages share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django import forms
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.core.validators import URLValidator
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext, gettext_lazy

from scoring import File, Refusal
from scoring.tasks import find_task, task_names
from submissions.domain.common import timezones
from submissions.domain.storage import repair
from submissions.models import Round
from submissions.models.runs import run_id
from submissions.web.forms.held import LostUpload

MARKDOWN = "In Markdown: # Heading, **bold**, - list, [link](https://…), and tables."
YEARS = range(1970, 2200)


@contextmanager
def validating() -> Iterator[None]:
    """Turn a refusal into a form's error."""
    try:
        yield
    except Refusal as refusal:
        raise forms.ValidationError(str(refusal)) from None


class SingleLineField(forms.CharField):
    """Any run of white space becomes one space."""

    def to_python(self, value: Any) -> str:
        return " ".join((super().to_python(value) or "").split())


class MultilineField(forms.CharField):
    def __init__(self, rows: int = 3, max_length: int = 100_000, **options: Any) -> None:
        super().__init__(max_length=max_length, widget=forms.Textarea({"rows": rows}), **options)

    def to_python(self, value: Any) -> str:
        # Browsers send CRLF, which would make an unchanged licence look new.
        return (super().to_python(value) or "").replace("\r\n", "\n")


class ShortNameField(forms.RegexField):
    def __init__(self, **options: Any) -> None:
        invalid = {"invalid": "Use letters, digits, - and _, and no spaces."}
        super().__init__(r"^[a-z0-9][a-z0-9_-]*\Z", max_length=50, error_messages=invalid, **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").strip().lower()


class TracksField(SingleLineField):
    """Cleans to a list of names."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=500, **options)

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        typed = [name.strip() for name in re.split(r"[,;，、]", super().clean(value))]
        for name in typed:
            if " " in name:
                raise forms.ValidationError(
                    f"“{name}” has a space. Write “{name.replace(' ', '-')}” for one track, "
                    "or put commas between several."
                )
        tracks = list(dict.fromkeys(ShortNameField().clean(name) for name in typed if name))
        if self.required and not tracks:
            raise forms.ValidationError("Name at least one track.")
        return tracks


class LinkField(forms.URLField):
    default_validators = [URLValidator(schemes=["http", "https"])]

    def __init__(self, **options: Any) -> None:
        super().__init__(
            max_length=500, required=False, assume_scheme="https", widget=forms.TextInput, **options
        )


class RoundField(forms.TypedChoiceField):
    """A closed round is valid here, so that the upload can be refused with the reason why it is closed."""

    def __init__(self, rounds: list[Round], **options: Any) -> None:
        required = {"required": gettext_lazy("Choose the round that the run is for.")}
        options.setdefault("label", gettext_lazy("Round"))
        by_slug = {round.slug: round for round in rounds}
        choices = [(round.slug, round.label) for round in rounds]
        super().__init__(choices=choices, coerce=by_slug.get, error_messages=required, **options)


class RunIdField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        widget = forms.TextInput({"size": 8, "autocapitalize": "none", "autocomplete": "off"})
        super().__init__(
            label=gettext_lazy("Run id"), max_length=run_id.LONGEST, required=False, widget=widget, **options
        )


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class TaskField(forms.ChoiceField):
    """No task is chosen in advance, since a corpus's task cannot be changed."""

    def __init__(self) -> None:
        super().__init__(
            choices=lambda: [("", "Choose one"), *((name, find_task(name).title) for name in task_names())]
        )


class FilesField(forms.FileField):
    """Cleans to a list of the scoring library's files."""

    def __init__(
        self, *, multiple: bool = False, limit_setting: str = "UPLOAD_BYTES", **options: Any
    ) -> None:
        super().__init__(
            widget=_FilesInput if multiple else forms.FileInput, allow_empty_file=True, **options
        )
        self.limit_setting = limit_setting

    def clean(self, data: Any, initial: Any = None) -> list[File]:
        uploads = _as_list(data)
        self.validate(uploads)
        if any(isinstance(upload, LostUpload) for upload in uploads):
            raise forms.ValidationError(gettext("The site no longer holds the file that you chose."))
        limit = getattr(settings, self.limit_setting)
        if sum(upload.size or 0 for upload in uploads) > limit:
            raise forms.ValidationError(
                gettext("The upload is larger than the limit of %(limit)s MB.") % {"limit": limit // 2**20}
            )
        files = [File(upload.name or "file", upload.read()) for upload in uploads]
        repair.from_files(files)
        return files


def _as_list(uploads: list[UploadedFile] | UploadedFile | None) -> list[UploadedFile]:
    if isinstance(uploads, list):
        return uploads
    return [uploads] if uploads else []


class _ZoneSelect(forms.Select):
    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        # Django would render a template for each option, and the schedule's page has thousands.
        options = (
            (zone, " selected" if zone == value else "", zone.replace("_", " ")) for zone in timezones.names()
        )
        option_tags = format_html_join("", '<option value="{}"{}>{}</option>', options)
        return format_html('<select name="{}" aria-label="Time zone">{}</select>', name, option_tags)


class _MomentWidget(forms.MultiWidget):
    use_fieldset = False

    def __init__(self) -> None:
        clock = forms.DateTimeInput({"type": "datetime-local", "step": "1"}, format="%Y-%m-%dT%H:%M:%S")
        super().__init__({"": clock, "zone": _ZoneSelect()})

    def decompress(self, value: tuple[datetime | None, str] | None) -> list[Any]:
        moment, zone = value or (None, "UTC")
        return [timezones.wall_clock(moment, zone) if moment else None, zone]

    def id_for_label(self, id_: str) -> str:
        return id_

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        clock, zone = value if isinstance(value, list) else self.decompress(value)
        clock_widget, zone_widget = self.widgets
        clock_input = clock_widget.render(name, clock, attrs, renderer)
        zone_select = zone_widget.render(f"{name}_zone", zone)
        return format_html('<span class="moment">{} {}</span>', clock_input, zone_select)


class MomentField(forms.Field):
    """A time on the wall clock of a named zone. Its value is the moment, or None, and the zone's name."""

    widget = _MomentWidget

    def clean(self, value: Any) -> tuple[datetime | None, str]:
        text, zone = value
        if zone not in timezones.names():
            raise forms.ValidationError("Choose a time zone.")
        self.validate(text)
        if not text:
            return None, zone
        try:
            clock = datetime.fromisoformat(text.strip())
        except ValueError:
            clock = None
        if clock is None or clock.tzinfo or clock.year not in YEARS:
            raise forms.ValidationError("Give a date and a time, as in 2027-05-17 23:59.")
        with validating():
            return timezones.moment(clock, zone), zone
