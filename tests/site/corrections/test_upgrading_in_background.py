"""A new version of a scorer takes over while the site serves."""

from functools import partial

import pytest
from celery.exceptions import SoftTimeLimitExceeded
from django.core.management import CommandError

from scoring import Refusal
from scoring.tasks.ws import Segmentation
from submissions import tasks
from submissions.domain.background import leases
from submissions.domain.corrections import rescoring, upgrade_queue, upgrading
from submissions.domain.datasets import scorers
from submissions.domain.runs import scoring_queue
from submissions.management import database
from submissions.models import Corpus, Edition, Job, Revision, Role, Run, Score, Split, State
from submissions.models.stored_file import Damaged
from tests.bakeoffs import run_text
from tests.site.corrections.steps import PAGE, UNCHANGED_SETTINGS, apply, release_with_new_scorer
from tests.site.forms import upload
from tests.site.steps import table, work

DASHBOARD = "/b/spring/organize/"


@pytest.fixture
def new_release(monkeypatch):
    return partial(release_with_new_scorer, monkeypatch, Segmentation)


def new_scores():
    return Score.objects.filter(edition__scorer_version=9).exclude(run=None)


def versions_in_force():
    return set(Edition.objects.filter(is_current=True).values_list("scorer_version", flat=True))


def attempt():
    tasks.run_job(Job.objects.get(kind=Job.Kind.UPGRADE, state=State.WAITING).pk)


def after_each_score(monkeypatch, action):
    rescore_run = rescoring._rescore_run
    monkeypatch.setattr(rescoring, "_rescore_run", lambda *arguments: (rescore_run(*arguments), action()))


def test_the_old_scores_are_served_and_uploads_are_checked_and_wait(organizer, ann, bo, clock, new_release):
    first = ann.submit(run_text(10))
    old_versions = versions_in_force()
    assert "Corpora to rescore for this release: 1" in new_release()
    database.require_upgraded()
    assert versions_in_force() == old_versions
    assert "Still to come: ws/news" in " ".join(organizer.get(DASHBOARD).text.split())

    bo.upload("另 一 句\n")
    assert not bo.entry.runs.exists()
    assert "rescoring this corpus" in bo.upload(run_text(20)).text
    second = bo.entry.runs.get()
    assert second.notices == []
    assert not scoring_queue.ready(in_bulk=False).exists()
    assert not scoring_queue.score(second.pk)

    clock.to("results_public")
    assert pytest.approx(first.scores.get().value) in [row["metrics"].get("f1") for row in table()]
    for address in (first.get_absolute_url(), f"{first.get_absolute_url()}errors/"):
        assert "It will appear here by itself" in organizer.get(address).text

    work()
    assert versions_in_force() == {9}
    assert set(new_scores().values_list("run", flat=True)) == {first.pk, second.pk}
    assert second.scores.count() == 1
    assert "being rescored" not in organizer.get(DASHBOARD).text
    assert not Job.objects.filter(kind=Job.Kind.UPGRADE).exists()


def test_where_the_check_cannot_be_trusted_a_bad_upload_stops_nothing(ann, bo, new_release, monkeypatch):
    ann.submit(run_text(10))
    new_release()

    def refuse(*_):
        raise Refusal("It is read otherwise now.")

    with monkeypatch.context() as patch:
        patch.setattr(scorers, "_checker", refuse)
        assert "its check was put off" in bo.upload("另 一 句\n").text
        ann.upload(run_text(20))
    work()
    assert versions_in_force() == {9}
    assert set(ann.entry.runs.values_list("state", flat=True)) == {State.DONE}
    bad = bo.entry.runs.get()
    assert (bad.state, bad.uses_attempt, bad.notices) == (State.FAILED, False, [bad.error])


@pytest.mark.parametrize("end", [SoftTimeLimitExceeded, SystemExit])
def test_it_resumes_however_often_it_is_cut_off(ann, bo, new_release, monkeypatch, end):
    for wrong in range(1, leases.MOST_ATTEMPTS + 1):
        ann.submit(run_text(wrong))
    bo.submit(run_text(30))
    old_versions = versions_in_force()
    new_release()

    def cut_off():
        raise end

    after_each_score(monkeypatch, cut_off)
    for stored in range(1, 5):
        try:
            attempt()
        except SystemExit:
            new_release()
        assert (new_scores().count(), versions_in_force()) == (stored, old_versions)
    attempt()
    assert versions_in_force() == {9}


def test_a_proposal_waits_for_the_upgrade(organizer, ann, new_release):
    run = ann.submit(run_text(10))
    new_release()
    organizer.do(PAGE, "propose", **UNCHANGED_SETTINGS, **{"test-truth": upload("new.txt", run_text(10))})
    tasks.run_job(Revision.objects.get().job_id)
    assert upgrade_queue.AFTER_THE_UPGRADE in organizer.get(PAGE).text
    assert Revision.objects.get().job.attempts == 0
    work()
    apply(organizer)
    assert run.scores.get(edition__is_current=True).value == 1


def test_data_that_came_into_force_meanwhile_is_not_replaced(ann, new_release, monkeypatch):
    corpus = ann.submit(run_text(10)).entry.corpus
    old = corpus.edition(Split.TEST)
    new_release()

    def correct():
        corpus.editions.filter(pk=old.pk).update(is_current=False)
        fields = Edition.objects.values().get(pk=old.pk) | {"id": None, "fingerprint": "corrected"}
        corrected = Edition.objects.create(**fields | {"is_current": True, "scorer_version": 9})
        corrected.files.create(role=Role.INPUT, **old.file(Role.INPUT).stored)

    after_each_score(monkeypatch, correct)
    attempt()
    assert corpus.editions.get(split=Split.TEST, is_current=True).fingerprint == "corrected"
    assert upgrading.outdated() == []


def test_a_failed_job_is_shown_and_tried_again_at_the_next_start(organizer, ann, new_release):
    ann.submit(run_text(10))
    new_release()
    Job.objects.filter(kind=Job.Kind.UPGRADE).update(state=State.FAILED, error=leases.WORKER_LOST)
    upgrade_queue.advance()
    assert not Job.objects.filter(state=State.WAITING).exists()
    assert leases.WORKER_LOST in organizer.get(DASHBOARD).text
    new_release()
    work()
    assert Run.objects.get().scores.count() == 2


def test_a_corpus_that_is_stuck_holds_up_no_other(ann, new_release, monkeypatch):
    stuck = ann.submit(run_text(10)).entry.corpus
    other = Corpus.objects.create(**Corpus.objects.values().get() | {"id": None, "slug": "other"})
    new_release()
    monkeypatch.setattr(upgrading, "outdated_corpora", lambda: [stuck, other])
    upgrade_queue.advance()
    assert Job.objects.filter(kind=Job.Kind.UPGRADE).count() == 1

    def lose_a_file():
        raise Damaged("0" * 64)

    after_each_score(monkeypatch, lose_a_file)
    attempt()
    upgrade_queue.advance()
    waiting = Job.objects.filter(state=State.WAITING).order_by("pk")
    assert [job.arguments["corpus"] for job in waiting] == [stuck.pk, other.pk]


def test_older_code_neither_starts_nor_takes_the_scores_back(ann, new_release, monkeypatch):
    version = Segmentation.version
    ann.submit(run_text(10))
    new_release()
    work()
    monkeypatch.setattr(Segmentation, "version", version)
    with pytest.raises(CommandError, match="newer release"):
        database.require_upgraded()
    upgrade_queue.advance()
    assert not Job.objects.filter(state=State.WAITING).exists()
