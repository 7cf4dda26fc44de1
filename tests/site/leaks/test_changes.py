"""Requests that change data, sent by those who may not."""

import re
from contextlib import contextmanager
from dataclasses import replace

import pytest
from django.apps import apps
from django.db import connection, transaction

from submissions.models import Analysis, AnalysisBlock, Use
from tests.site.leaks.permissions.changes import CHANGES
from tests.site.leaks.permissions.roles import ROLES, STAGES
from tests.site.leaks.permissions.routes import ROUTES
from tests.site.leaks.walk import Walk

BOOKKEEPING = {"expire_date", "session_data", "session_key", "last_login", "used_at"}
# A stored analysis is no change: it is made for whoever first reads it.
MODELS = set(apps.get_models(include_auto_created=True)) - {Analysis, AnalysisBlock}


def contents(model):
    columns = [field.attname for field in model._meta.concrete_fields if field.name not in BOOKKEEPING]
    if not columns:
        return []
    records = model.objects.order_by("pk")
    if model is Use:  # A refused upload still counts towards the rate limit.
        records = records.exclude(kind=Use.Kind.UPLOAD)
    return list(records.values_list(*columns))


class Trial:
    """Sends requests at one stage, and takes back whatever each has changed."""

    def __init__(self, world, stage):
        world.go_to(stage)
        for role in [*ROLES, "administrator"]:
            world.sign_in(role)
        self.world = world
        self.walk = Walk(world)
        self.before = {model: contents(model) for model in MODELS}

    def send(self, role, endpoint, **options):
        """The answer, and whether the database has changed."""
        with transaction.atomic(), self._writes() as writes:
            answer = self.world.ask(role, endpoint, **options)
            written = [model for model in MODELS if any(f'"{model._meta.db_table}"' in sql for sql in writes)]
            has_changed = any(contents(model) != self.before[model] for model in written)
            transaction.set_rollback(True)
        if has_changed:
            self.world.sign_in(role)  # Its session may have been replaced.
        self.walk.search(role, endpoint, answer)
        return answer, has_changed

    def changes_data(self, role, endpoint):
        _, has_changed = self.send(role, endpoint)
        return has_changed

    def expect_refusal(self, role, endpoint, **ids):
        answer, has_changed = self.send(role, endpoint, **ids)
        assert answer.is_refusal, f"{endpoint}, for {role}"
        assert not has_changed, f"{endpoint}, for {role}"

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
def test_only_those_who_may_change_something_can(world, settings):
    settings.ACCOUNT_REAUTHENTICATION_REQUIRED = False  # As if everyone had just given their password again.
    faults = []
    unproven = {endpoint for endpoint in CHANGES if endpoint.who}
    for stage in STAGES:
        trial = Trial(world, stage)
        for endpoint in CHANGES:
            for role in endpoint.roles:
                if not endpoint.allows(role, stage):
                    if trial.changes_data(role, endpoint):
                        faults.append(f"{endpoint}: {role} at {stage}")
                elif endpoint in unproven and trial.changes_data(role, endpoint):
                    unproven.remove(endpoint)
        assert not trial.walk.faults, trial.walk.report

    assert not faults, "\n".join(faults)
    assert sorted(map(str, unproven)) == [], "These change nothing for anyone, so they test nothing."


def test_a_session_changes_nothing_through_the_api(world):
    """The API has no check against forged requests, so it must take only tokens."""
    trial = Trial(world, "test_release")
    operations = [endpoint for endpoint in CHANGES if endpoint.is_api]
    for operation in operations:
        role = next(role for role in ROLES if operation.allows(role, "test_release"))
        answer, has_changed = trial.send(role, operation, by_session=True)
        assert answer.status == 401, operation
        assert not has_changed, operation


def test_no_other_method_opens_what_is_closed(world):
    trial = Trial(world, "deadline")
    for endpoint in ROUTES:
        refused = [role for role in ROLES if not endpoint.allows(role, "deadline")]
        if refused and not endpoint.is_api:
            for method in ["HEAD", "POST", "PUT", "DELETE"]:
                trial.expect_refusal(refused[0], replace(endpoint, method=method))

    assert not trial.walk.faults, trial.walk.report


def test_nothing_is_reached_through_the_address_of_another_bakeoff(world):
    """The other organizer has every right in their own bakeoff, and names this one's objects there."""
    trial = Trial(world, "truth_release")
    for endpoint in ROUTES + CHANGES:
        ids = set(re.findall(r"\{(\w+)\}", " ".join([endpoint.address, *endpoint.data.values()])))
        if "slug" in ids and ids - {"slug", "text"}:
            trial.expect_refusal("other organizer", endpoint, slug="autumn")

    assert not trial.walk.faults, trial.walk.report
