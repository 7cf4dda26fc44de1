"""The only place where a run meets an organizer's own scorer and the truth."""

from django.utils import translation

from scoring import Refusal, Result
from scoring.programs.packages import IndexUnavailable
from scoring.programs.sandbox import Unavailable
from submissions.domain.common import languages, sandboxing
from submissions.domain.datasets import scorers
from submissions.domain.datasets.programs import checks, packages
from submissions.models import Edition, Run


class CheckRefused(Refusal):
    """By the scorer's `check`, which sees no truth. So the team may read the cause."""


def prepare(edition: Edition) -> None:
    """What it raises is no run's fault."""
    if problem := sandboxing.problem():
        raise Unavailable(f"Custom scorers are off. {problem}")
    try:
        packages.install((edition.whole or edition).pins)
    except IndexUnavailable as error:
        raise Unavailable(str(error)) from None


def check(run: Run, whole: Edition) -> None:
    checker = scorers.checker(whole, is_for_organizers=run.is_by_organizers)
    try:
        checks.run(checker, run.read(), whole.corpus.time_limit)
    except Refusal as refusal:
        raise CheckRefused(refusal.cause, line=refusal.line) from None


def result(run: Run, edition: Edition, *, with_interval: bool) -> Result:
    """Under a whole edition or one part, so that the scorer sees no other units. It may raise ScorerFailed."""
    scorer = scorers.scorer(edition)
    with translation.override(languages.of_uploader(run)):
        [scored] = (scorer if with_interval else scorer.without_intervals()).score([run.read()])
    return scored
