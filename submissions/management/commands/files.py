import zipfile
import zlib
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from scoring import File, Refusal, limits
from scoring.formats.kinds import packed
from scoring.refusal import count
from submissions.domain.storage import damage, references, repair, unused
from submissions.exchange import importing
from submissions.management import database
from submissions.management.backups import layout
from submissions.models import Bakeoff


class Command(BaseCommand):
    help = "Check every stored file against its SHA-256, and repair what can be. The site can go on serving."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--repair-from",
            metavar="PATH",
            type=Path,
            nargs="+",
            action="extend",
            default=[],
            help="files, folders, archives or backups that may hold the right bytes, under any name",
        )
        parser.add_argument(
            "--delete-foreign",
            action="store_true",
            help="delete the unused files that this database cannot account for. Another site may need them",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        for path in options["repair_from"]:
            if not path.exists():
                raise CommandError(f"{path} does not exist.")
        database.require_upgraded()
        try:
            damaged = self._check(options["repair_from"])
            if options["delete_foreign"]:
                self._delete_foreign()
        except OSError as error:
            raise CommandError(error) from error
        if foreign := unused.foreign().count():
            self.stdout.write(
                f"Kept {count(foreign, 'unused file')} that may be another site's. --delete-foreign deletes them."
            )
        if damaged:
            raise CommandError(f"Lost or damaged: {count(len(damaged), 'file')}. {damage.ADVICE}")

    def _check(self, sources: list[Path]) -> set[str]:
        required = references.required()
        found = damage.check(sorted(required))
        for path in _files_under(sources) if found else ():
            for file in _candidates(path, found):
                repair.from_files([file])
        repair.remake(found)
        damage.still_damaged()
        damaged = damage.check(references.required_among(found))
        for finding in damage.described(found):
            self.stdout.write(f"{'Lost or damaged' if finding.sha256 in damaged else 'Repaired'}: {finding}")
        self.stdout.write(f"Checked {count(len(required), 'file')}." + ("" if damaged else " All are whole."))
        return damaged

    def _delete_foreign(self) -> None:
        if not Bakeoff.objects.exists():
            raise CommandError(
                "This database has no bakeoff, so it may be the wrong one. Nothing was deleted."
            )
        self.stdout.write(f"The scheduler will delete {count(unused.give_up_foreign(), 'file')} in a day.")


def _files_under(paths: list[Path]) -> Iterator[Path]:
    for path in paths:
        yield from filter(Path.is_file, sorted(path.rglob("*")) if path.is_dir() else [path])


def _candidates(path: Path, wanted: set[str]) -> Iterator[File]:
    """A backup may be far larger than memory, so only the wanted files are read from it."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as backup:
        for name in set(map(layout.file_path, wanted)).intersection(backup.namelist()):
            with suppress(zipfile.BadZipFile, zlib.error, EOFError):  # Its other files may be whole.
                yield File(name, backup.read(name))
    if path.stat().st_size <= 2 * limits.FILE_BYTES:
        file = File(path.name, path.read_bytes())
        yield file
        with suppress(Refusal):
            yield from packed.unpack([file], importing.budget())
