import time
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.urls import reverse

from bakeoff_site import roles, runner
from scoring import Refusal
from submissions.demo import site as demo
from submissions.domain.accounts import bootstrap
from submissions.domain.common import sandboxing
from submissions.management import database, deployment
from submissions.models import Run, State

USUAL_PORTS = range(8000, 8100)


class Command(BaseCommand):
    help = "Migrate the database, then run the web server, the workers and the scheduler until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add three bakeoffs on generated corpora")
        parser.add_argument("--port", type=int, help="by default the first free one from 8000")

    def handle(self, *args: Any, **options: Any) -> None:
        if deployment.has_public_address():
            deployment.require_safe_for_the_public()
        port = self.choose_port(options["port"])
        database.upgrade(self.say)
        if sandboxing.check_at_start(roles.WORKERS) is None:
            self.say("Custom scorers are on.")
        try:
            with runner.running(port, self.is_scoring) as processes:
                sign_ins = self.set_up_demo(processes) if options["demo"] else {}
                processes.wait_for_web_server()
                local_address = f"http://{runner.HOST}:{port}"
                self.welcome(settings.SITE_URL if settings.IS_BEHIND_TLS else local_address, sign_ins)
                connection.close()
                processes.keep_alive()
        except (runner.StartFailure, Refusal) as error:
            raise CommandError(error) from error
        self.say("Stopped.")

    def is_scoring(self) -> bool:
        return Run.objects.filter(state=State.RUNNING).exists()

    def choose_port(self, asked: int | None) -> int:
        if asked is not None and not 0 < asked < 2**16:
            raise CommandError("A port is a number from 1 to 65535.")
        candidates = [asked] if asked else USUAL_PORTS
        for port in candidates:
            if runner.is_free(port):
                return port
        raise CommandError(f"Port {candidates[0]} is in use or not allowed. Choose another with --port.")

    def set_up_demo(self, processes: runner.Processes) -> dict[str, str]:
        self.say("Setting up the demo…")
        run_ids = demo.load_bakeoffs()
        sign_ins = demo.create_accounts()
        while Run.objects.unfinished().filter(pk__in=run_ids).exists():
            processes.check()
            time.sleep(0.1)
        return sign_ins

    def welcome(self, address: str, sign_ins: dict[str, str]) -> None:
        lines = ["", f"Bakeoff is running at {address}/", ""]
        if sign_ins:
            lines.append("Sign up with any address, or sign in as one of these:")
            lines += [f"  {email:<26}password: {password}" for email, password in sign_ins.items()]
            lines.append("")
        if not bootstrap.has_administrator():
            link = address + reverse("setup", args=[bootstrap.setup_token()])
            lines += ["The site has no administrator yet. This link creates one, once:", f"  {link}", ""]
        lines.append(f"Data is kept in {settings.DATA_DIR}. Ctrl-C stops everything.")
        self.say("\n".join(lines))

    def say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()
