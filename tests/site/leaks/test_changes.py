"""Requests that change data, sent by those who may not."""

from contextlib import contextmanager
from dataclasses import replace

import pytest
from django.apps import apps
from django.db import connection, transaction

from submissions.models import Use
from tests.site.leaks.changes import CHANGES
from tests.site.leaks.roles import ROLES, STAGES
from tests.site.leaks.routes import ROUTES
from tests.site.leaks.walk import Walk

BOOKKEEPING = {"expire_date", "session_data", "session_key", "last_login", "used_at"}
MODELS = apps.get_models(include_auto_created=True)


def contents(model):
    """A refused upload still counts towards the limit a minute."""
    columns = [own.attname for own in model._meta.concrete_fields if own.name not in BOOKKEEPING]
    rows = model.objects.exclude(kind=Use.Kind.UPLOAD) if model is Use else model.objects.all()
    return list(rows.order_by("pk").values_list(*columns)) if columns else []


class Trial:
    """Sends requests at one stage, and takes back whatever each has changed."""

    def __init__(self, world, stage):
        world.go_to(stage)
        for role in [*ROLES, "administrator"]:
            world.client(role)
        self.world, self.walk = world, Walk(world)
        self.before = {model: contents(model) for model in MODELS}

    def send(self, role, row, **options):
        """The answer, and whether the database has changed."""
        with transaction.atomic(), self._writes() as writes:
            answer = self.world.ask(role, row, **options)
            written = [model for model in MODELS if any(f'"{model._meta.db_table}"' in sql for sql in writes)]
            has_changed = any(contents(model) != self.before[model] for model in written)
            transaction.set_rollback(True)
        if has_changed:
            self.world.sign_in(role)  # Its session may have been replaced.
        self.walk.search(role, row, answer)
        return answer, has_changed

    @contextmanager
    def _writes(self):
        writes = []

        def note(execute, sql, *rest):
            if not sql.startswith(("SELECT", "SAVEPOINT", "RELEASE", "ROLLBACK")):
                writes.append(sql)
            return execute(sql, *rest)

        with connection.execute_wrapper(note):
            yield writes


@pytest.mark.takes(seconds=12)
def test_only_those_who_may_change_something_can(world):
    faults, unproven = [], {row for row in CHANGES if row.who}
    for stage in STAGES:
        trial = Trial(world, stage)
        for row in CHANGES:
            for role in row.roles:
                if (role, stage) not in row.who:
                    faults += [f"{row}: {role} at {stage}"] * trial.send(role, row)[1]
                elif row in unproven and trial.send(role, row)[1]:
                    unproven.remove(row)
        assert not trial.walk.faults, trial.walk.report

    assert not faults, "\n".join(faults)
    assert sorted(map(str, unproven)) == [], "These change nothing for anyone, so they test nothing."


def test_a_session_changes_nothing_through_the_api(world):
    """The API has no check against forged requests."""
    trial = Trial(world, "test_release")
    for row in (row for row in CHANGES if row.is_api):
        role = next(role for role in ROLES if (role, "test_release") in row.who)
        answer, has_changed = trial.send(role, row, by_session=True)
        assert (answer.status, has_changed) == (401, False), row


def test_no_other_method_opens_what_is_closed(world):
    trial = Trial(world, "deadline")
    for row in (row for row in ROUTES if not row.is_api):
        refused = [role for role in ROLES if (role, "deadline") not in row.who]
        for method in ["HEAD", "POST", "PUT", "DELETE"] if refused else []:
            answer, has_changed = trial.send(refused[0], replace(row, method=method))
            assert (answer.is_refusal, has_changed) == (True, False), (method, str(row), refused[0])

    assert not trial.walk.faults, trial.walk.report


def test_nothing_is_reached_through_the_address_of_another_bakeoff(world):
    """The other organizer has every right in their own bakeoff, and names this one's objects there."""
    trial = Trial(world, "truth_release")
    for row in ROUTES + CHANGES:
        names = " ".join([row.address, *row.data.values()]).replace("{text}", "")
        if "{slug}" in names and "{" in names.replace("{slug}", ""):
            answer, has_changed = trial.send("other organizer", row, slug="autumn")
            assert (answer.is_refusal, has_changed) == (True, False), str(row)

    assert not trial.walk.faults, trial.walk.report
