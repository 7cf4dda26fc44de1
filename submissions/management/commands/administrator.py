from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.urls import reverse

from submissions.domain.accounts import bootstrap
from submissions.management import database


class Command(BaseCommand):
    help = "Print the link that creates the site's first administrator."

    def handle(self, *args: Any, **options: Any) -> None:
        database.require_upgraded()
        if bootstrap.has_administrator():
            raise CommandError("The site has an administrator already.")
        link = settings.SITE_URL + reverse("setup", args=[bootstrap.setup_token()])
        self.stdout.write(f"This link creates the administrator, once, within a day:\n  {link}")
