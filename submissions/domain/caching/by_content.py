"""Figures that take work, kept for all processes. A key names all that its value depends on, so none is ever stale."""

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
from submissions.domain.common.languages import ENGLISH

logger = logging.getLogger(__name__)

Value = TypeVar("Value")


def get_or_compute(compute: Callable[[], Value], *depends_on: object) -> Value:
    """The caller asks the visibility rules: what is kept here is the same for every viewer."""
    compute = translation.override(ENGLISH)(compute)
    key, store = hashlib.sha256(repr((_code(), depends_on)).encode()).hexdigest(), caches["figures"]
    try:
        if (found := store.get(key)) is not None:
            return found[0]  # type: ignore[no-any-return]
    except Exception as error:
        logger.warning("The cache cannot be read: %r", error)
        return compute()
    computed = compute()
    try:
        store.set(key, [computed])
    except Exception as error:
        logger.warning("The cache cannot be written: %r", error)
    return computed


@cache
def _code() -> str:
    """An upgrade must not meet the figures of the code before it."""
    files = sorted(
        path for own in (scoring.__file__, domain.__file__) for path in Path(own).parent.rglob("*.py")
    )
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
