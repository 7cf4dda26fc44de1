"""The database's stamps, and what processes remember by them."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection, transaction

from submissions.domain.caching import stamps, until_changed
from submissions.models import Corpus, Stamp, Team
from submissions.models.caching import triggers
from tests.site.mishaps import at_once


def site():
    """The scopes of all but runs."""
    return stamps.scopes(Corpus.objects.all(), [])


def remembered_name():
    return until_changed.get_or_compute(lambda: Team.objects.get().name, site(), "name")


def test_a_write_to_any_watched_table_renews_a_stamp(ann, organizer):
    ann.submit()
    every_scope = stamps.scopes(Corpus.objects.all())
    written = set()
    for model in apps.get_app_config("submissions").get_models(include_auto_created=True):
        record = model.objects.first()
        if model is Stamp or record is None:
            continue
        before = stamps.tokens(every_scope)
        model.objects.filter(pk=record.pk).update(id=record.pk)
        is_renewed = stamps.tokens(every_scope) != before
        assert is_renewed == (model._meta.db_table in triggers.watched_tables()), model
        written.add(model._meta.model_name)
    assert {"run", "score", "team", "bakeoff_organizers", "mail"} <= written


def test_an_upload_and_its_scoring_renew_only_their_rounds_stamp(ann):
    def tokens():
        return [
            stamps.tokens(stamps.scopes([ann.entry.corpus], [round])) for round in ann.entry.corpus.rounds
        ]

    before = tokens()
    ann.submit()
    assert [old != new for old, new in zip(before, tokens(), strict=True)] == [False, True, False]


def test_what_was_remembered_in_a_transaction_goes_with_its_rollback(ann):
    with transaction.atomic():
        Team.objects.update(name="Undone")
        assert remembered_name() == "Undone"
        transaction.set_rollback(True)
    Team.objects.update(description="As many writes as before.")
    assert remembered_name() == "Team ann"


@pytest.mark.django_db(transaction=True)
def test_nothing_is_remembered_during_a_migration_and_its_end_brings_the_triggers_back(ann):
    assert remembered_name() == "Team ann"
    triggers.remove()
    for new in ("During", "Still during"):
        Team.objects.update(name=new)
        assert remembered_name() == new
    call_command("migrate", verbosity=0)
    tokens = stamps.tokens(site())
    assert remembered_name() == "Still during"
    call_command("migrate", verbosity=0)
    assert stamps.tokens(site()) == tokens != frozenset()
    Team.objects.update(name="After")
    assert remembered_name() == "After"


@pytest.mark.django_db(transaction=True)
@pytest.mark.postgresql_only
def test_writers_do_not_wait_for_each_other_and_each_commit_shows(ann, bo):
    """SQLite has one writer at a time, so this cannot hold there."""

    watched = site()

    def overtake():
        with closing(connection):
            Team.objects.filter(pk=bo.team.pk).update(name="Second")
            return stamps.tokens(watched)

    seen = [stamps.tokens(watched)]
    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        Team.objects.filter(pk=ann.team.pk).update(name="First")
        seen.append(pool.submit(overtake).result(30))
    seen.append(stamps.tokens(watched))
    Team.objects.update(description="The connection's next transaction.")
    seen.append(stamps.tokens(watched))
    assert len(set(seen)) == 4


@pytest.mark.django_db(transaction=True)
def test_readers_who_come_together_compute_once():
    computed = []

    def compute():
        computed.append(True)
        return Team.objects.count()

    def read(reader):
        return until_changed.get_or_compute(compute, site(), "count")

    assert at_once(read, range(6)) == [0] * 6
    assert len(computed) == 1
