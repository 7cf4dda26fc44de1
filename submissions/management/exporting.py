"""What the commands `report`, `archive` and `static` share."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from bakeoff_site.disk import write_durably
from scoring import Refusal
from scoring.refusal import count
from submissions.domain.background.jobs import Progress
from submissions.domain.corrections import upgrading
from submissions.exchange import exports, zips
from submissions.management.database import migrate
from submissions.models import Bakeoff
from submissions.publishing import export_files


class ExportCommand(BaseCommand):
    kind: exports.Kind
    is_zip = False
    requires_system_checks = []  # They import every view, which takes longer than a small archive.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the bakeoff's short name")
        parser.add_argument("target", type=Path, metavar="FILE.zip" if self.is_zip else "DIR")

    def handle(self, *args: Any, **options: Any) -> None:
        migrate()
        target = options["target"]
        bakeoff = Bakeoff.objects.filter(slug=options["slug"]).first()
        if bakeoff is None:
            known = ", ".join(Bakeoff.objects.values_list("slug", flat=True)) or "none"
            raise CommandError(f"There is no bakeoff {options['slug']}. This site has: {known}.")
        try:
            if not self.is_zip:  # An archive needs no analyses, and can be written before an upgrade.
                upgrading.upgrade_outdated(self.stdout.write)
            # All are made first, so that a refusal leaves nothing half written.
            files = list(export_files.files(self.kind, bakeoff, settings.SITE_URL, Progress()))
            if self.is_zip:
                write_durably(target, zips.write(files))
            else:
                _write_folder(target, files)
        except (Refusal, OSError) as error:
            raise CommandError(error) from error
        self.stdout.write(f"Wrote {count(len(files), 'file')} to {target}")


def _write_folder(folder: Path, files: zips.Files) -> None:
    for name, content in files:
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
