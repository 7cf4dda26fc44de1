"""Scoring runs under a new edition, and putting it in the place of the current one."""

from django.db import transaction
from django.db.models import Q

from scoring import Refusal
from submissions.domain.background import jobs
from submissions.domain.background.jobs import Progress
from submissions.domain.common import languages
from submissions.domain.common.languages import ENGLISH
from submissions.domain.corrections import misfits
from submissions.domain.datasets import parts, scorers
from submissions.domain.runs import extra_rows, scoring_queue
from submissions.domain.runs.programs import rescoring as with_program
from submissions.models import (
    Corpus,
    Edition,
    Job,
    Run,
    Score,
    State,
)
from submissions.models.runs.run import RunQuerySet


def rescore(edition: Edition, progress: Progress) -> list[tuple[Run, Refusal]]:
    """Give each run a score beside its old ones. Returns the runs that fit the current input, but not this one."""
    parts.ensure(edition)
    runs = list(_without_score(edition).filter(Q(state=State.DONE) | misfits.MAY_RETURN).order_by("pk"))
    progress.expect(len(runs))
    has_program = edition.corpus.task_class.takes_scorer
    # A refusal here, as for a tokenizer that is not installed, is no run's fault.
    if runs:
        scorers.scorer(edition)
    if runs and has_program:
        with_program.prepare(edition)
    rescore_run = with_program.rescore if has_program else _rescore_run
    unfit = []
    for number, run in enumerate(runs, 1):
        progress.begin(f"Rescoring run {number:,} of {len(runs):,} on the {edition.split} data")
        try:
            rescore_run(run, edition)
        except Refusal as refusal:
            if run.is_done:
                unfit.append((run, refusal if has_program else _in_english(refusal, run, edition)))
    for row in extra_rows.without_score(edition).filter(run__in=Run.objects.scored_under([edition])):
        progress.begin(f"Rescoring the extra row with {row}")
        extra_rows.score(row, edition)
    return unfit


def _rescore_run(run: Run, edition: Edition) -> None:
    results = scoring_queue.results_of(run, edition)
    with transaction.atomic():
        for under, result in results.items():
            Score.objects.get_or_create(run=run, edition=under, defaults=Score.fields_of(result))


def rescore_all(edition: Edition, progress: Progress | None = None) -> Edition:
    """For work with no preview, where a run that does not fit must stop the change."""
    if unfit := rescore(edition, progress or Progress()):
        run, refusal = unfit[0]
        raise Refusal(
            f"The new data of {edition.corpus} was not applied, because the {run} does not fit it. {refusal}"
        )
    return edition


@transaction.atomic
def switch(corpus: Corpus, ready: list[Edition]) -> None:
    """Make these the corpus's current editions. Whatever has no score under them yet is queued."""
    new_ids = [edition.pk for edition in ready]
    for edition in ready:
        parts.ensure(edition)
    # This waits for any worker that is storing a score under an old edition, and stops later ones.
    corpus.editions.filter(is_current=True).exclude(pk__in=new_ids).update(is_current=False)
    corpus.editions.filter(pk__in=new_ids).update(is_current=True)
    for edition in ready:
        scoring_queue.start_over(_without_score(edition).exclude(state=State.FAILED))
        for row in extra_rows.without_score(edition):
            row.job = jobs.start(Job.Kind.MAP, corpus.bakeoff, None)
            row.save(update_fields=["job"])


def _in_english(refusal: Refusal, run: Run, edition: Edition) -> Refusal:
    """Organizers read English. A refusal in the uploader's language is raised again by scoring the run again."""
    if languages.of_uploader(run) != ENGLISH:
        try:
            scorers.scorer(edition).score([run.read()])
        except Refusal as english_refusal:
            return english_refusal
    return refusal


def _without_score(edition: Edition) -> RunQuerySet:
    runs = Run.objects.on(edition.split).filter(entry__corpus=edition.corpus)
    return runs.exclude(pk__in=Run.objects.scored_under([edition]))
