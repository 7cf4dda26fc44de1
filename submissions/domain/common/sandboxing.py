"""Whether organizers' own scorers are on, and within which of the operator's limits they run."""

import logging
from collections.abc import Iterable
from pathlib import Path

from django.conf import settings
from django.core.cache import cache

from scoring.programs import packages, sandbox
from scoring.programs.sandbox import provided

logger = logging.getLogger(__name__)

_has_passed_here = False


def problem() -> str | None:
    """Why custom scorers are off, or None if they are on.

    They need the sandbox in this process and in the workers, which may be in other containers.
    """
    verdicts = cache.get_many([_key(role) for role in settings.WORKER_ROLES])
    for role in settings.WORKER_ROLES:
        if verdict := verdicts.get(_key(role)):
            return str(verdict)
    return problem_here()


def problem_here() -> str | None:
    """Why this process may run no custom scorer. A failure is tested again, since it may not last."""
    global _has_passed_here
    if _has_passed_here:
        return None
    verdict = sandbox.problem() or _lacking_packages()
    _has_passed_here = verdict is None
    return verdict


def check_at_start(roles: Iterable[str]) -> str | None:
    """Tests the sandbox for these kinds of process, which are about to start here, and tells all the others."""
    verdict = problem_here()
    # This cache is a table of the database, so all containers share it and it outlasts Redis.
    cache.set_many({_key(role): verdict for role in roles}, timeout=None)
    if verdict:
        logger.warning("Custom scorers are off. %s", verdict)
    else:
        logger.info("Custom scorers are on: the sandbox passed its test.")
    return verdict


def limits(seconds: float) -> sandbox.Limits:
    """The operator's limits, with the time that an organizer asks for as far as the operator allows it."""
    return sandbox.Limits(
        seconds=min(seconds, settings.SCORER_SECONDS),
        memory_bytes=settings.SCORER_MEMORY_BYTES,
        processes=settings.SCORER_PROCESSES,
        disk_bytes=settings.SCORER_DISK_BYTES,
        output_bytes=settings.SCORER_OUTPUT_BYTES,
    )


def install(requirements_text: str, folder: Path) -> str:
    """Installs a scorer's packages within the operator's limits, and returns the pinned text."""
    return packages.install(
        requirements_text, folder, seconds=settings.PACKAGES_SECONDS, most_bytes=settings.PACKAGES_BYTES
    )


def _lacking_packages() -> str | None:
    if missing := provided.missing():
        return (
            f"The packages that every scorer gets are not all installed: {', '.join(missing)}. "
            'Install the site with its extra: pip install ".[scorers]"'
        )
    return None


def _key(role: str) -> str:
    return f"sandbox:{role}"
