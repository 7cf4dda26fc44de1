"""The database's stamps, and what processes remember by them."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection, transaction
from django.urls import reverse

from submissions.domain.caching import stamps, until_changed
from submissions.models import Corpus, Run, Stamp, State, Team
from submissions.models.caching import scopes, triggers
from submissions.models.caching.stamp import EVERYTHING_ELSE
from tests.bakeoffs import run_text
from tests.site.addresses import RESULTS
from tests.site.browser import Browser
from tests.site.mishaps import at_once
from tests.site.people import Participant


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


def test_no_write_in_one_bakeoff_renews_a_stamp_of_another(ann, crowd):
    ann.submit()
    of_ann = stamps.scopes([ann.entry.corpus])
    of_crowd = stamps.scopes([crowd.corpus])
    for model in apps.get_app_config("submissions").get_models(include_auto_created=True):
        if model._meta.db_table not in triggers.watched_tables():
            continue
        assert EVERYTHING_ELSE not in scopes.of_write(model, "INSERT", "NEW"), model
        for record in filter(
            None, [model.objects.order_by("pk").first(), model.objects.order_by("pk").last()]
        ):
            before = stamps.tokens(of_ann), stamps.tokens(of_crowd)
            model.objects.filter(pk=record.pk).update(id=record.pk)
            assert (stamps.tokens(of_ann) != before[0]) != (stamps.tokens(of_crowd) != before[1]), record


def test_a_table_stays_cached_while_people_come_and_other_bakeoffs_come_and_go(
    ann, load, client, clock, django_assert_num_queries
):
    ann.submit()
    clock.to("results_public")
    page = client.get(RESULTS).text

    other = load(slug="autumn", runs=[{"team": "Alder", "text": run_text()}]).bakeoff
    newcomer = Participant("newcomer", other)
    newcomer.submit(round="post")
    other.organizers.add(newcomer.user)
    visitor = Browser()
    account = {"email": "new@example.org", "password1": "a long password", "password2": "a long password"}
    visitor.post(reverse("account_signup"), account)
    visitor.force_login(User.objects.get(email="new@example.org"))
    assert ann.get("/").status_code == 200
    load(slug="winter").bakeoff.delete()

    with django_assert_num_queries(1):
        assert client.get(RESULTS).text == page


def test_only_a_new_run_and_its_first_score_are_arrivals(ann):
    lasting = stamps.without_arrivals(stamps.scopes([ann.entry.corpus]))
    before = stamps.tokens(lasting)
    scored = ann.submit()
    waiting = ann.admit(label="b")
    assert stamps.tokens(lasting) == before

    for change in (
        lambda: Run.objects.filter(pk=waiting.pk).update(withdrawn_at=waiting.received_at),
        lambda: Run.objects.filter(pk=waiting.pk).update(state=State.FAILED),
        lambda: Run.objects.filter(pk=scored.pk).update(state=State.WAITING),
        lambda: scored.scores.update(value=0),
        lambda: scored.scores.all().delete(),
        waiting.delete,
    ):
        before = stamps.tokens(lasting)
        change()
        assert stamps.tokens(lasting) != before
