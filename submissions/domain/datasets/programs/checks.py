"""The `check` of an organizer's own scorer. It runs in the sandbox without the truth, and holds no request long."""

import time
from contextlib import suppress
from dataclasses import replace

from django.utils.translation import gettext

from scoring import Checker, File
from scoring.programs.sandbox import Unavailable
from scoring.refusal import naming
from scoring.tasks.custom.task import Custom
from submissions.domain.caching.lru import MB, LruCache
from submissions.domain.common import sandboxing
from submissions.domain.datasets import scorers
from submissions.domain.datasets.programs import packages
from submissions.models import Edition

REQUEST_SECONDS = 5  # The longest that one check holds a request.
# Uploads wait for each other. So each process gives an edition's slow checks a quarter of its time at most.
FREE_SECONDS = 1
SLOW_SHARE = 0.25
MOST_DEBT_SECONDS = 5

_paid_off_at = LruCache[float](MB)


def in_request(edition: Edition, checker: Checker, file: File) -> list[str]:
    """As `Checker.check`. A run that cannot be checked now gets a notice, and the worker then checks it."""
    if isinstance(checker, scorers.Unchecked) or not isinstance(checker.task, Custom):
        return checker.check(file)
    if sandboxing.problem():
        waiting = gettext(
            "The organizers' scorer is off for now. A run is kept, and is scored once it is on."
        )
        return [*checker.check(file), waiting]
    if not checker.task.given_scorer.code.may_check:
        return checker.check(file)
    if packages.are_installed(edition.pins) and _debt(edition) < MOST_DEBT_SECONDS:
        start = time.monotonic()
        try:
            with suppress(Unavailable):
                return run(checker, file, min(REQUEST_SECONDS, edition.corpus.time_limit))
        finally:
            _add_debt(edition, time.monotonic() - start - FREE_SECONDS)
    later = gettext("The organizers' own check has not run yet. If it refuses the run, that uses no attempt.")
    return [*checker.check(file), later]


def run(checker: Checker, file: File, seconds: float) -> list[str]:
    """The site's check and then the scorer's. The caller has made sure of the sandbox."""
    assert isinstance(checker.task, Custom)
    notices: list[str] = []
    parsed = checker.read(file, notices)
    checking = replace(checker.task.given_scorer, runs_check=True, limits=sandboxing.limits(seconds))
    with naming(file.name):
        checker.task.with_scorer(checking).admit(parsed, notices)
    return notices


def _debt(edition: Edition) -> float:
    return max(0, (_paid_off_at.get(edition.pk) or 0) - time.monotonic()) * SLOW_SHARE


def _add_debt(edition: Edition, seconds: float) -> None:
    if seconds > 0:
        _paid_off_at.put(edition.pk, time.monotonic() + (_debt(edition) + seconds) / SLOW_SHARE, 100)
