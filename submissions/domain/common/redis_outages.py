"""A frozen Redis makes each call wait for its time limit. After one such wait, this process leaves it alone a while."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import redis
from django.conf import settings

_skipped_until = 0.0


@contextmanager
def skipping() -> Iterator[None]:
    """Around a call that the site can do without. It raises ConnectionError in place of a call that is skipped."""
    global _skipped_until
    if time.monotonic() < _skipped_until:
        raise ConnectionError("Redis did not answer a moment ago.")
    try:
        yield
    except Exception as error:
        if _is_timeout(error):
            _skipped_until = time.monotonic() + settings.SWEEP_SECONDS
        raise


def _is_timeout(error: BaseException | None) -> bool:
    """Celery wraps the error."""
    while error and not isinstance(error, redis.TimeoutError):
        error = error.__cause__
    return error is not None
