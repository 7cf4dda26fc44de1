"""Keeps a test truth from also being given as a file that teams or the public get."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from scoring import File, Refusal
from submissions.domain.datasets.sources import SOURCE_ROLES, Sources
from submissions.models import Bakeoff, Corpus, EditionFile, GuidelinesFile, Role, Split
from submissions.models.stored_file import digest


class _BakeoffFile(NamedTuple):
    name: str
    sha256: str
    is_test_truth: bool


def refuse_released_truth(
    new_sources: Iterable[tuple[Split, Sources]], bakeoff: Bakeoff | None, replacing: Collection[Corpus]
) -> None:
    """Looks at the new files together with those of the bakeoff's other corpora."""
    files = []
    for split, sources in new_sources:
        for role, file in sources.files:
            files.append(_BakeoffFile(file.name, digest(file), _is_test_truth(split, role)))
    files += _files_that_stay(bakeoff, replacing)

    hidden = {file.sha256 for file in files if file.is_test_truth}
    for name, sha256, is_test_truth in files:
        if sha256 in hidden and not is_test_truth:
            raise Refusal(f"{name} is a test truth, so it cannot also be a file that teams get.")


def refuse_as_guidelines(bakeoff: Bakeoff, document: File) -> None:
    """The truths of earlier editions count too."""
    truths = EditionFile.objects.filter(
        edition__corpus__bakeoff=bakeoff, edition__split=Split.TEST, role=Role.TRUTH
    )
    if truths.filter(sha256=digest(document)).exists():
        raise Refusal(f"{document.name} is a test truth, and guidelines are public.")


def note_leaks(bakeoff: Bakeoff) -> None:
    """Store, for the dashboard, which of the files in force hold a hidden truth."""
    files = _files_that_stay(bakeoff, replacing=())
    shown = {file.sha256: file.name for file in files if not file.is_test_truth}
    truths = EditionFile.objects.filter(
        edition__corpus__bakeoff=bakeoff,
        edition__is_current=True,
        edition__split=Split.TEST,
        role=Role.TRUTH,
        sha256__in=shown,
    )
    for truth in truths:
        leak = f"{shown[truth.sha256]} is the test truth {truth.file_name}."
        if leak not in truth.edition.leaks:
            truth.edition.leaks.append(leak)
            truth.edition.save(update_fields=["leaks"])


def _files_that_stay(bakeoff: Bakeoff | None, replacing: Collection[Corpus]) -> list[_BakeoffFile]:
    sources = EditionFile.objects.filter(
        edition__corpus__bakeoff=bakeoff, edition__is_current=True, role__in=SOURCE_ROLES
    ).exclude(edition__corpus__in=replacing)
    files = [
        _BakeoffFile(name, sha256, _is_test_truth(split, role))
        for split, role, name, sha256 in sources.values_list("edition__split", "role", "file_name", "sha256")
    ]
    for guidelines in GuidelinesFile.objects.filter(corpus__bakeoff=bakeoff):
        files.append(_BakeoffFile(guidelines.file_name, guidelines.sha256, is_test_truth=False))
    return files


def _is_test_truth(split: str, role: str) -> bool:
    return split == Split.TEST and role == Role.TRUTH
