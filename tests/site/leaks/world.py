"""A bakeoff with a person in each role, which the tests move through its stages and send requests to."""

from datetime import timedelta

from scoring import File
from submissions.domain.corrections import proposals
from submissions.domain.mail import scheduled
from submissions.domain.organizing import drafting
from submissions.domain.results import truth_audit
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import exports
from submissions.models import Role, Split
from tests.site.browser import Browser
from tests.site.forms import upload
from tests.site.leaks import building, corpora
from tests.site.leaks.answers import Answer
from tests.site.leaks.building import DATES, ENCODINGS
from tests.site.leaks.corpora import marked
from tests.site.leaks.permissions.roles import STAGES
from tests.site.sequences.model.shapes import BLIND
from tests.site.steps import work

FILE_FIELDS = {"file", "files"}


class World:
    def __init__(self, clock, tasks=corpora.TASKS[:4], *, quality=0, shape=BLIND, kept=None, **editions):
        """`quality` changes the team's runs, and `editions` the hidden answers, but those `kept` by task."""
        self.shape = shape
        self.clock = clock
        self.tasks = tasks
        self.stage = "draft"
        self.files = {
            task: corpora.files(task, kept=kept[task] if kept else (), **editions) for task in tasks
        }
        self.bakeoff = None
        self.unused_invitation = None
        # These three are by role.
        self.users = {}
        self.tokens = {}
        self.teams = {}
        # These two fill the braces in an endpoint's address and data.
        self.ids = {}
        self.ids_by_task = {}
        self._clients = {}
        building.fill(self, quality)

    def viewer(self, role="organizer"):
        return Viewer(self.bakeoff, self.users[role], self.clock.now)

    def go_to(self, stage):
        """To its last second, when the next release is nearest."""
        if self.stage == "draft" and stage != "draft":
            drafting.publish(self.viewer())
            self.bakeoff.refresh_from_db()
            self.propose("qa", corpora.truth("qa", 0, marked("proposed answers"), "AB", marked("test input")))
            self.leave_a_job_waiting()
        for client in self._clients.values():
            client.logout()
        self._clients.clear()
        self.stage = stage
        self.clock.now = _end_of(stage) - timedelta(seconds=1)
        scheduled.sweep()

    def ask(self, role, endpoint, task=None, *, by_session=False, headers=None, follow=False, **other_ids):
        """The API is asked by token alone, and pages by session alone."""
        ids = self.ids | self.ids_by_task[task or self.tasks[0]] | other_ids
        data = {key.format(**ids): value.format(**ids) for key, value in endpoint.data.items()}
        files = {key: upload("run.txt", data[key]) for key in FILE_FIELDS & data.keys()}
        is_form = files or any(key.startswith("answer-") for key in data)
        options = {"follow": follow, "headers": endpoint.headers | (headers or {})}
        if endpoint.is_api and endpoint.method not in ("GET", "HEAD") and not is_form:
            options["content_type"] = "application/json"

        by_token = endpoint.is_api and not by_session and role != "visitor"
        if by_token:
            options["headers"]["Authorization"] = f"Bearer {self.tokens[role]}"
        client = self.client("visitor" if by_token else role)
        send = getattr(client, endpoint.method.lower())
        return Answer.of(send(endpoint.address.format(**ids), data | files, **options))

    def client(self, role):
        if role not in self._clients:
            self.sign_in(role)
        return self._clients[role]

    def sign_in(self, role):
        self._clients[role] = Browser()
        if role != "visitor":
            self._clients[role].force_login(self.users[role])

    def export(self, kind):
        job = exports.start(self.viewer(), exports.Kind(kind), "http://testserver")
        work()
        return job.pk

    def propose(self, task, truth):
        corpus = self.bakeoff.corpora.get(task=task)
        changes = {(Split.TEST, Role.TRUTH): [File("corrected.txt", truth.encode())]}
        proposals.propose(self.viewer(), corpus, changes, "", ENCODINGS[task], {})
        work()

    def apply(self, task):
        proposal = proposals.pending(self.bakeoff.corpora.get(task=task))
        proposals.apply(self.viewer(), proposal, "A slip is mended.")
        work()

    def leave_a_job_waiting(self):
        corpus = self.bakeoff.corpora.get(task="qa")
        truth_audit.start(self.viewer(), corpus)
        self.ids["job"] = truth_audit.latest(corpus).pk


def _end_of(stage):
    if stage == STAGES[-1]:
        return DATES[stage] + timedelta(10)
    next_stage = STAGES[STAGES.index(stage) + 1]
    # Publication has no date. A draft must be hidden even when every date has passed.
    return DATES.get(next_stage) or _end_of(STAGES[-1])
