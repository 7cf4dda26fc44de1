from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from scoring import Refusal
from scoring.refusal import count
from submissions.domain import editions
from submissions.exchange import loading
from submissions.management.database import migrate
from submissions.models import Edition, Run, State


class Command(BaseCommand):
    help = "Load a bakeoff from its manifest and score its runs. It is safe to repeat."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("manifest", type=Path, help="a bakeoff.toml, or the folder that holds it")

    def handle(self, *args: Any, **options: Any) -> None:
        migrate()
        try:
            editions.upgrade_outdated()  # Or a new scorer version would pass for a correction.
            loaded = loading.load(options["manifest"])
        except Refusal as refusal:
            raise CommandError(refusal) from refusal
        runs = Run.objects.filter(entry__corpus__bakeoff=loaded.bakeoff)
        loading.score_here(list(runs.unfinished().values_list("pk", flat=True)))

        for edition in Edition.objects.filter(corpus__bakeoff=loaded.bakeoff, is_current=True).order_by("pk"):
            for warning in edition.warnings:
                self.stdout.write(f"Warning about {edition}: {warning}")
        if failed := runs.filter(pk__in=loaded.run_ids, state=State.FAILED):
            raise CommandError("\n".join(f"Scoring failed for the {run}: {run.error}" for run in failed))
        changes = f"{count(loaded.new_editions, 'new edition')} and {count(loaded.new_runs, 'new run')}"
        self.stdout.write(
            f"Loaded “{loaded.bakeoff}” with {changes}; {count(len(loaded.run_ids), 'run')} scored in all. "
            f"Its address on the site is {loaded.bakeoff.get_absolute_url()}"
        )
