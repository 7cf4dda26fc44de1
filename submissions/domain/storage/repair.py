"""Repairing stored files, from the same bytes or from the files that they were made of."""

import logging
from collections.abc import Collection, Iterable

from django.db.models import Q

from scoring import File, Refusal
from submissions.domain.datasets import editions, encodings
from submissions.domain.datasets.sources import SOURCE_ROLES, Sources
from submissions.domain.storage import references
from submissions.models import Bakeoff, Edition, Role, stored_file
from submissions.models.stored_file import Damaged

logger = logging.getLogger(__name__)


def from_files(files: Iterable[File]) -> None:
    """Every way in offers its files here first, since one that changes nothing is never stored."""
    by_hash = {stored_file.digest(file): file for file in files}
    for sha256 in references.required_among(by_hash):
        try:
            if not stored_file.is_intact(sha256):
                stored_file.store(by_hash[sha256])
                logger.warning("Repaired the stored file %s", sha256)
        except OSError as error:  # Whatever the files came for may not need the storage.
            logger.warning("The stored file %s could not be checked or repaired: %r", sha256, error)
            break


def remake(damaged: Collection[str]) -> None:
    """Nobody has the files that the site derives, such as an input or a download in another encoding."""
    for sha256 in damaged:
        is_derived = Q(files__sha256=sha256, files__role__in=set(Role) - set(SOURCE_ROLES))
        for edition in Edition.objects.filter(is_derived | Q(copies__sha256=sha256), whole=None).distinct():
            if not stored_file.is_intact(sha256):
                _derive_again(edition, sha256)


def remake_for(bakeoff: Bakeoff) -> None:
    of_bakeoff = Edition.objects.filter(corpus__bakeoff=bakeoff).prefetch_related("files", "copies")
    hashes = {file.sha256 for edition in of_bakeoff for file in [*edition.files.all(), *edition.copies.all()]}
    remake([sha256 for sha256 in hashes if not stored_file.is_intact(sha256)])


def _derive_again(edition: Edition, sha256: str) -> None:
    try:
        sources = Sources.of(edition)
        copies, _warnings = encodings.make_copies(sources.files, sources.encoding)
        from_files(copy.file for copy in copies)
        if not stored_file.is_intact(sha256):
            draft = editions.draft(sources)
            from_files([file for _role, file in draft.derived] + [copy.file for copy in draft.copies])
    except (Damaged, Refusal) as error:
        logger.warning("The files of %s cannot be made again: %s", edition, error)
