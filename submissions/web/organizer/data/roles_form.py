"""The menus that say what each field of a truth is for."""

from collections.abc import Mapping
from typing import Any

from django import forms

from scoring.formats.records.roles import MEANINGS, NONE, SEPARATOR_NAMES, Roles
from scoring.reading import Reading, shortened

AUTOMATIC = ""
NONE_LABELS = {
    "id": "None: join by position",
    "release": "None: only the ids",
    "separator": "None: plain text",
}
SEPARATORS = ["tab", "comma", "semicolon", "bar", "space", "||", "|||"]


class RolesForm(forms.Form):
    """Cleans to the role options. One that is left to the reader is not among them."""

    def __init__(
        self, reading: Reading, stored: Mapping[str, Any], takes_references: bool, **options: Any
    ) -> None:
        super().__init__(**options)
        self.reading = reading
        self.stored = stored
        self.takes_references = takes_references
        # No menu could mend these, so saving drops them.
        self.unused = [role for role in stored if role not in reading.options]
        for role in MEANINGS:
            if role in reading.options:
                self.fields[role] = self._menu(role)

    def _menu(self, role: str) -> forms.ChoiceField:
        chosen = self._chosen(role)
        choices = self._choices(role)
        for name in chosen:
            choices.setdefault(name, name if role == "separator" else f"{name} (not among these fields)")
        found = [] if chosen else [field.name for field in self.reading.fields if role in field.roles]
        has_several_answers = self.takes_references or len(chosen or found) > 1
        if role == "release" or (role == "answer" and has_several_answers):
            return forms.MultipleChoiceField(
                choices=list(choices.items()),
                initial=chosen,
                required=False,
                widget=forms.CheckboxSelectMultiple,
                help_text=f"{MEANINGS[role]} With no tick: {_naming('automatic', found)}.",
            )
        return forms.ChoiceField(
            choices=[(AUTOMATIC, _naming("Automatic", found)), *choices.items()],
            initial=chosen[0] if chosen else AUTOMATIC,
            required=False,
            help_text=MEANINGS[role],
        )

    def _choices(self, role: str) -> dict[str, str]:
        if role == "separator":
            choices = {name: name.capitalize() for name in SEPARATORS}
        else:
            # An option loses the spaces around a name, so such a field goes by its number.
            choices = {
                field.name if field.name == field.name.strip() else str(number): title_of(field.name)
                for number, field in enumerate(self.reading.fields, 1)
            }
        return choices | ({NONE: NONE_LABELS[role]} if role in NONE_LABELS else {})

    def _chosen(self, role: str) -> list[str]:
        """The stored value, as the menu spells it."""
        roles = Roles.of(self.stored)
        if role == "separator":
            names = [name for name in [*SEPARATORS, NONE] if SEPARATOR_NAMES.get(name) == roles.separator]
            return names or [*filter(None, [roles.separator])]
        values = {"id": [roles.id], "answer": roles.answer, "text": [roles.text], "release": roles.release}
        offered = list(self._choices(role))
        numbered = {str(number): name for number, name in enumerate(offered[: len(self.reading.fields)], 1)}
        spellings = numbered | {name.casefold(): name for name in offered}
        return [spellings.get(name.casefold(), name) for name in values[role] if name]

    def clean(self) -> dict[str, Any]:
        roles = {}
        for role, value in self.cleaned_data.items():
            names = value if isinstance(value, list) else [*filter(None, [value])]
            if NONE in names and len(names) > 1:
                raise forms.ValidationError({role: "Tick either fields or “None”."})
            if role in self.stored and set(names) == set(self._chosen(role)):
                roles[role] = self.stored[role]  # An untouched menu must change nothing.
            elif names:
                # In text, these two options take a comma to part two names.
                roles[role] = names if role in ("answer", "release") else names[0]
        return roles


def title_of(field_name: str) -> str:
    return f"Column {field_name}" if field_name.isdecimal() else shortened(field_name)


def _naming(automatic: str, found: list[str]) -> str:
    return f"{automatic} ({', '.join(map(title_of, found))})" if found else automatic
