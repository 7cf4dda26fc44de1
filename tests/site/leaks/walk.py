"""Asks for routes as each role, and notes every answer that the tables do not allow."""

import re
from collections import defaultdict

from submissions.models import Mail
from tests.site.leaks import secrets
from tests.site.leaks.answers import Answer
from tests.site.leaks.roles import STAGES

# The last stages before teams see scores, before everyone does, and before teams get the truth.
HOLDING_BACK = ["deadline", "scores_release", "results_public"]
FOR_SHARED_CACHES = re.compile("public|s-maxage")


class Walk:
    def __init__(self, world):
        self.world, self.secrets = world, secrets.of(world)
        self.faults = defaultdict(list)  # Where each was met.
        self.found = defaultdict(set)  # Who met each secret.
        self._tagged = defaultdict(dict)  # The body that came with each ETag, for whoever it was.
        self._mails_read = set()

    @property
    def report(self):
        return "\n".join(f"{fault}: {'; '.join(places)}" for fault, places in self.faults.items())

    def visit(self, rows):
        for row in (row for row in rows if self.world.stage in row.stages):
            # An operation that needs no token takes a browser's session too.
            takes_both = row.is_api and ("visitor", STAGES[-1]) in row.who
            for task in self.world.tasks if row.each and self.world.stage in HOLDING_BACK else [None]:
                for by_session in [False, True] if takes_both else [False]:
                    for role in row.roles:
                        if role != "visitor" or by_session or not takes_both:
                            self._visit(role, row, task, by_session)

    def read_mail(self):
        roles = {user.email: role for role, user in self.world.users.items()}
        alike = {"teammate": "team", "newcomer": "stranger"}
        for mail in Mail.objects.exclude(pk__in=self._mails_read).filter(recipient__in=roles):
            role = roles[mail.recipient]
            self.search(alike.get(role, role), f"The mail “{mail.subject}”", Answer.of_mail(mail))
            self._mails_read.add(mail.pk)

    def search(self, role, what, answer):
        for name, who in {self.secrets[word] for word in answer.holds(tuple(self.secrets))}:
            self.found[name].add(role)
            if (role, self.world.stage) not in who:
                self._note(role, f"{what} gives away {name}")

    def _visit(self, role, row, task, by_session):
        what, stage = f"{row} {task or ''}".strip(), self.world.stage
        answer, is_allowed = self.world.ask(role, row, task, by_session=by_session), (role, stage) in row.who
        self.search(role, what, answer)
        if answer.is_refusal == is_allowed or answer.status >= 500:
            self._note(role, f"{what} answers {answer.status} to those who may{' not' * (not is_allowed)}")
        is_private = is_allowed and ("visitor", stage) not in row.who
        if is_private and FOR_SHARED_CACHES.search(answer.headers.get("Cache-Control", "")):
            self._note(role, f"{what} lets a proxy keep it")

        tagged = self._tagged[row, task]
        if foreign := [tag for tag, files in tagged.items() if files != answer.files]:
            again = self.world.ask(
                role, row, task, by_session=by_session, headers={"If-None-Match": ", ".join(foreign)}
            )
            self.search(role, what, again)
            if again.status != answer.status:
                self._note(role, f"{what} answers {again.status} to the ETag of another body")
        if "ETag" in answer.headers:
            tagged[answer.headers["ETag"]] = answer.files

    def _note(self, role, fault):
        self.faults[fault].append(f"{role} at {self.world.stage}")
