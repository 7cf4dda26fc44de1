"""Whether the storage has been this database's alone.

Both hold a token, which is replaced every minute. It differs if the database is new, is another site's or is an
earlier copy, or if two sites share the storage. Then "nothing refers to this file" says nothing of its value.
"""

import uuid

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from submissions.models import Custody

TOKEN_FILE = "custody/token"


def current() -> Custody:
    return Custody.objects.get_or_create(pk=1)[0]


def renew() -> None:
    custody = current()
    if custody.token != _stored_token():
        Custody.objects.update(is_interrupted=True)
    token = uuid.uuid4().hex
    default_storage.save(TOKEN_FILE, ContentFile(token.encode()))
    Custody.objects.update(token=token)


def is_unbroken() -> bool:
    """Since the files were last listed."""
    custody = current()
    return not custody.is_interrupted and custody.token == _stored_token()


def _stored_token() -> str | None:
    try:
        with default_storage.open(TOKEN_FILE) as stream:
            return bytes(stream.read()).decode(errors="replace")
    except FileNotFoundError:
        return None
