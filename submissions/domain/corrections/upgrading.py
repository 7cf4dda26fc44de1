"""Giving the editions of an older scorer their successors. An input that teams have stays as it is."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from celery.exceptions import SoftTimeLimitExceeded
from django.db import transaction
from django.db.models import Max
from django.utils import translation

from scoring import File, Refusal
from scoring.tasks.base import Release
from submissions.domain.background import jobs, leases
from submissions.domain.background.jobs import Progress
from submissions.domain.common import languages
from submissions.domain.corrections import rescoring, upgrade_notes
from submissions.domain.datasets import editions, hidden_truth, released_ids, reproducing, scorers
from submissions.domain.datasets.sources import Sources
from submissions.domain.runs.programs import failures
from submissions.models import Bakeoff, Corpus, Edition, Job, Run, Split, State
from submissions.models.datasets.edition import of_other_versions
from submissions.models.runs.run import RunQuerySet

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Outcome:
    """What is ready for one split, before any of it is in force."""

    old: Edition
    was_released: bool
    new: Edition | None = None
    cause: str = ""  # Why there is no successor.
    unfit: Sequence[tuple[Run, Refusal]] = ()  # Uploads that could not be checked when they came.


def outdated(bakeoff: Bakeoff | None = None) -> list[Edition]:
    """The editions in force that an earlier version of their scorer made, and that this one has not refused."""
    current = Edition.objects.filter(is_current=True)
    if bakeoff:
        current = current.filter(corpus__bakeoff=bakeoff)
    candidates = current.filter(of_other_versions()).select_related("corpus__bakeoff").order_by("pk")
    return [edition for edition in candidates if edition.awaits_upgrade]


def outdated_corpora(bakeoff: Bakeoff | None = None) -> list[Corpus]:
    return list(dict.fromkeys(edition.corpus for edition in outdated(bakeoff)))


def refuse_newer() -> None:
    """Older code must not take the scores back, as it would on a machine that has missed an upgrade."""
    for edition in Edition.objects.filter(of_other_versions(), is_current=True):
        if edition.scorer_version > edition.corpus.task_class.version:
            raise Refusal(f"A newer release has scored {edition}. Upgrade Bakeoff on this machine.")


def upgrade_outdated(say: Callable[[str], None]) -> None:
    """Here and now, for a command that needs the new editions."""
    refuse_newer()
    last_run = last_run_before()
    for corpus in outdated_corpora():
        for line in upgrade(corpus, Progress(), last_run):
            say(line)


def last_run_before() -> int:
    """The number of the last run that the earlier release admitted. An upgrade's jobs hand it on."""
    job = Job.objects.filter(kind=Job.Kind.UPGRADE).order_by("pk").first()
    return int(job.arguments["last_run"] if job else Run.objects.aggregate(pk=Max("pk", default=0))["pk"])


def upgrade(corpus: Corpus, progress: Progress, last_run: int) -> list[str]:
    """Rescore beside the old scores, and then switch both splits at once. Returns a line for each.

    The runs after the number `last_run` came during the upgrade. They have no say in how the data is read.
    """
    lines: list[str] = []
    while old_editions := [old for old in outdated(corpus.bakeoff) if old.corpus == corpus]:
        outcomes = [_prepare(old, progress, last_run) for old in old_editions]
        lines += _settle(corpus, outcomes)
    if not outdated(corpus.bakeoff):
        hidden_truth.note_leaks(corpus.bakeoff)
    return lines


def _prepare(old: Edition, progress: Progress, last_run: int) -> _Outcome:
    """An edition that can have no successor stays in force, and stops no other."""
    earlier = released_ids.earlier_release(old.corpus, Split(old.split))
    outcome = _Outcome(old, was_released=earlier is not None)
    try:
        new = _successor(old, earlier, progress, last_run)
        return replace(outcome, new=new, unfit=list(_unfit_uploads(new, progress, last_run)))
    except Refusal as refusal:
        return replace(outcome, cause=str(refusal))
    except (*leases.OUTAGES, jobs.Interruption, SoftTimeLimitExceeded):
        raise
    except Exception as error:
        logger.exception("Upgrading %s failed", old)
        return replace(outcome, cause=f"The fault is the site's. {leases.describe(error)}")


def _successor(old: Edition, earlier: Release | None, progress: Progress, last_run: int) -> Edition:
    sources = replace(Sources.of(old), earlier=earlier)
    old_statistics = dict(old.statistics)
    runs = _runs(old).filter(pk__lte=last_run).exclude(state=State.FAILED)

    def read_runs() -> Iterator[tuple[str, File]]:
        for run in runs.all():
            yield str(run), run.read()

    progress.expect(editions.DRAFT_STEPS + runs.count())
    draft = reproducing.draft(sources, read_runs, lambda new: new.statistics == old_statistics, progress)
    return rescoring.rescore_all(editions.save(old.corpus, Split(old.split), draft), progress)


def _unfit_uploads(new: Edition, progress: Progress, last_run: int) -> Iterator[tuple[Run, Refusal]]:
    for run in _runs(new).filter(pk__gt=last_run, state=State.WAITING):
        progress.begin(f"Checking the {run}")
        checker = scorers.checker(new, is_for_organizers=run.is_by_organizers)
        file = run.read()
        try:
            with translation.override(languages.of_uploader(run)):
                checker.check(file)
        except Refusal as refusal:
            yield run, refusal


def _runs(edition: Edition) -> RunQuerySet:
    return Run.objects.on(edition.split).filter(entry__corpus=edition.corpus).order_by("pk")


@transaction.atomic
def _settle(corpus: Corpus, outcomes: list[_Outcome]) -> list[str]:
    """It does nothing if an edition was replaced or its input released meanwhile. The caller then starts afresh."""
    current = list(corpus.editions.filter(is_current=True).select_for_update(no_key=True).order_by("pk"))
    corpus = Corpus.objects.get(pk=corpus.pk)  # Its dates may have moved.
    for outcome in outcomes:
        is_released = released_ids.earlier_release(corpus, Split(outcome.old.split)) is not None
        is_due = any(edition == outcome.old and edition.awaits_upgrade for edition in current)
        if not is_due or is_released != outcome.was_released:
            return []
    successors = {outcome.old: outcome.new for outcome in outcomes if outcome.new}
    if successors:
        rescoring.switch(corpus, [successors.get(edition, edition) for edition in current])
    for outcome in outcomes:
        for run, refusal in outcome.unfit:
            failures.refused(Run.objects.filter(pk=run.pk, state=State.WAITING), refusal)
    return [
        upgrade_notes.record(outcome.old, outcome.new)
        if outcome.new
        else upgrade_notes.leave_in_force(outcome.old, outcome.cause)
        for outcome in outcomes
    ]
