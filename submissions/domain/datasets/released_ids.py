"""The ids that teams have been given. They stay through every correction, so that no run is orphaned."""

import json
import unicodedata
from datetime import datetime
from pathlib import PurePosixPath

from django.utils import timezone

from scoring import File
from scoring.tasks.base import Keys, Release
from submissions.domain.rules import schedule
from submissions.domain.rules.visibility import release_time
from submissions.models import Corpus, Edition, Role, Run, Split


def earlier_release(corpus: Corpus | None, split: Split) -> Release | None:
    """The input in force, if a team could have it. Until then, new data is decided afresh."""
    edition = Edition.objects.filter(corpus=corpus, split=split, is_current=True).first()
    if corpus is None or edition is None or not is_released(corpus, split):
        return None
    if not edition.copies.filter(role=Role.INPUT).exists():  # An upgrade has held it back.
        return None
    return release_of(edition)


def release_of(edition: Edition) -> Release:
    return as_release(edition.files.get(role=Role.INPUT).read(), keys_of(edition))


def as_release(test_input: File, keys: Keys) -> Release:
    return Release(test_input.data.decode(), PurePosixPath(test_input.name).suffix, keys)


def is_same_input(first: str, second: str) -> bool:
    """Whether they differ at most in their line ends, and in how accents are composed."""

    def plain(text: str) -> str:
        return unicodedata.normalize("NFC", text).replace("\r\n", "\n").removesuffix("\n")

    return first == second or plain(first) == plain(second)


def was_released(edition: Edition) -> bool:
    """For an edition that a correction replaced: whether teams could have had its input."""
    return (
        edition.replaced_at is not None and _input_time(edition.corpus, edition.split) <= edition.replaced_at
    )


def keys_of(edition: Edition) -> Keys:
    if not edition.is_rekeyed:
        return {}
    keys: Keys = json.loads(edition.files.get(role=Role.KEYS).read().data)
    return keys


def as_file(keys: Keys) -> File:
    return File("keys.json", json.dumps(keys, ensure_ascii=False, sort_keys=True, indent=0).encode())


def teams_have_truth_ids(corpus: Corpus, split: str) -> bool:
    """An input that comes from a third party cannot be given new ids."""
    return release_time(corpus, split, Role.INPUT) is None


def is_released(corpus: Corpus, split: Split) -> bool:
    if corpus.bakeoff.is_published and _input_time(corpus, split) <= timezone.now():
        return True
    runs = Run.objects.on(split).filter(entry__corpus=corpus, is_by_organizers=False)
    return runs.exists() or corpus.fetches.filter(key__startswith=split).exists()


def _input_time(corpus: Corpus, split: str) -> datetime:
    """When teams have the input, whether from this site or from a third party."""
    return schedule.input_time(corpus, split) or schedule.END_OF_TIME
