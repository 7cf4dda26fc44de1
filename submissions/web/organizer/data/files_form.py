"""The form for a corpus's files and options, made from its task's own description."""

from collections.abc import Iterator, Sequence
from typing import Any

from django import forms

from scoring import File
from scoring.formats.kinds import packed
from scoring.formats.text import codec_name
from scoring.tasks import read_mapping
from scoring.tasks.base import InputFile
from submissions.domain.corrections import proposals
from submissions.domain.datasets import readings
from submissions.domain.datasets.sources import SCORER, Slot
from submissions.domain.storage import repair
from submissions.exchange import importing
from submissions.models import Corpus, Role, Split, StoredFile
from submissions.web.fields import FilesField, SingleLineField, validating
from submissions.web.organizer.data import custom_scorer
from submissions.web.organizer.data.language_field import LanguageField

TEST_TRUTH = (Split.TEST, Role.TRUTH)
TEST_INPUT = (Split.TEST, Role.SOURCE)
FILES: dict[Slot, tuple[str, str]] = {
    TEST_TRUTH: ("Test truth", "The hidden answers."),
    TEST_INPUT: ("Test input", "The source text that teams get, unless the truth holds it."),
    (Split.TEST, Role.TRAINING): (
        "Training data",
        "Teams get it, and the site's baseline learns from it, if the task has one. For word segmentation, a "
        "word list will do.",
    ),
    (Split.DEVELOPMENT, Role.TRUTH): ("Development truth", "Rounds on the development data need it."),
    (Split.DEVELOPMENT, Role.SOURCE): ("Development input", "The source text of the development truth."),
    (Split.TEST, Role.DOCUMENTS): (
        "Document ids",
        "One for each test sentence. Errors cluster in documents, so intervals that resample them are truer.",
    ),
}
SEVERAL_HINT = " Choose several files for several references."
OPTION_PREFIX = "option-"


class MappingField(SingleLineField):
    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return ", ".join(f"{old}={new}" for old, new in value.items())
        return value

    def clean(self, value: Any) -> dict[str, str]:
        with validating():
            return read_mapping(super().clean(value))


OPTION_FIELDS: dict[type, type[forms.Field]] = {
    bool: forms.BooleanField,
    int: forms.IntegerField,
    float: forms.FloatField,
    str: SingleLineField,
    dict: MappingField,
}


class DataForm(forms.Form):
    """Cleans to the arguments of `proposals.propose`."""

    language = LanguageField(
        is_menu=True, help_text="That of the answers: in translation, the target language."
    )
    other_language = LanguageField(
        is_menu=False,
        label="A language that the list lacks",
        help_text="Its code, such as pt-BR or three letters of ISO 639-3. It counts in place of the choice above.",
    )
    encoding = SingleLineField(
        label="Local encoding",
        max_length=35,
        required=False,
        help_text="Such as gb18030, cp950 or big5hkscs. Your files and teams' runs may be in it or in UTF-8, "
        "and downloads come in both.",
    )

    def __init__(self, corpus: Corpus, **options: Any) -> None:
        super().__init__(**options)
        self.task = corpus.task_class
        self.kept = proposals.latest_files(corpus)
        takes_input = self.task.input_file != InputFile.NEVER
        self.slots = [(split, role) for split, role in FILES if takes_input or role != Role.SOURCE]
        if self.task.takes_scorer:
            *at_first, at_last = custom_scorer.FILES
            self.slots = [*at_first, *self.slots, at_last]
        for slot in self.slots:
            self._add_file_field(slot)

        latest = proposals.pending(corpus) or corpus.edition(Split.TEST)
        self.defaults = {name: getattr(self.task(), name) for name in self.task.option_meanings()}
        self.stored_options: dict[str, Any] = latest.options if latest else {}
        self.roles = readings.roles_among(corpus, self.stored_options)
        if latest:
            self.fields["language"].initial = latest.language
            self.fields["encoding"].initial = latest.encoding
        for name, meaning in self.task.option_meanings().items():
            self._add_option_field(name, meaning)

    def _add_file_field(self, slot: Slot) -> None:
        is_needed = slot in (TEST_TRUTH, SCORER)
        label, hint = (FILES | custom_scorer.FILES)[slot]
        if self._takes_several(slot):
            hint += custom_scorer.TRUTH_HINT if self.task.takes_scorer else SEVERAL_HINT
        self.fields[_file_field(slot)] = FilesField(
            label=label,
            help_text=hint,
            required=is_needed and not self.kept[slot],
            multiple=self._takes_several(slot),
            limit_setting="DATA_UPLOAD_BYTES",
        )
        if self.kept[slot] and not is_needed:
            self.fields[_drop_field(slot)] = forms.BooleanField(label="Remove", required=False)

    def _takes_several(self, slot: Slot) -> bool:
        _, role = slot
        return self.task.many_truths and role == Role.TRUTH

    def _add_option_field(self, name: str, meaning: str) -> None:
        kind = type(self.defaults[name])
        if kind is dict:
            meaning += " Write pairs such as GPE=LOC, with commas between them."
        self.fields[OPTION_PREFIX + name] = OPTION_FIELDS[kind](
            label=name.replace("_", " ").capitalize(),
            help_text=meaning,
            required=False,
            initial=self.stored_options.get(name, self.defaults[name]),
        )

    def file_fields(self) -> Iterator[tuple[forms.BoundField, Sequence[StoredFile], forms.BoundField | None]]:
        """Each file's field, the files that it has now, and the box that removes them if there is one."""
        for slot in self.slots:
            drop = self[_drop_field(slot)] if _drop_field(slot) in self.fields else None
            yield self[_file_field(slot)], self.kept[slot], drop

    def other_fields(self) -> list[forms.BoundField]:
        return [
            field for field in self if field.name in self.base_fields or field.name.startswith(OPTION_PREFIX)
        ]

    def clean_encoding(self) -> str:
        name = self.cleaned_data["encoding"]
        with validating():
            return codec_name(name) if name else ""

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        return {
            "changes": self._changed_files(),
            "language": self.cleaned_data["other_language"] or self.cleaned_data["language"],
            "encoding": self.cleaned_data["encoding"],
            "options": self._options(),
        }

    def _changed_files(self) -> dict[Slot, list[File]]:
        """The new files, unpacked. A slot whose files are removed has an empty list."""
        budget = importing.budget()
        changes = {}
        for slot in self.slots:
            uploads = self.cleaned_data[_file_field(slot)]
            if uploads or self.cleaned_data.get(_drop_field(slot)):
                with validating():
                    # A scorer, and a run for it, may be a zip of several files.
                    changes[slot] = uploads if slot in custom_scorer.FILES else packed.unpack(uploads, budget)
                repair.from_files(changes[slot])
        for slot, files in changes.items():
            if len(files) > 1 and not self._takes_several(slot):
                self.add_error(_file_field(slot), "This takes one file, and the archive holds several.")
        return changes

    def _options(self) -> dict[str, Any]:
        """Defaults are left out, unless they were spelled out before: an untouched form must change nothing."""
        options = dict(self.roles)  # They and the ranking metric have forms of their own.
        if "rank_by" in self.stored_options:
            options["rank_by"] = self.stored_options["rank_by"]
        for name, default in self.defaults.items():
            value = self.cleaned_data[OPTION_PREFIX + name]
            if value is None:  # A number that was left blank.
                continue
            if value != default or self.stored_options.get(name) == default:
                options[name] = value
        return options


def _file_field(slot: Slot) -> str:
    return "-".join(slot)


def _drop_field(slot: Slot) -> str:
    return f"drop-{_file_field(slot)}"
