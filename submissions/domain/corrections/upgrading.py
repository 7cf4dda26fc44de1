"""Giving the editions of an older scorer their successors. An input that teams have stays as it is."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import replace

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.utils import timezone

from scoring import File, Refusal
from scoring.refusal import count
from submissions.domain.background import jobs, leases
from submissions.domain.background.jobs import Progress
from submissions.domain.corrections import proposals, rescoring
from submissions.domain.datasets import editions, hidden_truth, released_ids, reproducing, unread
from submissions.domain.datasets.sources import Sources
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Edition, Job, Role, Run, Score, Split, State
from submissions.models.datasets.edition import final_under

logger = logging.getLogger(__name__)

TOLERANCE = 1e-9


def outdated() -> list[Edition]:
    """The editions in force that another version of their scorer made, and that this one has not refused."""
    current = Edition.objects.filter(is_current=True).select_related("corpus__bakeoff").order_by("pk")
    return [
        edition
        for edition in current
        if edition.is_outdated and edition.refused_by_version != edition.corpus.task_class.version
    ]


def upgrade_outdated(say: Callable[[str], None]) -> None:
    """An edition that can have no successor stays in force, and stops no other."""
    old_editions = outdated()
    for old in old_editions:
        try:
            say(_upgrade(old))
        except Refusal as refusal:
            say(_leave_in_force(old, str(refusal)))
        except leases.OUTAGES:
            raise
        except Exception as error:
            logger.exception("Upgrading %s failed", old)
            say(_leave_in_force(old, f"The fault is the site's. {leases.describe(error)}"))
    for bakeoff in {old.corpus.bakeoff for old in old_editions}:
        hidden_truth.note_leaks(bakeoff)


def _upgrade(old: Edition) -> str:
    corpus = old.corpus
    split = Split(old.split)
    sources = replace(Sources.of(old), earlier=released_ids.earlier_release(corpus, split))
    old_statistics = dict(old.statistics)

    def read_runs() -> Iterator[tuple[str, File]]:
        runs = Run.objects.on(split).filter(entry__corpus=corpus)
        for run in runs.exclude(state=State.FAILED).order_by("pk"):
            yield str(run), run.read()

    draft = reproducing.draft(sources, read_runs, lambda new: new.statistics == old_statistics, Progress())
    new = rescoring.rescore_all(editions.save(corpus, split, draft))
    changes = _changes(old, new)
    notes = [note for note in new.leaks + new.warnings if note not in old.leaks + old.warnings] + changes
    with transaction.atomic():
        Edition.objects.filter(pk=new.pk).update(warnings=new.warnings + changes)
        rescoring.switch(corpus, [new, *corpus.editions.filter(is_current=True).exclude(split=split)])
        if split == Split.TEST:
            _renew_proposal(old, new)
        return _log(corpus, " ".join([f"Rescored {new} with the new scorer.", *notes]))


def _changes(old: Edition, new: Edition) -> list[str]:
    before = _final_scores(old)
    after = _final_scores(new)
    changed = [run for run in before.keys() & after.keys() if not _is_close(before[run], after[run])]
    changes = []
    if changed:
        changes.append(f"The upgrade changed the score of {count(len(changed), 'run')}.")
    if old.files.get(role=Role.INPUT).sha256 != new.files.get(role=Role.INPUT).sha256:
        changes.append("The input was not released yet, and the upgrade derived it afresh.")
    return changes


def _final_scores(whole: Edition) -> dict[int | None, float | None]:
    scores = Score.objects.filter(final_under(whole))
    return dict(scores.exclude(run=None).values_list("run", "value"))


def _is_close(first: float | None, second: float | None) -> bool:
    return first is second if first is None or second is None else abs(first - second) <= TOLERANCE


def _renew_proposal(old: Edition, new: Edition) -> None:
    """A proposal builds on the data in force, so it gets what the upgrade has set, and is prepared again."""
    revision = proposals.pending(new.corpus)
    if revision is None:
        return
    revision.language = new.language if revision.language == old.language else revision.language
    pins = {option: value for option, value in new.options.items() if option not in old.options}
    revision.options = pins | revision.options
    if revision.job and revision.job.is_done:
        runs_scorer = new.corpus.task_class.takes_scorer
        revision.job = jobs.start(Job.Kind.PREPARE, new.corpus.bakeoff, revision.job.user, runs_scorer)
        revision.editions.clear()
    revision.save(update_fields=["language", "options", "job"])


@transaction.atomic
def _leave_in_force(old: Edition, cause: str) -> str:
    """Its tables and scores stay. An input that no team has yet may give answers away, so it is not offered."""
    is_released = released_ids.earlier_release(old.corpus, Split(old.split)) is not None
    if not is_released:
        old.copies.filter(role__in=[Role.INPUT, Role.SAMPLE]).delete()
    note = unread.why_waiting(cause, is_released)
    old.leaks = list(dict.fromkeys([*old.leaks, note]))
    old.refused_by_version = old.corpus.task_class.version
    old.save(update_fields=["leaks", "refused_by_version"])
    if old.split == Split.TEST:
        _renew_proposal(old, old)
    return _log(old.corpus, f"Could not upgrade {old}. {note}")


def _log(corpus: Corpus, text: str) -> str:
    audit_log.record(Viewer(corpus.bakeoff, AnonymousUser(), timezone.now()), text)
    return text
