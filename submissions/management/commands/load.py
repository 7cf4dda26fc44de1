import zipfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.urls import reverse

from scoring import Refusal
from scoring.refusal import count
from submissions.domain.corrections import upgrading
from submissions.domain.organizing import drafting
from submissions.domain.storage import custody
from submissions.exchange import importing, loading
from submissions.exchange.archive import comparing, records
from submissions.management.database import migrate
from submissions.models import Bakeoff, Edition, Run, State
from submissions.models.stored_file import Damaged


class Command(BaseCommand):
    help = (
        "Load a bakeoff from its manifest or its archive, and score its runs, or make a draft of a Codabench or "
        "CodaLab bundle. It is safe to repeat."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path", type=Path, help="a bakeoff.toml or a competition.yaml, the folder that holds it, or a zip"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        migrate()
        try:
            with custody.warning_other_sites(custody.current().token):
                self.load(options["path"])
        except ConnectionError as outage:
            raise CommandError(outage) from outage

    def load(self, path: Path) -> None:
        archive = None
        changes = ""
        try:
            # Otherwise a new scorer version would look like a correction.
            upgrading.upgrade_outdated(self.stdout.write)
            if zipfile.is_zipfile(path) or path.suffix.lower() == ".zip":
                bakeoff, archive = importing.load(path)
            elif folder := importing.bundle_folder(path):
                bakeoff = importing.load_bundle(folder)
            else:
                loaded = loading.load(path)
                bakeoff = loaded.bakeoff
                changes = f" with {count(loaded.new_editions, 'new edition')} and {count(loaded.new_runs, 'new run')}"
        except (Refusal, Damaged) as error:
            raise CommandError(error) from error
        runs = Run.objects.filter(entry__corpus__bakeoff=bakeoff)
        waiting = list(runs.unfinished().values_list("pk", flat=True))
        try:
            loading.score_here(waiting)
        except Damaged as damage:
            raise CommandError(f"It is loaded, but runs wait to be scored. {damage}") from damage

        self.print_warnings(bakeoff)
        if archive:
            self.print_differences(bakeoff, archive)
        if failed := runs.filter(pk__in=waiting, state=State.FAILED):
            raise CommandError("\n".join(f"Scoring failed for the {run}: {run.error}" for run in failed))
        scored = count(runs.filter(state=State.DONE).count(), "run")
        self.stdout.write(
            f"Loaded “{bakeoff}”{changes}; {scored} scored in all. "
            f"Its address on the site is {bakeoff.get_absolute_url()}"
        )
        if not bakeoff.is_published:
            self.print_draft(bakeoff)

    def print_draft(self, bakeoff: Bakeoff) -> None:
        if notes := drafting.not_carried_over(bakeoff):
            self.stdout.write("\n- ".join([drafting.NOT_CARRIED_OVER.strip(), *notes]))
        address = settings.SITE_URL + reverse("organize:dashboard", args=[bakeoff.slug])
        self.stdout.write(
            f"It is a draft. The site's administrator can open it, invite its organizers and publish it:\n  {address}"
        )

    def print_warnings(self, bakeoff: Bakeoff) -> None:
        for edition in Edition.objects.filter(corpus__bakeoff=bakeoff, is_current=True).order_by("pk"):
            for warning in edition.leaks + edition.warnings:
                self.stdout.write(f"Warning about {edition}: {warning}")

    def print_differences(self, bakeoff: Bakeoff, archive: records.Archive) -> None:
        if names := comparing.rescored_corpora(bakeoff, archive):
            self.stdout.write(f"The archive was scored by another version of the scorer: {', '.join(names)}.")
        lines = [f"Differs: {difference}" for difference in comparing.differences(bakeoff, archive)]
        self.stdout.write("\n".join(lines) or "Every figure equals the archive's.")
