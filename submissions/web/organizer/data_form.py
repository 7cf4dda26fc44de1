"""The form for a corpus's files and options, made from its task's own description."""

from typing import Any

from django import forms

from scoring.formats.text import codec_name
from scoring.tasks import read_mapping
from scoring.tasks.base import InputFile
from submissions.domain.corrections import proposals
from submissions.domain.datasets.sources import Slot
from submissions.exchange import importing, packed
from submissions.models import Corpus, Role, Split
from submissions.web.fields import Files, Line, validating

TRUTH = (Split.TEST, Role.TRUTH)
FILES: dict[Slot, tuple[str, str]] = {
    TRUTH: ("Test truth", "The hidden answers."),
    (Split.TEST, Role.SOURCE): ("Test input", "The source text that teams get."),
    (Split.TEST, Role.TRAINING): (
        "Training data",
        "Or a word list. The baseline and the OOV figures come from it.",
    ),
    (Split.DEVELOPMENT, Role.TRUTH): ("Development truth", "It opens the practice round."),
    (Split.DEVELOPMENT, Role.SOURCE): ("Development input", "The source text of the development truth."),
    (Split.TEST, Role.DOCUMENTS): (
        "Document ids",
        "One for each test sentence. Errors cluster in documents, so intervals that resample them are truer.",
    ),
}
OPTION = "option-"


class MappingField(Line):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(f"{old}={new}" for old, new in value.items()) if isinstance(value, dict) else value

    def clean(self, value: Any) -> dict[str, str]:
        with validating():
            return read_mapping(super().clean(value))


OPTION_FIELDS: dict[type, type[forms.Field]] = {
    bool: forms.BooleanField,
    int: forms.IntegerField,
    float: forms.FloatField,
    str: Line,
    dict: MappingField,
}


class DataForm(forms.Form):
    """Cleans to the arguments of `revisions.propose`."""

    language = forms.RegexField(
        r"^[A-Za-z0-9_-]*\Z",
        strip=True,
        max_length=35,
        required=False,
        help_text="A code such as zh-Hans, zh-Hant or en.",
        error_messages={"invalid": "Give a code such as zh-Hans."},
    )
    encoding = Line(
        label="Local encoding",
        max_length=35,
        required=False,
        help_text="Such as gb18030, cp950 or big5hkscs. Your files and teams' runs may be in it or in UTF-8, "
        "and downloads come in both.",
    )

    def __init__(self, corpus: Corpus, **options: Any) -> None:
        super().__init__(**options)
        task, self.kept = corpus.task_class, proposals.latest_files(corpus)
        self.slots = [slot for slot in FILES if slot[1] != Role.SOURCE or task.input_file != InputFile.NEVER]
        for slot in self.slots:
            is_needed = slot == TRUTH or (
                slot == (Split.TEST, Role.SOURCE) and task.input_file == InputFile.REQUIRED
            )
            is_many = task.many_truths and slot[1] == Role.TRUTH
            label, hint = FILES[slot]
            self.fields[_name(slot)] = Files(
                label=label,
                help_text=hint + " Choose several files for several references." * is_many,
                required=is_needed and not self.kept[slot],
                multiple=is_many,
                limit="DATA_UPLOAD_BYTES",
            )
            if self.kept[slot] and not is_needed:
                self.fields[f"drop-{_name(slot)}"] = forms.BooleanField(label="Remove", required=False)

        latest = proposals.pending(corpus) or corpus.edition(Split.TEST)
        self.defaults = task().settings()
        self.stored_options: dict[str, Any] = latest.options if latest else {}
        if latest:
            self.initial.update(language=latest.language, encoding=latest.encoding)
        for name, meaning in task.option_meanings().items():
            kind = type(self.defaults[name])
            self.fields[OPTION + name] = OPTION_FIELDS[kind](
                label=name.replace("_", " ").capitalize(),
                help_text=meaning
                + " Write pairs such as GPE=LOC, with commas between them." * (kind is dict),
                required=kind in (int, float),
                initial=self.stored_options.get(name, self.defaults[name]),
            )

    def file_rows(self) -> list[dict[str, Any]]:
        return [
            {
                "field": self[_name(slot)],
                "kept": self.kept[slot],
                "drop": self[drop] if (drop := f"drop-{_name(slot)}") in self.fields else None,
            }
            for slot in self.slots
        ]

    def other_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name in self.base_fields or field.name.startswith(OPTION)]

    def clean_encoding(self) -> str:
        with validating():
            return codec_name(name) if (name := self.cleaned_data["encoding"]) else ""

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        changed = [slot for slot in self.slots if data[_name(slot)] or data.get(f"drop-{_name(slot)}")]
        # Defaults are left out, unless they were spelled out before: an untouched form must change nothing.
        options = {
            name: data[OPTION + name]
            for name, default in self.defaults.items()
            if data[OPTION + name] != default or self.stored_options.get(name) == default
        }
        budget = importing.budget()
        with validating():
            changes = {slot: packed.unpack(data[_name(slot)], budget) for slot in changed}
        for slot, files in changes.items():
            if len(files) > 1 and not self.fields[_name(slot)].widget.allow_multiple_selected:
                self.add_error(_name(slot), "This takes one file, and the archive holds several.")
        return {
            "changes": changes,
            "language": data["language"],
            "encoding": data["encoding"],
            "options": options,
        }


def _name(slot: Slot) -> str:
    return "-".join(slot)
