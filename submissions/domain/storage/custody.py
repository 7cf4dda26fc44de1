"""Whether the storage has been this database's alone.

Both hold a token, which is replaced every minute. It differs if the database is new, is another site's or is an
earlier copy, or if two sites share the storage. Then "nothing refers to this file" says nothing of its value.
"""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from submissions.domain.storage import references
from submissions.models import Custody, ListedFile, stored_file

TOKEN_FILE = "custody/token"


def current() -> Custody:
    return Custody.objects.get_or_create(pk=1)[0]


def renew() -> None:
    custody = current()
    stored_token = _stored_token()
    if custody.token != stored_token:
        Custody.objects.update(is_interrupted=True)
        if stored_token is not None:
            _take_all_as_foreign()
    Custody.objects.update(token=_replace_stored_token())


@contextmanager
def warning_other_sites(token: str | None = None) -> Iterator[None]:
    """For a command that stores files with no scheduler beside it. `token` is its database's, if it has one.

    Another site's scheduler would take those files for its own unused ones. A token that it does not know stops
    its deletions now, and afterwards makes it keep what was stored.
    """
    is_shared = _stored_token() not in (None, token)
    if is_shared:
        _replace_stored_token()
    try:
        yield
    finally:
        if is_shared:
            _replace_stored_token()


def is_unbroken() -> bool:
    """Since the files were last listed."""
    custody = current()
    return not custody.is_interrupted and custody.token == _stored_token()


def stored_hashes() -> set[str]:
    try:
        _, names = default_storage.listdir("")
    except FileNotFoundError:
        return set()
    return set(filter(references.SHA256.fullmatch, names)) - {stored_file.digest(stored_file.PROBE)}


def _take_all_as_foreign() -> None:
    """Those in use here too: the other database may still need one when this one no longer does."""
    ListedFile.objects.bulk_create(
        [ListedFile(sha256, is_foreign=True) for sha256 in stored_hashes()],
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["sha256"],
        update_fields=["is_foreign"],
    )


def _replace_stored_token() -> str:
    token = uuid.uuid4().hex
    default_storage.save(TOKEN_FILE, ContentFile(token.encode()))
    return token


def _stored_token() -> str | None:
    try:
        with default_storage.open(TOKEN_FILE) as stream:
            return bytes(stream.read()).decode(errors="replace")
    except FileNotFoundError:
        return None
