"""Talking to the mail server. Django's backend greets with the machine's name, and signs in only in ASCII."""

import smtplib
import ssl
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.message import sanitize_address
from django.utils.encoding import punycode

from submissions.models import Mail

SIGNED_IN = 235
GO_ON = 334


@contextmanager
def connected() -> Iterator[smtplib.SMTP]:
    config = settings.SMTP
    assert config
    address = (config["EMAIL_HOST"] or "localhost", config["EMAIL_PORT"] or smtplib.SMTP_PORT)
    seconds = settings.SCORING_SECONDS / 3  # For each answer.
    server: smtplib.SMTP
    if config.get("EMAIL_USE_SSL"):
        server = smtplib.SMTP_SSL(*address, _site_name(), timeout=seconds, context=_verifying())
    else:
        server = smtplib.SMTP(*address, _site_name(), timeout=seconds)
    with closing(server):
        _greet(server)
        if config.get("EMAIL_USE_TLS"):
            server.starttls(context=_verifying())
            _greet(server)
        if config["EMAIL_HOST_USER"] and config["EMAIL_HOST_PASSWORD"]:
            _sign_in(server, config["EMAIL_HOST_USER"], config["EMAIL_HOST_PASSWORD"])
        yield server
        with suppress(OSError):
            server.quit()


def send(server: smtplib.SMTP, mail: Mail) -> None:
    # A crash between sending and recording sends it twice. The same id lets a mailbox drop the second.
    message_id = f"<{mail.pk}.{mail.created_at.timestamp()}@{_site_name()}>"
    message = EmailMessage(mail.subject, mail.body, to=[mail.recipient], headers={"Message-ID": message_id})
    sender = sanitize_address(message.from_email, "utf-8")
    recipient = sanitize_address(mail.recipient, "utf-8")
    server.sendmail(sender, [recipient], message.message().as_bytes(linesep="\r\n"))


def reply_to(error: Exception) -> tuple[int, str]:
    """The server's code and words. Where it gave none, the code is 0."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        error = smtplib.SMTPResponseException(*next(iter(error.recipients.values())))
    if not isinstance(error, smtplib.SMTPResponseException):
        return 0, str(error)
    words = error.smtp_error
    text = words.decode(errors="replace") if isinstance(words, bytes) else words
    return error.smtp_code, f"{error.smtp_code} {text}".replace("\0", "")


def _site_name() -> str:
    host = urlsplit(settings.SITE_URL).hostname or ""
    try:
        version = ip_address(host).version
    except ValueError:
        return punycode(host)
    return f"[IPv6:{host}]" if version == 6 else f"[{host}]"


def _verifying() -> ssl.SSLContext:
    context = ssl.create_default_context()
    if ca_file := (settings.SMTP or {}).get("CA_FILE"):
        context.load_verify_locations(ca_file)
    return context


def _greet(server: smtplib.SMTP) -> None:
    """smtplib would answer "try again later" with the older greeting, and so lose the reply."""
    code, words = server.ehlo()
    if code // 100 == 4:
        raise smtplib.SMTPHeloError(code, words)
    if code != 250:
        server.helo()


def _sign_in(server: smtplib.SMTP, user: str, password: str) -> None:
    """One try, in UTF-8. smtplib makes one for each method, which brings a ban sooner."""
    methods = server.esmtp_features.get("auth", "").upper().split()
    if "PLAIN" in methods:
        code, words = server.docmd("AUTH PLAIN", _encoded(f"\0{user}\0{password}"))
    elif "LOGIN" in methods:
        code, words = server.docmd("AUTH LOGIN")
        for answer in (user, password):
            if code == GO_ON:
                code, words = server.docmd(_encoded(answer))
    elif (user + password).isascii():
        code, words = server.login(user, password)
    else:
        raise smtplib.SMTPNotSupportedError("The server offers no way to sign in with letters outside ASCII.")
    if code != SIGNED_IN:
        raise smtplib.SMTPAuthenticationError(code, words)


def _encoded(text: str) -> str:
    return b64encode(text.encode()).decode()
