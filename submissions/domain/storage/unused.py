"""Deleting the stored files that nothing refers to.

A file goes only after every listing for a day has found it unused. That outlasts any open transaction, and any
backup that began while it was in use. Storing its bytes again takes it off the list.
"""

import logging
from datetime import timedelta
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from submissions.domain.storage import custody, references
from submissions.models import Custody, Job, ListedFile, State

logger = logging.getLogger(__name__)

GRACE = timedelta(days=1)
FAILED_IMPORT_LIFETIME = timedelta(days=1)


def sweep() -> None:
    _forget_failed_imports()
    take_stock()
    _delete(awaiting_deletion().filter(unused_since__lte=timezone.now() - GRACE))


def awaiting_deletion() -> QuerySet[ListedFile]:
    return ListedFile.objects.filter(is_foreign=False).exclude(unused_since=None)


def foreign() -> QuerySet[ListedFile]:
    """Unused files that this database cannot account for. Only the operator deletes them."""
    return ListedFile.objects.filter(is_foreign=True).exclude(unused_since=None)


def give_up_foreign() -> int:
    """They then go as other unused files do."""
    return foreign().update(is_foreign=False, unused_since=timezone.now())


def take_stock() -> None:
    custody.renew()
    is_interrupted = custody.current().is_interrupted
    known = ListedFile.objects.in_bulk()
    # The files are listed first, so one that comes meanwhile is not taken for unused.
    stored = custody.stored_hashes()
    in_use = references.mentioned()
    storage: Any = default_storage
    now = timezone.now()
    changed = []
    for sha256 in stored:
        earlier = known.get(sha256)
        if sha256 in in_use:
            # A foreign file stays so, since its other user may still need it after this site has used it too.
            if earlier is None or earlier.unused_since:
                changed.append(ListedFile(sha256, None, bool(earlier and earlier.is_foreign)))
        elif is_interrupted:
            changed.append(ListedFile(sha256, now, is_foreign=True))
        elif earlier is None:
            changed.append(ListedFile(sha256, now, is_foreign=not storage.is_ours(sha256)))
        elif earlier.unused_since is None:
            changed.append(ListedFile(sha256, now, earlier.is_foreign))
    with transaction.atomic():
        ListedFile.objects.bulk_create(
            changed,
            batch_size=1000,
            update_conflicts=True,
            unique_fields=["sha256"],
            update_fields=["unused_since", "is_foreign"],
        )
        for sha256 in known.keys() - stored:
            known[sha256].delete()
        if is_interrupted:
            Custody.objects.update(is_interrupted=False)


def _delete(files: QuerySet[ListedFile]) -> None:
    deleted = 0
    for sha256 in list(files.values_list("pk", flat=True)):
        if not custody.is_unbroken():
            break
        # An upload of the same bytes changes this row before it looks for the file. So either the row no
        # longer matches here, or the upload waits for this transaction and then writes the file anew.
        with transaction.atomic():
            listed = files.select_for_update(skip_locked=True).filter(pk=sha256).first()
            if listed and not references.required_among([sha256]):
                default_storage.delete(sha256)
                listed.delete()
                deleted += 1
    if deleted:
        logger.info("Deleted stored files that nothing refers to: %s", deleted)


def _forget_failed_imports() -> None:
    """One that made no draft goes with no bakeoff, so it would keep its zip for ever."""
    failed = Job.objects.filter(kind=Job.Kind.IMPORT, state=State.FAILED, bakeoff=None)
    failed.filter(due_at__lte=timezone.now() - FAILED_IMPORT_LIFETIME).delete()
