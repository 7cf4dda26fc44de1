"""Which stored files the database names. It is read from the models, so a new field is never missed."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

from django.apps import apps
from django.db import connection
from django.db.models import CharField, JSONField, Model, QuerySet, TextField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from submissions.models import Custody, Job, ListedFile, LogEntry, Mail, StoredFile

SHA256 = re.compile(r"[0-9a-f]{64}")
# These tell of files and never open one. Mail outlives its bakeoff, so it would keep them for ever.
ONLY_TELLING = (Custody, ListedFile, LogEntry, Mail)
HASHES_A_QUERY = 500


def mentioned() -> set[str]:
    """Whatever looks like a hash in any text or JSON. No such file is deleted."""
    hashes: set[str] = set()
    for model in apps.get_models():
        texts = [
            Cast(field.attname, TextField())
            for field in model._meta.fields
            if isinstance(field, (CharField, TextField, JSONField))
        ]
        if texts and model not in ONLY_TELLING:
            for row in model._base_manager.order_by().values_list(*texts).iterator(chunk_size=100):
                hashes.update(SHA256.findall(" ".join(filter(None, row))))
    return hashes


def required() -> set[str]:
    """The files that records open. Each must be in the storage."""
    return {sha256 for column in _columns() for sha256 in column if sha256}


def required_among(hashes: Collection[str]) -> set[str]:
    candidates = list(hashes)
    columns, arguments = _columns_as_sql()
    found: set[str] = set()
    for start in range(0, len(candidates), HASHES_A_QUERY):
        batch = candidates[start : start + HASHES_A_QUERY]
        places = ", ".join(["%s"] * len(batch))
        with connection.cursor() as cursor:
            cursor.execute(
                f"SELECT hash FROM ({columns}) AS named WHERE hash IN ({places})", [*arguments, *batch]
            )
            found.update(sha256 for [sha256] in cursor)
    return found


def records(sha256: str) -> Iterator[StoredFile | Job]:
    for column in _columns():
        yield from column.model._base_manager.filter(pk__in=column.filter(hash=sha256).values("pk")[:1])


@cache
def _columns_as_sql() -> tuple[str, tuple[Any, ...]]:
    """Every upload asks, and Django takes longer to write this query than the database takes to run it."""
    first, *others = _columns()
    return first.union(*others, all=True).query.sql_with_params()


def _columns() -> Iterator[QuerySet[Any, str]]:
    sources: list[tuple[type[Model], Any]] = [
        (model, "sha256") for model in apps.get_models() if issubclass(model, StoredFile)
    ]
    sources += [(Job, KT("arguments__sha256")), (Job, KT("result__sha256"))]
    for model, source in sources:
        hashes = model._base_manager.order_by().annotate(hash=Cast(source, TextField()))
        yield hashes.values_list("hash", flat=True)
