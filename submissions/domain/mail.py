"""The outbox. Mail is stored with whatever caused it, and a worker sends it."""

from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db.models import QuerySet
from django.utils import timezone

from submissions.domain.wakeups import wake
from submissions.models import Mail

TASK = "send_mail"
MOST_ATTEMPTS = 30  # With the waits below, about a day.
LONGEST_WAIT = 3600


class OutboxBackend(BaseEmailBackend):
    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            for recipient in message.recipients():
                mail = Mail.objects.create(
                    recipient=recipient, subject=str(message.subject), body=str(message.body)
                )
                if settings.SMTP:
                    wake(TASK, mail.pk)
        return len(email_messages)


def send(mail_id: int) -> None:
    mail = _due().filter(pk=mail_id).first()
    if mail is None or not settings.SMTP:
        return
    # Moving the due time on claims the message, and schedules the retry if this attempt fails.
    wait = timedelta(seconds=min(settings.LEASE_SECONDS * 2**mail.attempts, LONGEST_WAIT))
    if not _due().filter(pk=mail_id).update(attempts=mail.attempts + 1, due_at=timezone.now() + wait):
        return
    smtp = settings.SMTP
    connection = get_connection(
        smtp["EMAIL_BACKEND"],
        host=smtp["EMAIL_HOST"],
        port=smtp["EMAIL_PORT"],
        username=smtp["EMAIL_HOST_USER"],
        password=smtp["EMAIL_HOST_PASSWORD"],
        use_tls=smtp.get("EMAIL_USE_TLS"),
        use_ssl=smtp.get("EMAIL_USE_SSL"),
        timeout=settings.SCORING_SECONDS / 3,
    )
    try:
        EmailMessage(mail.subject, mail.body, to=[mail.recipient], connection=connection).send()
    except OSError as error:
        Mail.objects.filter(pk=mail_id).update(error=str(error))
    else:
        # The body may hold a sign-in link, which need not outlive its delivery.
        Mail.objects.filter(pk=mail_id).update(sent_at=timezone.now(), error="", body="")


def sweep() -> None:
    if settings.SMTP:
        for mail_id in _due().values_list("pk", flat=True):
            wake(TASK, mail_id)


def _due() -> QuerySet[Mail]:
    return Mail.objects.filter(sent_at=None, due_at__lte=timezone.now(), attempts__lt=MOST_ATTEMPTS)
