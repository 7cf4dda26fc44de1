"""The scheduler's care of the stored files and of this machine's data folder."""

import shutil
import time

from django.conf import settings

from bakeoff_site import disk
from submissions.domain.datasets.programs import packages
from submissions.domain.storage import custody, damage, unused
from submissions.management import database
from submissions.models import Custody

LISTING_SECONDS = 3600


class StoredFiles:
    """One duty, since the custody must not be renewed while files are being deleted."""

    def __init__(self) -> None:
        self.next_listing = 0.0

    def look_after(self) -> None:
        custody.renew()
        # Listing soon after an interruption keeps later files from being taken for another database's.
        if time.monotonic() >= self.next_listing or Custody.objects.filter(is_interrupted=True).exists():
            self.next_listing = time.monotonic() + LISTING_SECONDS
            delete_unused()
            damage.find_lost()


def delete_unused() -> None:
    data = settings.DATA_DIR
    for folder in (data, data / "files", data / "files" / "custody", data / "files" / "damaged"):
        disk.remove_abandoned_drafts(folder, suffix="")
    is_busy = [not _remove_scratch(command) for command in ("backup", "restore")]
    # A later release may refer to files in tables that this one does not know.
    is_later_release = not database.known_migrations().issuperset(database.applied_migrations())
    if not any(is_busy) and not is_later_release:
        unused.sweep()
        packages.delete_unused()


def _remove_scratch(command: str) -> bool:
    """What a killed command has left. Returns False if the command is running."""
    with disk.locked_if_free(settings.DATA_DIR / f".{command}.lock") as is_free:
        if is_free:
            for leftover in settings.DATA_DIR.glob(f".{command}-*"):
                shutil.rmtree(leftover, ignore_errors=True)
    return is_free
