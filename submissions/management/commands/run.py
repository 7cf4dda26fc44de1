import os
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand
from django.db import connection

from bakeoff_site import roles
from submissions.domain.common import sandboxing
from submissions.management import database, deployment


class Command(BaseCommand):
    help = "Become one process of a deployed site. It does not start with a missing or unsafe setting."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("role", choices=roles.ROLES)
        parser.add_argument("--host", default="127.0.0.1", help="where the web server listens")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--processes", type=int, help="of the web server or a worker: 2, or 6 for scorers"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        deployment.require_safe_settings()
        database.require_upgraded()
        if options["role"] != roles.SCHEDULER:
            sandboxing.check_at_start([options["role"]])
        connection.close()
        command = roles.command(options["role"], options["host"], options["port"], options["processes"])
        os.execvpe(command[0], command, roles.environment(BAKEOFF_LOG="json"))
