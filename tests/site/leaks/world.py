"""A bakeoff with something of everything to hide, and a person in each role.

It is built as a draft with all its runs, as an imported archive is, so no early stage passes for want of data.
"""

from datetime import timedelta
from unittest import mock

import tomli_w
from django.contrib.auth.models import User

from scoring import File, Scorer
from submissions.domain.accounts import api_tokens, bootstrap
from submissions.domain.corrections import proposals
from submissions.domain.mail import scheduled
from submissions.domain.organizing import drafting, organizers, pages_and_news, rulings
from submissions.domain.results import truth_audit
from submissions.domain.rules import agreements
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import batch_upload, intake, team_actions
from submissions.domain.teams import decisions, members, registration
from submissions.exchange import exports, loading, manifest
from submissions.models import Role, Round, Split
from tests import bakeoffs
from tests.site.browser import Browser
from tests.site.conftest import upload, work
from tests.site.leaks import corpora
from tests.site.leaks.answers import Answer
from tests.site.leaks.corpora import marked
from tests.site.leaks.roles import ROLES, STAGES

DATES = {
    name: bakeoffs.START + timedelta(days) for name, days in (bakeoffs.DAYS | {"truth_release": 60}).items()
}
ENCODINGS = {"label": "cp950", "qa": "gb18030", "mt": "big5hkscs"}
# The team has entered it without accepting its licence, and the other team has not entered it.
FISH = {"task": "ws", "slug": "fish", "title": "Fish", "truth": "fish.txt", "licence": "Ask first."}
PASSWORD = "a long password"
SITE = "http://testserver"
FILE_FIELDS = {"file", "files"}


