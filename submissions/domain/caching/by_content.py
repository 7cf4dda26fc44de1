"""A cache that all processes share. A key names everything that its value depends on, so no value goes stale."""

import hashlib
import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

from django.core.cache import caches
from django.utils import translation

import scoring
from submissions import domain
from submissions.domain.common import redis_outages
from submissions.domain.common.languages import ENGLISH

logger = logging.getLogger(__name__)

Value = TypeVar("Value")


def get_or_compute(compute: Callable[[], Value], *depends_on: object) -> Value:
    """The value is the same for every viewer, so it is computed in English, and the caller checks visibility."""
    compute_in_english = translation.override(ENGLISH)(compute)
    key = hashlib.sha256(repr((code_version(), depends_on)).encode()).hexdigest()
    store = caches["figures"]
    try:
        with redis_outages.skipping():
            stored: list[Value] | None = store.get(key)
    except Exception as error:
        logger.warning("The cache cannot be read: %r", error)
        return compute_in_english()
    if stored is not None:
        return stored[0]

    value = compute_in_english()
    try:
        with redis_outages.skipping():
            store.set(key, [value])  # In a list, so that a stored None is not taken for a miss.
    except Exception as error:
        logger.warning("The cache cannot be written: %r", error)
    return value


@cache
def code_version() -> str:
    """A hash of the code that computes values, so that an upgrade never reads those of older code."""
    checksum = hashlib.sha256()
    for package in (scoring, domain):
        for path in sorted(Path(package.__path__[0]).rglob("*.py")):
            checksum.update(path.read_bytes())
    return checksum.hexdigest()
