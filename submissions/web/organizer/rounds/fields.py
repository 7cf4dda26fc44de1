"""Fields for a shape, and for a moment of a round."""

from datetime import UTC, datetime
from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.safestring import SafeString

from submissions.domain.rules import schedule, shapes
from submissions.models import Bakeoff, Round
from submissions.models.bakeoffs.round import AT_ONCE, NEVER, SCHEDULE_DATES
from submissions.web.fields import MomentField

TIME = "time"
NOW = "now"


class ShapeField(forms.ChoiceField):
    def __init__(self, offered: list[str], **options: Any) -> None:
        choices = [(name, shapes.SHAPES[name].title) for name in offered]
        super().__init__(label="Shape", choices=choices, **options)
        self.shapes = {name: shapes.SHAPES[name] for name in offered}


class _RoundMomentWidget(forms.MultiWidget):
    use_fieldset = False

    def __init__(self, choices: list[tuple[str, str]]) -> None:
        self.time = MomentField.widget()
        clock, zone = self.time.widgets
        super().__init__({"": forms.Select(choices=choices), "at": clock, "at_zone": zone})

    def decompress(self, value: tuple[str, str] | list[Any] | None) -> list[Any]:
        if isinstance(value, list):  # What was typed.
            return value
        stored, zone = value or (TIME, "UTC")
        if stored in (TIME, NOW, AT_ONCE, NEVER, *SCHEDULE_DATES):
            return [stored, None, zone]
        return [TIME, *self.time.decompress((datetime.fromisoformat(stored), zone))]

    def id_for_label(self, id_: str) -> str:
        return id_

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        kind, *time = self.decompress(value)
        menu = self.widgets[0].render(name, kind, attrs, renderer)
        time_inputs = self.time.render(f"{name}_at", time, {"aria-label": "Date and time"}, renderer)
        return format_html('<span class="round-moment">{} {}</span>', menu, time_inputs)


class RoundMomentField(forms.Field):
    """Cleans to what a round stores, or `NOW`, and to the zone of a time."""

    def __init__(self, bakeoff: Bakeoff, words: dict[str, str], **options: Any) -> None:
        dates = {
            name: f"With the schedule: {schedule.MILESTONES[name]} ({schedule.format_day(getattr(bakeoff, name))})"
            for name in SCHEDULE_DATES
        }
        self.kinds = words | {TIME: "At a time of its own"} | dates
        super().__init__(widget=_RoundMomentWidget(list(self.kinds.items())), **options)

    def clean(self, value: Any) -> tuple[str, str]:
        kind, *time = value
        if kind not in self.kinds:
            raise forms.ValidationError("Choose when.")
        if kind != TIME:
            return kind, ""
        moment, zone = MomentField(error_messages={"required": "Give the date and the time."}).clean(time)
        assert moment
        return moment.astimezone(UTC).isoformat(), zone


def initial_moment(round: Round, moment: str) -> tuple[str, str]:
    return getattr(round, moment), round.zone_of(moment)
