"""A scoring program finds its truths by their names, so those keep the folders that tell them apart."""

from collections.abc import Sequence

from scoring import File
from scoring.formats.text import Text
from scoring.tasks import AnyTask
from scoring.tasks.base import TestSet
from scoring.tasks.custom import names
from scoring.tasks.custom.task import Custom
from submissions.models.stored_file import NAME_LENGTH, FileFields, store

ROOT = "ref/"


def named(truths: Sequence[File]) -> list[File]:
    """Under the names by which they are stored. Naming them again changes nothing."""
    if not truths:
        return []
    paths = names.of_truths([truth.name for truth in truths])
    root = ROOT if any("/" in path for path in paths) else ""
    return [File(root + path, truth.data) for path, truth in zip(paths, truths, strict=True)]


def in_ref(stored_name: str) -> str:
    """Its path in the program's folder of truths."""
    return stored_name.removeprefix(ROOT)


def main(task: AnyTask, truths: list[Text]) -> int:
    """Which of the truths has the items. A program may take others too, such as a list of classes."""
    if not isinstance(task, Custom):
        return 0
    partner = task.layout.partners(TestSet(truths, roles=task.roles))[0]
    return names.of_truths([truth.name for truth in truths]).index(partner)


def stored(truth: File) -> FileFields:
    fields = store(truth)
    if truth.name.isprintable() and len(truth.name) <= NAME_LENGTH:
        fields["file_name"] = truth.name
    return fields
