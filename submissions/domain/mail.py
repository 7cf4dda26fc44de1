"""The outbox. Mail is stored with whatever caused it, and a worker sends it."""

from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db.models import Q, QuerySet
from django.utils import timezone

from submissions.domain.wakeups import wake
from submissions.models import Bakeoff, Mail

TASK = "send_mail"
MOST_ATTEMPTS = 30  # With the waits below, about a day.
LONGEST_WAIT = 3600
SENT_AT_ONCE = 20  # Of one message. The sweep sends the rest, so that no request waits for them.


class OutboxBackend(BaseEmailBackend):
    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            post(message.recipients(), str(message.subject), str(message.body))
        return len(email_messages)


def post(recipients: Sequence[str], subject: str, body: str, bakeoff: Bakeoff | None = None) -> None:
    """One message for each recipient, so that none learns of the others."""
    # Without a mail server the message is only kept, or one that is set up later would get months of stale mail.
    attempts = 0 if settings.SMTP else MOST_ATTEMPTS
    fields = {"subject": " ".join(subject.split()), "body": body, "bakeoff": bakeoff, "attempts": attempts}
    mails = Mail.objects.bulk_create(Mail(recipient=to, due_at=timezone.now(), **fields) for to in recipients)
    if settings.SMTP:
        for mail in mails[:SENT_AT_ONCE]:
            wake(TASK, mail.pk)


def failed(bakeoff: Bakeoff) -> QuerySet[Mail]:
    """The bakeoff's own, and those that would verify the accounts of its newcomers."""
    newcomers = bakeoff.sign_ups.filter(user__emailaddress__verified=False).values("user__email")
    own = Q(bakeoff=bakeoff) | Q(bakeoff=None, recipient__in=newcomers)
    return Mail.objects.filter(own, sent_at=None).exclude(error="").order_by("-pk")


def try_again(mails: QuerySet[Mail]) -> int:
    return mails.update(attempts=0, due_at=timezone.now())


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
    except (OSError, ValueError) as error:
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
