"""The same bakeoff twice, but for one secret. Those who may not know it cannot tell the two apart."""

import difflib
import re
from dataclasses import replace

import pytest
from django.apps import apps
from django.core.cache import caches
from django.core.management.color import no_style
from django.db import connection, transaction

from submissions.models import Mail, Run
from tests.site.leaks import corpora, routes
from tests.site.leaks.answers import Answer
from tests.site.leaks.roles import ROLES, teams
from tests.site.leaks.rows import API, B, get, post
from tests.site.leaks.world import World

ROWS = [row for row in routes.ROUTES if row not in routes.ALLAUTH + routes.ORGANIZING]
ENTRY = "/entries/{corpus}/closed"
SCORE = get(API + "/runs/{run}", teams())
OUTSIDERS = ["other organizer", "stranger", "visitor"]
RANDOM_HEADERS = {"Expires", "Set-Cookie csrftoken"}


class Diary(dict):
    """All that one twin has answered."""

    def __init__(self, world):
        self.world = world

    def ask(self, role, row, task=None, **options):
        answer = self.world.ask(role, row, task, follow=row.method != "GET", **options)
        self._keep(f"{row} {task or ''}, for {role}", answer)
        return answer

    def fetch(self, roles, rows=ROWS):
        """The first role, who may see the most, asks for every task's corpus."""
        for row in (row for row in rows if self.world.stage in row.stages):
            for task in self.world.tasks if row.each else [None]:
                # The organizer warms the caches of whatever becomes public.
                if ("visitor", "results_public") in row.who and not task:
                    self.world.ask("organizer", row)
                for role in roles if task in (None, self.world.tasks[0]) else roles[:1]:
                    self.ask(role, row, task)

    def read_mail(self, roles):
        addresses = [self.world.users[role].email for role in roles if role != "visitor"]
        for mail in Mail.objects.filter(recipient__in=addresses).order_by("pk"):
            self._keep("Mail", Answer.of_mail(mail))

    def _keep(self, what, answer):
        links = [team.invitation for team in self.world.teams.values()]
        links += [self.world.ids["organizer_invitation"], *self.world.ids["setup"].split(":")]
        headers = [
            f"{name}: {'' if name in RANDOM_HEADERS else value}" for name, value in answer.headers.items()
        ]
        files = [f"{name}\n{data.decode(errors='backslashreplace')}" for name, data in answer.files.items()]
        text = "\n".join([str(answer.status), *headers, *files])
        self[f"{len(self)}. {what} at {self.world.stage}"] = re.sub("|".join(links), "LINK", text)


def twins(clock, story, tasks, **secret):
    """Both have the same clock and the same ids, so that only what is random need be left out."""
    diaries, proofs = [], []
    for difference in ({}, secret):
        with transaction.atomic():
            with connection.cursor() as cursor:
                for statement in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
                    cursor.execute(statement)
                if connection.vendor == "sqlite":
                    # PostgreSQL's order can change by chance. Here a query that lacks one always shows.
                    cursor.execute(f"PRAGMA reverse_unordered_selects = {int(not difference)}")
            diaries.append(Diary(World(clock, tasks, **difference)))
            proofs.append(story(diaries[-1]))
            transaction.set_rollback(True)
        for cache in caches.all():
            cache.clear()

    for (what, first), second in zip(diaries[0].items(), diaries[1].values(), strict=False):
        lines = difflib.unified_diff(first.splitlines(), second.splitlines(), n=0)
        assert first == second, "\n".join([what, *lines])
    assert list(diaries[0]) == list(diaries[1])
    # What a story returns does depend on the secret, or the twins would be alike for want of one.
    assert all(first != second for first, second in zip(*proofs, strict=True))


def upload_everything(diary, task, round):
    """As checks and as runs: the sample, a run with classes that only one truth has, and two faulty files."""
    split = "development" if round == "practice" else "test"
    sample = diary.ask("team", get(B + f"/data/{{corpus}}/{split}-sample", teams()), task).files[""].decode()
    run = corpora.run(task, corpora.marked("test classes"), 1)
    form = {"round": round, "automatic": "true", "file": "{text}"}
    on_the_page, by_api = post(B + ENTRY + "/", teams(), **form), post(API + ENTRY + "/runs", teams(), **form)
    check = replace(by_api, address=API + ENTRY + "/checks")

    assert diary.ask("team", by_api, task, text=sample).status == 201
    assert diary.ask("team", check, task, text=run).status == 200
    assert diary.ask("team", on_the_page, task, text=run).status == 200
    assert diary.ask("team", check, task, text="other text\n").status == 400
    assert diary.ask("team", by_api, task, text=run[: len(run) // 2]).status == 400


@pytest.mark.slow
@pytest.mark.takes(seconds=20)
def test_nothing_depends_on_the_test_truth_until_it_is_released(clock):
    def story(diary):
        world = diary.world
        world.go_to("training_release")
        diary.fetch(["team"], [replace(row, each=False) for row in routes.PARTICIPANT])
        world.go_to("test_release")
        for task in world.tasks:
            upload_everything(diary, task, "evaluation")
            diary.ask("team", get(API + "/runs/{practice}/analysis", teams()), task)
        upload_everything(diary, "label", "practice")
        world.propose("label", world.files["label"]["truth"] + "\n")
        world.apply("label")
        assert not Run.objects.unfinished()

        world.go_to("deadline")
        diary.fetch(["team", "other team"])
        diary.read_mail(ROLES[1:])
        world.go_to("scores_release")
        diary.fetch(OUTSIDERS)
        diary.read_mail(OUTSIDERS)
        return [world.ask("team", SCORE, task).files for task in world.tasks]

    twins(clock, story, corpora.TASKS, edition=1)


def test_nothing_depends_on_another_teams_runs_until_the_results_are_public(clock):
    def story(diary):
        world = diary.world
        world.go_to("scores_release")
        diary.fetch(["other team", "visitor"])
        diary.read_mail(["other team"])
        world.go_to("results_public")
        return [world.ask("visitor", get(API + "/results/{corpus}/closed", teams())).files]

    twins(clock, story, ["label", "qa"], quality=1)


def test_no_file_or_check_depends_on_withheld_development_truth(clock):
    """Its scores and its counts are public, so they are left out."""

    def story(diary):
        world = diary.world
        world.go_to("truth_release")
        for address in [B + "/data/{corpus}/kit.zip", B + "/data/{corpus}/SHA256SUMS", API + "/corpora"]:
            assert diary.ask("team", get(address, teams()), "qa").status == 200
        for text in [corpora.run("qa", "word"), '{"other": ""}']:
            diary.ask(
                "team",
                post(API + ENTRY + "/checks", teams(), round="practice", file="{text}"),
                "qa",
                text=text,
            )
        return [world.ask("team", get(API + "/runs/{withheld}", teams())).files]

    twins(clock, story, ["label", "qa"], withheld_edition=1)
