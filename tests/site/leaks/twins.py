"""Builds the same bakeoff twice but for one secret, and compares all that the two answer."""

import difflib
import re

from django.apps import apps
from django.core.cache import caches
from django.core.management.color import no_style
from django.db import connection, transaction

from submissions.models import Mail
from tests.site.leaks.answers import Answer
from tests.site.leaks.permissions import routes
from tests.site.leaks.permissions.endpoints import at_stage
from tests.site.leaks.world import World
from tests.site.sequences.model.shapes import BLIND

ENDPOINTS = routes.SITE + routes.PAGES + routes.PARTICIPANT + routes.OPERATIONS
RANDOM_HEADERS = {"Expires", "Set-Cookie csrftoken"}


class Transcript:
    """All that one twin has answered, as text."""

    def __init__(self, world):
        self.world = world
        self.answers = {}

    def ask(self, role, endpoint, task=None, **options):
        answer = self.world.ask(role, endpoint, task, follow=endpoint.method != "GET", **options)
        self._keep(f"{endpoint} {task or ''}, for {role}", answer)
        return answer

    def fetch(self, roles, endpoints=ENDPOINTS):
        """Every role asks about the first task. Only the first role, who may see the most, asks about the others."""
        for endpoint in at_stage(endpoints, self.world.stage):
            if not endpoint.for_each_task and endpoint.allows("visitor", "results_public"):
                self.world.ask("organizer", endpoint)  # This warms the caches of what will become public.
            for role in roles:
                self.ask(role, endpoint)
            if endpoint.for_each_task:
                for task in self.world.tasks[1:]:
                    self.ask(roles[0], endpoint, task)

    def read_mail(self, roles):
        addresses = [self.world.users[role].email for role in roles if role != "visitor"]
        for mail in Mail.objects.filter(recipient__in=addresses).order_by("pk"):
            self._keep("Mail", Answer.of_mail(mail))

    def _keep(self, what, answer):
        lines = [str(answer.status)]
        for name, value in answer.headers.items():
            lines.append(name if name in RANDOM_HEADERS else f"{name}: {value}")
        for name, data in answer.files.items():
            lines += [name, data.decode(errors="backslashreplace")]
        label = f"{len(self.answers)}. {what} at {self.world.stage}"
        self.answers[label] = self._without_random_links("\n".join(lines))

    def _without_random_links(self, text):
        tokens = [team.invitation for team in self.world.teams.values()]
        tokens.append(self.world.ids["organizer_invitation"])
        tokens += self.world.ids["setup"].split(":")
        return re.sub("|".join(tokens), "LINK", text)


def compare_twins(clock, story, tasks, shape=BLIND, **secret):
    """`story` fills a transcript, which must be the same for both twins.

    It returns a list of answers that do depend on the secret, to show that the twins differ at all.
    """
    first_answers, first_proofs = _play(story, clock, tasks, shape, {})
    second_answers, second_proofs = _play(story, clock, tasks, shape, secret)

    for (label, first), second in zip(first_answers.items(), second_answers.values(), strict=False):
        differences = difflib.unified_diff(first.splitlines(), second.splitlines(), n=0)
        assert first == second, "\n".join([label, *differences])
    assert list(first_answers) == list(second_answers)
    for first, second in zip(first_proofs, second_proofs, strict=True):
        assert first != second


def _play(story, clock, tasks, shape, secret):
    """Each twin has the same clock and the same ids, so that only what is random need be left out."""
    with transaction.atomic():
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
                cursor.execute(statement)
            if connection.vendor == "sqlite":
                # One twin gets unordered rows in reverse, so a query that lacks an order always shows.
                cursor.execute(f"PRAGMA reverse_unordered_selects = {'OFF' if secret else 'ON'}")
        transcript = Transcript(World(clock, tasks, shape=shape, **secret))
        proofs = story(transcript)
        transaction.set_rollback(True)
    for cache in caches.all():
        cache.clear()
    return transcript.answers, proofs
