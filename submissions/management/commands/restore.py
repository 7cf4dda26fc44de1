import shutil
import sys
import tempfile
from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from django.core.management import BaseCommand, CommandError

from scoring.refusal import count
from submissions.management.backups import command, reading


class Command(BaseCommand):
    help = "Fill an empty site from a backup, and migrate it. An interrupted restore can be repeated."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="or - for standard input")

    def handle(self, *args: Any, **options: Any) -> None:
        with command.working("restore") as scratch, ExitStack() as opened:
            stream: IO[bytes] = sys.stdin.buffer
            if options["file"] != command.STANDARD_STREAM:
                stream = opened.enter_context(Path(options["file"]).open("rb"))
            if stream.isatty():
                raise CommandError("A backup cannot come from a terminal. Redirect it: restore - < FILE.")
            if not stream.seekable():  # It is read twice: to check it, and to restore it.
                copy = opened.enter_context(tempfile.TemporaryFile(dir=scratch))
                shutil.copyfileobj(stream, copy)
                stream = copy
            description, held_mail = reading.restore(stream, scratch)
        self.stdout.write(f"Restored {command.summary(description)}")
        if held_mail:
            self.stdout.write(
                f"Held back {count(held_mail, 'mail')} that may have been sent since. "
                "Organizers can send theirs from the dashboard."
            )
