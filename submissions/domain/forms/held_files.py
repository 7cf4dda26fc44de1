"""Browsers forget a form's files when it is refused, so the site holds them for the next try."""

import logging
from collections.abc import Iterable
from datetime import timedelta

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Q
from django.utils import timezone

from scoring import File
from submissions.models import HeldFile
from submissions.models.stored_file import digest, short_name

logger = logging.getLogger(__name__)

LIFETIME = timedelta(hours=2)
MOST_FILES = 200  # For each person.


def hold(user: User, file: File, most_bytes: int) -> HeldFile | None:
    """The person's oldest files make room for it. None if it cannot be held."""
    size = len(file.data)
    if size > most_bytes:
        return None
    _make_room(user, most_bytes - size)
    # The record comes first, so that the sweep finds the bytes even if this process dies.
    held = user.held_files.create(
        file_name=short_name(file), size=size, sha256=digest(file), created_at=timezone.now()
    )
    try:
        default_storage.save(held.storage_name, ContentFile(file.data))
    except OSError as error:
        logger.warning("A refused form's file could not be held: %r", error)
        held.delete()
        return None
    return held


def fetch(user: User, key: str) -> tuple[HeldFile, bytes] | None:
    """None if it has expired, is damaged, or was never this person's."""
    try:
        held = user.held_files.get(pk=key, created_at__gt=timezone.now() - LIFETIME)
        with default_storage.open(held.storage_name) as stream:
            data = stream.read()
    except (HeldFile.DoesNotExist, ValidationError, OSError):
        return None
    return (held, data) if digest(File(held.file_name, data)) == held.sha256 else None


def drop(files: Iterable[HeldFile]) -> None:
    for held in files:
        try:
            default_storage.delete(held.storage_name)
        except Exception as error:  # Each storage has errors of its own.
            logger.warning("A held file could not be deleted, and is left to the sweep: %r", error)
        else:
            held.delete()


def sweep() -> None:
    drop(HeldFile.objects.filter(Q(user=None) | Q(created_at__lte=timezone.now() - LIFETIME)))


def _make_room(user: User, bytes_left: int) -> None:
    newest_first = user.held_files.order_by("-created_at")
    for number, held in enumerate(newest_first, 1):
        bytes_left -= held.size
        if bytes_left < 0 or number >= MOST_FILES:
            drop([held])
