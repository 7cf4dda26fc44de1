"""The id that a team gives a run, such as a or b2, and the one that it gets by default."""

import itertools
import string
from collections.abc import Iterator

from django.utils.translation import gettext

from scoring import Refusal
from submissions.models import Entry
from submissions.models.runs import run_id


def clean(label: str) -> str:
    label = label.strip().lower()
    if not run_id.STORED.fullmatch(label):
        raise Refusal(gettext("A run id is 1 to 8 letters or digits, such as a or b2."))
    return label


def next_free(entry: Entry, round: str) -> str:
    used = set(entry.runs.filter(round=round).values_list("label", flat=True))
    return next(label for label in _all_labels() if label not in used)


def _all_labels() -> Iterator[str]:
    """a to z, then aa, ab and so on."""
    for length in itertools.count(1):
        for letters in itertools.product(string.ascii_lowercase, repeat=length):
            yield "".join(letters)
