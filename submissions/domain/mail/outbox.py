"""The outbox. Mail is stored with whatever caused it, and the scheduler sends it."""

from collections.abc import Sequence
from datetime import timedelta
from smtplib import SMTP

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from submissions.domain.mail import pauses, smtp
from submissions.models import Bakeoff, Mail

MOST_ATTEMPTS = 30  # For a message that the server turns away. With the waits below, about a day.
LONGEST_WAIT_SECONDS = 3600
MAILS_PER_CONNECTION = 20


class OutboxBackend(BaseEmailBackend):
    """Django's mail backend, so that mail about accounts goes through the outbox too."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            enqueue(message.recipients(), str(message.subject), str(message.body))
        return len(email_messages)


def enqueue(recipients: Sequence[str], subject: str, body: str, bakeoff: Bakeoff | None = None) -> None:
    """One message for each recipient, so that none learns of the others."""
    # Without a mail server, no attempt is left. Otherwise a server that is set up later would send stale mail.
    attempts = 0 if settings.SMTP else MOST_ATTEMPTS
    fields = {"subject": " ".join(subject.split()), "body": body, "bakeoff": bakeoff, "attempts": attempts}
    Mail.objects.bulk_create(Mail(recipient=to, due_at=timezone.now(), **fields) for to in recipients)


def failed(bakeoff: Bakeoff) -> QuerySet[Mail]:
    """The bakeoff's mail that was not delivered, with that which would verify its newcomers' accounts."""
    newcomers = bakeoff.sign_ups.filter(user__emailaddress__verified=False).values("user__email")
    concerns_bakeoff = Q(bakeoff=bakeoff) | Q(bakeoff=None, recipient__in=newcomers)
    return Mail.objects.filter(concerns_bakeoff, sent_at=None).exclude(error="").order_by("-pk")


def try_again(mails: QuerySet[Mail]) -> int:
    return mails.update(attempts=0, due_at=timezone.now())


def unsent() -> QuerySet[Mail]:
    return Mail.objects.filter(sent_at=None, attempts__lt=MOST_ATTEMPTS)


def send_due() -> None:
    while batch := _next_batch():
        if cause := pauses.cause_at(timezone.now()):
            _due().exclude(error=cause).update(error=cause)
            return
        try:
            with smtp.connected() as server:
                for mail in batch:
                    if not _send(mail, server):
                        break
        except (OSError, ValueError) as error:
            # No message is at fault, so none uses an attempt, however long the server is away.
            pauses.begin(pauses.trouble_of(error) or pauses.REFUSED, error)


def _next_batch() -> list[Mail]:
    """Mail about accounts, which has no bakeoff, goes first, since someone is waiting for it."""
    in_order = _due().order_by(F("bakeoff").asc(nulls_first=True), "due_at", "pk")
    return list(in_order[:MAILS_PER_CONNECTION])


def _send(mail: Mail, server: SMTP) -> bool:
    """Returns whether the connection can be trusted with another."""
    # Moving the due time on claims the message, and schedules the retry if this attempt fails.
    wait = timedelta(seconds=min(settings.LEASE_SECONDS * 2**mail.attempts, LONGEST_WAIT_SECONDS))
    is_claimed = _due().filter(pk=mail.pk).update(attempts=mail.attempts + 1, due_at=timezone.now() + wait)
    if not is_claimed:
        return True
    try:
        smtp.send(server, mail)
    except (OSError, ValueError) as error:
        _record_failure(mail, error)
        return False
    # The body may hold a sign-in link, which need not outlive its delivery.
    Mail.objects.filter(pk=mail.pk).update(sent_at=timezone.now(), error="", body="")
    pauses.end()
    return True


def _record_failure(mail: Mail, error: Exception) -> None:
    trouble = pauses.trouble_of(error)
    is_blameless = trouble in (pauses.BUSY, pauses.REFUSED)
    attempts = mail.attempts if is_blameless else mail.attempts + 1
    _, reply = smtp.reply_to(error)
    Mail.objects.filter(pk=mail.pk).update(error=reply, attempts=attempts)
    if trouble:
        pauses.begin(trouble, error)
    else:
        pauses.end()


def _due() -> QuerySet[Mail]:
    return unsent().filter(due_at__lte=timezone.now())
