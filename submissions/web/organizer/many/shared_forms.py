"""A single corpus's forms, made to edit several. What is left alone stays as each corpus has it."""

from collections.abc import Mapping
from typing import Any

from django import forms

from submissions.models import Corpus, Edition, Revision
from submissions.web.organizer.corpora import AboutForm
from submissions.web.organizer.data.files_form import OPTION_PREFIX, DataForm

FOR_ALL = "all-"  # Before a field's name, it names the box that gives its value to every corpus.
SHARED_ABOUT = [name for name in AboutForm.base_fields if name not in ("title", "document")]

Values = Mapping[str, list[Any]]  # For each field, its value in each corpus.


class SharedForm(forms.Form):
    """Shows the first corpus's values. Cleans to those that were changed, or ticked for all."""

    def share(self, first: Corpus, values: Values, *other_fields: str) -> None:
        self.values = values
        fields = {}
        for name, field in self.fields.items():
            if name in values or name in other_fields:
                fields[name] = field
            if name not in values:
                continue
            self.initial[name] = values[name][0]
            if differing := sum(value != values[name][0] for value in values[name]):
                fields[FOR_ALL + name] = forms.BooleanField(
                    label=f"Give all the corpora this value of “{self[name].label}”",
                    required=False,
                    help_text=f"It is that of {first}, and {differing} of the others have another. "
                    "Changing it also gives it to all.",
                )
        self.fields = fields

    def clean(self) -> dict[str, Any]:
        cleaned = self.cleaned_data
        return {
            name: value
            for name, value in cleaned.items()
            if not name.startswith(FOR_ALL)
            and (name not in self.values or value != self.values[name][0] or cleaned.get(FOR_ALL + name))
        }


class SharedAboutForm(SharedForm, AboutForm):
    def __init__(self, corpora: list[Corpus], **options: Any) -> None:
        super().__init__(**options)
        self.share(corpora[0], about_values(corpora), "document")


class SharedOptionsForm(SharedForm, DataForm):
    def __init__(self, latest: Mapping[Corpus, Revision | Edition], **options: Any) -> None:
        first = next(iter(latest))
        super().__init__(first, **options)
        values: dict[str, list[Any]] = {"encoding": [each.encoding for each in latest.values()]}
        for name, default in self.defaults.items():
            values[OPTION_PREFIX + name] = [each.options.get(name, default) for each in latest.values()]
        self.share(first, values)

    def clean(self) -> dict[str, Any]:
        """To the arguments of `together.propose_options`."""
        chosen = super().clean()
        changes = {}
        for name, default in self.defaults.items():
            if OPTION_PREFIX + name in chosen:
                value = chosen[OPTION_PREFIX + name]
                changes[name] = None if value == default else value
        return {"changes": changes, "encoding": chosen.get("encoding")}


def about_values(corpora: list[Corpus]) -> Values:
    return {name: [getattr(corpus, name) for corpus in corpora] for name in SHARED_ABOUT}
