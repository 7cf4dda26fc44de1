from typing import Any

from django.core.management import BaseCommand

from submissions.management import database, deployment


class Command(BaseCommand):
    help = (
        "Check a deployed site's settings, and bring its tables up to this release, and queue any rescoring."
    )
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        deployment.require_safe_settings()
        deployment.require_storage()
        database.upgrade(self.stdout.write)
        self.stdout.write("The site is up to date.")
