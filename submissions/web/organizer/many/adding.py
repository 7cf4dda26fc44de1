"""The form that takes the files of many corpora, and the one that asks what their names leave open."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from django import forms

from scoring import File
from scoring.formats.kinds import packed
from submissions.domain.organizing.many import placing, purposes
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import importing
from submissions.models import Corpus, UnplacedFile
from submissions.web.fields import FilesField, ShortNameField, TaskField, validating
from submissions.web.forms.stale import Fact
from submissions.web.organizer.data.files_form import FILES
from submissions.web.organizer.many import selection
from submissions.web.pages import Button, Panel

LABELS = {purpose: FILES[slot][0] for purpose, slot in purposes.SLOT_OF.items()}
LABELS[purposes.EXTRA] = "An extra file for teams"

Question = tuple[forms.BoundField, list[tuple[UnplacedFile, forms.BoundField]]]


class ManyCorporaForm(forms.Form):
    task = TaskField()
    file = FilesField(
        label="Files, or a zip of them",
        multiple=True,
        limit_setting="DATA_UPLOAD_BYTES",
        help_text="With names that differ by the language, such as ha_train.tsv and ha_test.tsv, test/ha.csv, "
        "ha/dev.jsonl, or en-de.src and en-de.ref. Folders, and more than 200 files, need a zip. You are asked "
        "about any file whose name does not say what it is.",
    )

    def clean_file(self) -> list[File]:
        with validating():
            return packed.unpack(self.cleaned_data["file"], importing.budget(), name_archives=True)


class AnswersForm(forms.Form):
    """One menu serves all the files whose paths differ only by their corpus."""

    def __init__(self, unplaced: list[UnplacedFile], **options: Any) -> None:
        super().__init__(**options)
        alike = defaultdict(list)
        for file in unplaced:
            alike[file.task, file.pattern, file.purpose].append(file)
        self.groups = {f"purpose-{files[0].pk}": files for files in alike.values()}
        for name, files in self.groups.items():
            first = files[0]
            choices = [(purpose, LABELS[purpose]) for purpose in placing.purposes_of(first.task)]
            self.fields[name] = forms.ChoiceField(
                label=first.pattern if len(files) > 1 else first.path,
                choices=[("", "Decide later"), *choices, (placing.LEAVE_OUT, "Leave out")],
                initial=first.purpose,
                required=False,
            )
            for file in files:
                self.fields[f"slug-{file.pk}"] = ShortNameField(
                    label=f"Short name of the corpus of {file}", initial=file.slug, required=False
                )

    def questions(self) -> Iterator[Question]:
        for name, files in self.groups.items():
            yield self[name], [(file, self[f"slug-{file.pk}"]) for file in files]

    def clean(self) -> dict[str, Any]:
        answers = {
            file.pk: (self.cleaned_data.get(f"slug-{file.pk}", ""), self.cleaned_data.get(name, ""))
            for name, files in self.groups.items()
            for file in files
        }
        for pk, (slug, purpose) in answers.items():
            if purpose in LABELS and not slug and f"slug-{pk}" not in self.errors:
                self.add_error(f"slug-{pk}", "Give the short name, such as ha.")
        return {"answers": answers}


def upload_panel(organizer: Viewer) -> Panel:
    return Panel(
        "add_many",
        ManyCorporaForm,
        lambda task, file: placing.receive(organizer, task, file),
        button="Add them, and see how they are read",
        title="Add many corpora at once",
        then=partial(selection.address, organizer.bakeoff),
    )


def question_actions(organizer: Viewer, shown: list[Corpus]) -> list[Panel | Button]:
    unplaced = list(organizer.bakeoff.unplaced_files.all())
    if not unplaced:
        return []
    states = [(file.pk, file.slug, file.purpose) for file in unplaced]
    waiting = Fact(("unplaced", states), "Someone else has sent files, or has answered for some.")
    return [
        Panel(
            "answer",
            partial(AnswersForm, unplaced),
            partial(placing.answer, organizer),
            button="Use these answers",
            then=lambda placed: selection.address(organizer.bakeoff, [*shown, *placed]),
            relies_on=[waiting],
        ),
        Button(
            "leave_out",
            lambda _: placing.leave_out(organizer, [file.pk for file in unplaced]),
            "The files are left out.",
            relies_on=[waiting],
        ),
    ]
