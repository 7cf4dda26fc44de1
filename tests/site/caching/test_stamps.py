"""The database's stamps, and what processes remember by them."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection, transaction

from submissions.domain.caching import stamps, until_changed
from submissions.models import Corpus, Round, Stamp, Team
from submissions.models.caching import triggers

SITE = stamps.scopes([])


def in_a_thread(work):
    def closing(*arguments):
        try:
            return work(*arguments)
        finally:
            connection.close()

    return closing


def test_a_write_to_any_watched_table_renews_a_stamp(ann, organizer):
    ann.submit()
    every, written = stamps.scopes(Corpus.objects.all()), set()
    for model in apps.get_app_config("submissions").get_models(include_auto_created=True):
        before = stamps.tokens(every)
        if model is not Stamp and (row := model.objects.first()):
            model.objects.filter(pk=row.pk).update(id=row.pk)
            assert (stamps.tokens(every) != before) == (model._meta.db_table in triggers.watched_tables()), (
                model
            )
            written.add(model._meta.model_name)
    assert {"run", "score", "team", "bakeoff_organizers", "mail"} <= written


def test_an_upload_and_its_scoring_renew_only_their_rounds_stamp(ann):
    def tokens():
        return [stamps.tokens(stamps.scopes([ann.entry.corpus], [round])) for round in Round]

    before = tokens()
    ann.submit()
    assert [old != new for old, new in zip(before, tokens(), strict=True)] == [False, True, False]


def test_what_was_remembered_in_a_transaction_goes_with_its_rollback(ann):
    def name():
        return until_changed.get_or_compute(lambda: Team.objects.get().name, SITE, "name")

    with transaction.atomic():
        Team.objects.update(name="Undone")
        assert name() == "Undone"
        transaction.set_rollback(True)
    Team.objects.update(description="As many writes as before.")
    assert name() == "Team ann"


@pytest.mark.django_db(transaction=True)
def test_nothing_is_remembered_during_a_migration_and_its_end_brings_the_triggers_back(ann):
    def name():
        return until_changed.get_or_compute(lambda: Team.objects.get().name, SITE, "name")

    assert name() == "Team ann"
    triggers.remove()
    for new in ("During", "Still during"):
        Team.objects.update(name=new)
        assert name() == new
    call_command("migrate", verbosity=0)
    tokens = stamps.tokens(SITE)
    assert name() == "Still during"
    call_command("migrate", verbosity=0)
    assert stamps.tokens(SITE) == tokens != frozenset()
    Team.objects.update(name="After")
    assert name() == "After"


@pytest.mark.django_db(transaction=True)
@pytest.mark.postgresql_only
def test_writers_do_not_wait_for_each_other_and_each_commit_shows(ann, bo):
    """SQLite has one writer at a time."""
    seen = [stamps.tokens(SITE)]

    @in_a_thread
    def overtake():
        Team.objects.filter(pk=bo.team.pk).update(name="Second")
        return stamps.tokens(SITE)

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        Team.objects.filter(pk=ann.team.pk).update(name="First")
        seen.append(pool.submit(overtake).result(30))
    seen.append(stamps.tokens(SITE))
    Team.objects.update(description="The connection's next transaction.")
    assert len({*seen, stamps.tokens(SITE)}) == 4


@pytest.mark.django_db(transaction=True)
def test_readers_who_come_together_compute_once():
    gate, computed = threading.Barrier(6), []

    def compute():
        computed.append(True)
        return Team.objects.count()

    @in_a_thread
    def read(_):
        gate.wait(30)
        return until_changed.get_or_compute(compute, SITE, "count")

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(read, range(6))) == [0] * 6
    assert len(computed) == 1
