"""The ids that teams have been given. They stay through every correction, so that no run is orphaned."""

import json

from django.utils import timezone

from scoring import File
from scoring.tasks.base import Keys, Release
from submissions.domain.rules.visibility import release_time
from submissions.models import Corpus, Edition, Role, Round, Run, Split


def earlier_release(corpus: Corpus | None, split: Split) -> Release | None:
    """The input in force, if a team could have it. Until then, new data is decided afresh."""
    edition = Edition.objects.filter(corpus=corpus, split=split, is_current=True).first()
    if corpus is None or edition is None or not _is_released(corpus, split):
        return None
    test_input = edition.files.get(role=Role.INPUT).read()
    return Release(test_input.data.decode(), keys=keys_of(edition))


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


def _is_released(corpus: Corpus, split: Split) -> bool:
    released_at = release_time(corpus, split, Role.INPUT)
    if corpus.bakeoff.is_published and released_at and released_at <= timezone.now():
        return True
    runs = Run.objects.filter(entry__corpus=corpus, round__in=Round.on(split), is_by_organizers=False)
    return runs.exists() or corpus.fetches.filter(key__startswith=split).exists()