class World:
    def __init__(self, clock, tasks=corpora.TASKS[:4], *, quality=0, **editions):
        """`quality` changes the team's runs, and `editions` the hidden answers."""
        self.clock, self.tasks, self.stage, self._clients = clock, tasks, "draft", {}
        clock.now = DATES["registration_opens"]
        names = [*ROLES[:-1], "administrator", "teammate", "newcomer"]
        self.users = {
            name: bootstrap.ensure_account(
                f"{name.replace(' ', '.')}@of.example.org", PASSWORD, administrator=name == "administrator"
            )
            for name in names
        }
        User.objects.update(date_joined=clock.now)  # Its default is the real time.
        self.tokens = {name: api_tokens.create(user, "Laptop") for name, user in self.users.items()}
        self.files = {task: corpora.files(task, **editions) for task in tasks}
        self.bakeoff = self._draft("spring", "organizer", self.files)
        self.ids = {"slug": "spring", "setup": bootstrap.setup_token()}
        self._add_neighbour()
        self._add_teams()
        self.ids_by_task = {task: self._add_runs(task, quality) for task in tasks}
        self._add_exceptions()
        self._add_organizing()
        self.clock.now = DATES["truth_release"]  # A draft is hidden whatever its dates say.

    def viewer(self, name="organizer"):
        return Viewer(self.bakeoff, self.users[name], self.clock.now)

    def go_to(self, stage):
        """To its last second, when the next release is nearest."""
        if self.stage == "draft" and stage != "draft":
            drafting.publish(self.viewer())
            self.bakeoff.refresh_from_db()
            self.propose("qa", corpora.truth("qa", 0, marked("proposed answers"), "AB", marked("test input")))
            self._leave_a_job_waiting()
        for client in self._clients.values():
            client.logout()
        ends = DATES.get([*STAGES, None][STAGES.index(stage) + 1], DATES["truth_release"] + timedelta(10))
        self.clock.now, self.stage, self._clients = ends - timedelta(seconds=1), stage, {}
        scheduled.sweep()

    def ask(self, role, row, task=None, *, by_session=False, headers=None, follow=False, **other_ids):
        """The API is asked by token alone, and pages by session alone."""
        ids = self.ids | self.ids_by_task[task or self.tasks[0]] | other_ids
        address, headers = row.address.format(**ids), row.headers | (headers or {})
        data = {key.format(**ids): value.format(**ids) for key, value in row.data.items()}
        by_token = row.is_api and not by_session and role != "visitor"
        if by_token:
            headers["Authorization"] = f"Bearer {self.tokens[role]}"
        options = (
            {"content_type": "application/json"} if row.is_api and row.method not in ("GET", "HEAD") else {}
        )
        if files := {key: upload("run.txt", data[key]) for key in FILE_FIELDS & data.keys()}:
            data, options = data | files, {}
        send = getattr(self.client("visitor" if by_token else role), row.method.lower())
        return Answer.of(send(address, data, headers=headers, follow=follow, **options))

    def client(self, role):
        if role not in self._clients:
            self.sign_in(role)
        return self._clients[role]

    def sign_in(self, role):
        self._clients[role] = Browser()
        if role != "visitor":
            self._clients[role].force_login(self.users[role])

    def export(self, kind):
        job = exports.start(self.viewer(), exports.Kind(kind), SITE)
        work()
        return job.pk

    def propose(self, task, truth):
        changes = {(Split.TEST, Role.TRUTH): [File("corrected.txt", truth.encode())]}
        proposals.propose(
            self.viewer(), self.bakeoff.corpora.get(task=task), changes, "", ENCODINGS[task], {}
        )
        work()

    def apply(self, task):
        proposals.apply(
            self.viewer(), proposals.pending(self.bakeoff.corpora.get(task=task)), "A slip is mended."
        )
        work()

    def admit(self, name, task, round, label, text):
        entry = self.teams[name].entries.get(corpus__task=task, corpus__slug="birds", track="closed")
        opens = {"practice": "training_release", "evaluation": "test_release", "post": "results_public"}
        self.clock.now = DATES[opens[round]]
        file = File(f"{self.words[name]}.txt", text.encode())
        sent = {"received_at": self.clock.now, "uploaded_by": self.users[name]}
        return intake.admit(entry, Round(round), label, file, declaration="None." * (label == "b"), **sent)

    def _draft(self, slug, organizer, files):
        stored = {f"{task}/{key}": text for task, own in files.items() for key, text in own.items()}
        sections = [
            {"task": task, "slug": "birds", "title": "Birds", "guidelines_file": "guidelines.txt"}
            | {"encoding": ENCODINGS.get(task, "utf-8"), "withhold_development": task == "qa"}
            | {"licence": "For research." * (task == "label")}
            | {key: f"{task}/{key}" for key in own}
            for task, own in files.items()
        ]
        keys = {
            "slug": slug,
            "title": slug.title(),
            "description": f"The call of {slug}.",
            "rules": "Be fair.",
            "schedule": DATES,
            "quotas": {"evaluation": {"total": 20}},
            "quota": [{"round": "post", "track": "open", "total": 1}],
            "page": [{"slug": "faq", "title": "Questions", "body": "Ask us."}],
            "corpus": [*sections, FISH],
        }
        parsed = manifest.parse(File("bakeoff.toml", tomli_w.dumps(keys).encode()))
        loading.ensure_bakeoff(parsed, is_published=False).organizers.add(self.users[organizer])
        stored |= {"guidelines.txt": "Mark the birds.", "fish.txt": bakeoffs.TRUTH}
        return loading.load_manifest(parsed, lambda name: File(name, stored[name].encode())).bakeoff

    def _add_neighbour(self):
        """The other organizer's bakeoff, in which they have a team too."""
        user = self.users["other organizer"]
        autumn = self._draft("autumn", "other organizer", {})
        drafting.publish(Viewer(autumn, user, self.clock.now))
        registration.create_team(autumn, user, "Neighbours", self.clock.now)
        user.user_permissions.add(organizers.creation_permission())

    def _add_teams(self):
        now, bakeoff = self.clock.now, self.bakeoff
        licensed, unaccepted = bakeoff.corpora.get(task="label"), bakeoff.corpora.get(slug="fish")
        self.words = {"team": marked("the team's runs"), "other team": marked("the other team's runs")}
        self.teams = {
            role: registration.create_team(
                bakeoff,
                self.users[role],
                name,
                now,
                description=f"{name}'s system.",
                affiliation=f"{name} Lab",
            )
            for role, name in {"other team": "Rowan", "team": "Alder", "newcomer": "Hazel"}.items()
        }
        for role in self.words:
            for corpus in bakeoff.corpora.filter(slug="birds"):
                registration.enter(self.teams[role], corpus, "closed", now)
            agreements.accept_licence(self.viewer(role), licensed, agreements.licence_digest(licensed))
        registration.enter(self.teams["team"], unaccepted, "closed", now)
        registration.enter(self.teams["team"], bakeoff.corpora.get(task="qa"), "open", now)
        members.join(self.teams["team"], self.users["teammate"])
        decisions.decline(self.viewer(), self.teams["newcomer"], "Too late.")
        self.ids |= {
            "team": self.teams["team"].number,
            "member": self.users["teammate"].memberships.get().pk,
            "declined": self.teams["newcomer"].pk,
            "invitation": self.teams["newcomer"].invitation,
            "licence": agreements.licence_digest(unaccepted),
            "token": self.users["team"].tokens.get().pk,
            "stranger": self.users["stranger"].pk,
        }

    def _add_runs(self, task, quality):
        own, other = self.words["team"], self.words["other team"]
        runs = {
            "practice": ("team", "practice", "a", own, 0),
            "run": ("team", "evaluation", "a", own, quality),
            "second": ("team", "evaluation", "b", own, 1 + 2 * quality),
            "others": ("other team", "evaluation", "a", other, 2),
            "post": ("team", "post", "a", own, 2 + quality),
        }
        return {
            name: self.admit(role, task, round, label, corpora.run(task, word, level, round)).pk
            for name, (role, round, label, word, level) in runs.items()
        } | {"corpus": f"{task}/birds", "text": corpora.run(task, "new", 3)}

    def _add_exceptions(self):
        """Runs that no table lists, and a file that waits for the team's answer."""
        task, word = self.tasks[0], self.words["team"]
        work()
        failed = self.admit("team", task, "evaluation", "c", corpora.run(task, word))
        with mock.patch.object(Scorer, "score", side_effect=ValueError(marked("test answers"))):
            work()
        withdrawn = self.admit("team", task, "evaluation", "d", corpora.run(task, word))
        team_actions.withdraw(withdrawn, self.clock.now)
        waiting = File(f"{word}.txt", corpora.run(task, word).encode())
        sent = batch_upload.receive(
            self.viewer("team"), [waiting], Round.EVALUATION, declaration="", is_automatic=True
        )
        self.ids |= {
            "failed": failed.pk,
            "withdrawn": withdrawn.pk,
            "upload": sent.pk,
            "part": sent.parts.get().pk,
            "withheld": self.ids_by_task["qa"]["practice"],
        }

    def _add_organizing(self):
        organizer, team = self.viewer(), self.teams["team"]
        pages_and_news.announce(organizer, title="Welcome", body="Good luck.", is_mailed=True)
        decisions.grant_attempts(
            organizer, list(team.entries.all()), Round.EVALUATION, 1, "Their disk broke."
        )
        if "ner" in self.tasks:
            run = self.teams["other team"].entries.get(corpus__task="ner").runs.get()
            rulings.add_extra_row(organizer, run, {"b": "A"}, "Two names for one type.")
        truth_audit.start(organizer, self.bakeoff.corpora.get(task="label"))
        self.unused_invitation = organizers.invite(organizer, "colleague@example.org")
        self.clock.now = DATES["truth_release"] + timedelta(9)  # So that the next is valid at every stage.
        invitation = organizers.invite(self.viewer(), self.users["stranger"].email)
        self.ids |= {
            "page": self.bakeoff.pages.get().pk,
            "news": self.bakeoff.announcements.get().pk,
            "quota": self.bakeoff.special_quotas.get().pk,
            "organizer_invitation": invitation.token,
            "archive": self.export("archive"),
            "report": self.export("report"),
        }
        self._leave_a_job_waiting()

    def _leave_a_job_waiting(self):
        corpus = self.bakeoff.corpora.get(task="qa")
        truth_audit.start(self.viewer(), corpus)
        self.ids["job"] = truth_audit.latest(corpus).pk
