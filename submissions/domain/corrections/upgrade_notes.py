"""What follows from an upgrade of one split: what the organizers are told, and what becomes of their proposal."""

from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from scoring.refusal import count
from submissions.domain.background import jobs
from submissions.domain.corrections import proposals
from submissions.domain.datasets import released_ids, unread
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Edition, Job, Role, Score, Split
from submissions.models.datasets.edition import final_under

TOLERANCE = 1e-9


def record(old: Edition, new: Edition) -> str:
    changes = _changes(old, new)
    notes = [note for note in new.leaks + new.warnings if note not in old.leaks + old.warnings] + changes
    Edition.objects.filter(pk=new.pk).update(warnings=new.warnings + changes)
    if new.split == Split.TEST:
        _renew_proposal(old, new)
    return _log(new.corpus, " ".join([f"Rescored {new} with the new scorer.", *notes]))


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


def leave_in_force(old: Edition, cause: str) -> str:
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
