"""Of several requests that are the same sending of a form, only the first is carried out."""

import time
from datetime import timedelta

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone

from submissions.models import Sending

WAIT_SECONDS = 20
POLL_SECONDS = 0.05


def claim(key: str) -> Sending | None:
    """None if the caller is to carry the form out. Otherwise the earlier sending, once it is answered.

    An earlier sending that is slow, or whose process died, is returned without an answer.
    """
    give_up_at = time.monotonic() + WAIT_SECONDS
    while True:
        earlier = Sending.objects.filter(key=key).first()
        if earlier is None and _insert(key):
            return None
        if earlier and (earlier.answered_at or time.monotonic() > give_up_at):
            return earlier
        time.sleep(POLL_SECONDS)


def record_answer(key: str, sealed_answer: str) -> None:
    Sending.objects.filter(key=key).update(answered_at=timezone.now(), sealed_answer=sealed_answer)


def release(key: str) -> None:
    """The form was not carried out, so it may be sent again."""
    Sending.objects.filter(key=key).delete()


def clear_expired() -> None:
    """A sending is remembered for as long as the session that sent it can last."""
    oldest = timezone.now() - timedelta(seconds=settings.SESSION_COOKIE_AGE)
    Sending.objects.filter(begun_at__lt=oldest).delete()


def _insert(key: str) -> bool:
    try:
        with transaction.atomic():
            Sending.objects.create(key=key, begun_at=timezone.now())
    except IntegrityError:
        return False
    return True
