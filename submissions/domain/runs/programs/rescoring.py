"""Scoring a run under a proposed edition. Its preview needs the intervals, so they come with the scores."""

from django.db import transaction
from django.utils import timezone

from scoring import Refusal, Result, ScorerFailed
from scoring.programs.sandbox import Unavailable
from submissions.domain.datasets import parts
from submissions.domain.datasets.programs.trials import storable
from submissions.domain.runs.programs import failures, running
from submissions.models import Edition, Part, Run, Score


def prepare(whole: Edition) -> None:
    """It refuses where a queue would wait, since an organizer is watching."""
    try:
        running.prepare(whole)
    except Unavailable as error:
        raise Refusal(str(error)) from None


def rescore(run: Run, whole: Edition) -> None:
    """A run on which the scorer fails is refused, unless that would tell its team of the hidden units."""
    running.check(run, whole)
    results: dict[Edition, Result] = {}
    hidden_crashes = {}
    for edition in parts.scored_under(whole, run.in_round):
        try:
            results[edition] = running.result(run, edition, with_interval=True)
        except ScorerFailed as failure:
            is_hidden = edition.part == Part.FINAL and timezone.now() < run.in_round.scores_at
            if not is_hidden:
                raise Refusal(storable(failure.log)) from None
            hidden_crashes[edition] = failures.of_hidden_crash(failure)
    with transaction.atomic():
        for edition, result in results.items():
            Score.objects.get_or_create(run=run, edition=edition, defaults=Score.fields_of(result))
        for edition, fields in hidden_crashes.items():
            run.remainders.get_or_create(edition=edition, defaults=fields)
