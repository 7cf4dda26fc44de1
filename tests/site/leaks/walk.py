"""Asks for routes as each role, and notes every answer that the tables do not allow."""

import re
from collections import defaultdict
from itertools import product

from submissions.models import Mail
from tests.site.leaks.answers import Answer
from tests.site.leaks.permissions import secrets
from tests.site.leaks.permissions.endpoints import at_stage
from tests.site.leaks.permissions.roles import STAGES

# The last stages before teams see scores, before everyone does, and before teams get the truth.
HOLDING_BACK = ["deadline", "scores_release", "results_public"]
FOR_SHARED_CACHES = re.compile("public|s-maxage")


class Walk:
    def __init__(self, world, may_know=secrets.MAY_KNOW):
        self.world = world
        self.secrets = secrets.of(world, may_know)
        self.faults = defaultdict(list)  # For each fault, who met it and when.
        self.seen_by = defaultdict(set)  # For each secret, the roles that met it.
        self._bodies_by_etag = defaultdict(dict)  # For each endpoint and task, whoever asked.
        self._mails_read = set()

    @property
    def report(self):
        return "\n".join(f"{fault}: {'; '.join(places)}" for fault, places in self.faults.items())

    def visit(self, endpoints):
        stage = self.world.stage
        for endpoint in at_stage(endpoints, stage):
            tries_each_task = endpoint.for_each_task and stage in HOLDING_BACK
            for task in self.world.tasks if tries_each_task else [None]:
                for role, by_session in _askers(endpoint):
                    self._visit(role, endpoint, task, by_session)

    def look_for_secrets(self, endpoints, roles):
        """For endpoints whose permissions are written for other rounds."""
        for endpoint, role in product(at_stage(endpoints, self.world.stage), roles):
            answer = self.world.ask(role, endpoint)
            self.search(role, str(endpoint), answer)
            if answer.status >= 500:
                self._note(role, f"{endpoint} fails")

    def read_mail(self):
        roles = {user.email: role for role, user in self.world.users.items()}
        alike = {"teammate": "team", "newcomer": "stranger"}
        for mail in Mail.objects.exclude(pk__in=self._mails_read).filter(recipient__in=roles):
            role = roles[mail.recipient]
            self.search(alike.get(role, role), f"The mail “{mail.subject}”", Answer.of_mail(mail))
            self._mails_read.add(mail.pk)

    def search(self, role, what, answer):
        met = {self.secrets[word] for word in answer.holds(tuple(self.secrets))}
        for name, who in met:
            self.seen_by[name].add(role)
            if (role, self.world.stage) not in who:
                self._note(role, f"{what} gives away {name}")

    def _visit(self, role, endpoint, task, by_session):
        what = f"{endpoint} {task or ''}".strip()
        answer = self.world.ask(role, endpoint, task, by_session=by_session)
        self.search(role, what, answer)
        self._check_permission(role, what, endpoint, answer)

        # Whoever presents the ETag of another body must not be told that it is current.
        bodies = self._bodies_by_etag[endpoint, task]
        other_etags = [etag for etag, files in bodies.items() if files != answer.files]
        if other_etags:
            headers = {"If-None-Match": ", ".join(other_etags)}
            again = self.world.ask(role, endpoint, task, by_session=by_session, headers=headers)
            self.search(role, what, again)
            if again.status != answer.status:
                self._note(role, f"{what} answers {again.status} to the ETag of another body")
        if "ETag" in answer.headers:
            bodies[answer.headers["ETag"]] = answer.files

    def _check_permission(self, role, what, endpoint, answer):
        is_allowed = endpoint.allows(role, self.world.stage)
        if answer.is_refusal == is_allowed or answer.status >= 500:
            whom = "those who may" if is_allowed else "those who may not"
            self._note(role, f"{what} answers {answer.status} to {whom}")
        is_private = is_allowed and not endpoint.allows("visitor", self.world.stage)
        if is_private and FOR_SHARED_CACHES.search(answer.headers.get("Cache-Control", "")):
            self._note(role, f"{what} lets a proxy keep it")

    def _note(self, role, fault):
        self.faults[fault].append(f"{role} at {self.world.stage}")


def _askers(endpoint):
    """Pairs of a role and whether it asks by its session. A public operation takes a token or a session."""
    is_public_operation = endpoint.is_api and endpoint.allows("visitor", STAGES[-1])
    if not is_public_operation:
        return [(role, False) for role in endpoint.roles]
    by_token = [(role, False) for role in endpoint.roles if role != "visitor"]
    by_session = [(role, True) for role in endpoint.roles]
    return by_token + by_session
