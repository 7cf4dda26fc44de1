import os
import stat
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any, cast

from django.core.management import BaseCommand, CommandError

from bakeoff_site.disk import whole_file
from submissions.management.backups import command, writing


class Command(BaseCommand):
    help = "Write the database and the stored files to one private file. The site can go on serving."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="or - for standard output")
        parser.add_argument("--skip-lost", action="store_true", help="go on without lost or damaged files")

    def handle(self, *args: Any, **options: Any) -> None:
        is_piped = options["file"] == command.STANDARD_STREAM
        target = _standard_output() if is_piped else _file(Path(options["file"]).resolve())
        with command.working("backup") as scratch, target as stream:
            description = writing.write(stream, scratch, skip_lost=options["skip_lost"])
        messages = self.stderr if is_piped else self.stdout
        messages.write(f"Backed up {command.summary(description)}", style_func=str)  # Not in an error's red.


@contextmanager
def _standard_output() -> Iterator[IO[bytes]]:
    output = sys.stdout.buffer
    if output.isatty():
        raise CommandError("A backup cannot go to a terminal. Redirect it, and give `docker compose run` -T.")
    is_file = stat.S_ISREG(os.fstat(output.fileno()).st_mode)
    if is_file:
        os.fchmod(output.fileno(), 0o600)
    # zipfile seeks back if it can, which would spoil a file that was opened for appending. So it gets no `seek`.
    yield cast(IO[bytes], SimpleNamespace(write=output.write, flush=output.flush))
    output.flush()
    if is_file:
        os.fsync(output.fileno())


def _file(path: Path) -> AbstractContextManager[IO[bytes]]:
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise CommandError(f"{path} must be an ordinary file in a folder that exists.")
    return whole_file(path)
