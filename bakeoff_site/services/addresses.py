"""The addresses of Redis and the mail server, in the form that their clients need."""

from email.utils import parseaddr
from smtplib import SMTP_PORT, SMTP_SSL_PORT
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from bakeoff_site import variables

CA_FILE = "BAKEOFF_CA_FILE"  # Private authorities, which are trusted beside the system's.
VERIFYING = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
STARTTLS_PORT = 587
MAIL_PORTS = {"smtp+tls": STARTTLS_PORT, "smtps": SMTP_SSL_PORT, "smtp+ssl": SMTP_SSL_PORT, "smtp": SMTP_PORT}


def redis_url() -> str:
    """With rediss://, the address itself asks for verification, so that no client of it can do without."""
    url = variables.address("REDIS_URL", ["redis", "rediss"])
    if not url:
        return ""
    parts = urlsplit(url)
    if not (parts.path.strip("/") or "0").isdecimal():
        raise ImproperlyConfigured("REDIS_URL must end in the number of a database, such as /0.")
    options = dict(parse_qsl(parts.query))
    if parts.scheme == "rediss":
        for name, safe_value in VERIFYING.items():
            if options.get(name, safe_value).lower().removeprefix("cert_") != safe_value:
                raise ImproperlyConfigured(
                    f"REDIS_URL must not switch verification off with {name}. "
                    f"If a private authority signed the certificate, name its file in {CA_FILE}."
                )
        options |= VERIFYING
        if ca_file := variables.certificates_file(CA_FILE):
            options.setdefault("ssl_ca_certs", ca_file)
    # Celery would take a semicolon in the password for the start of a second address.
    netloc = parts.netloc.replace(";", quote(";"))
    return parts._replace(netloc=netloc, query=urlencode(options)).geturl()


def mail_server() -> dict[str, Any] | None:
    url = variables.address("EMAIL_URL", MAIL_PORTS)
    if not url:
        return None
    parts = urlsplit(url)
    if not parts.hostname:
        raise ImproperlyConfigured("EMAIL_URL names no host.")
    usual_port = MAIL_PORTS[parts.scheme]
    port = parts.port or usual_port
    # With the wrong kind of TLS no mail is ever sent, and the only sign may be a time-out.
    if port in (STARTTLS_PORT, SMTP_SSL_PORT) and (port == SMTP_SSL_PORT) != (usual_port == SMTP_SSL_PORT):
        scheme = "smtps" if port == SMTP_SSL_PORT else "smtp+tls"
        raise ImproperlyConfigured(f"EMAIL_URL must start with {scheme}:// for port {port}.")
    if parts.scheme == "smtps":  # TLS from the first byte. django-environ reads it as STARTTLS.
        parts = parts._replace(scheme="smtp+ssl")
    server: dict[str, Any] = environ.Env.email_url_config(parts.geturl())
    return server | {"EMAIL_PORT": port, "CA_FILE": variables.certificates_file(CA_FILE)}


def mail_sender() -> str:
    sender = variables.text("BAKEOFF_EMAIL_FROM") or "bakeoff@localhost"
    _name, address = parseaddr(sender)
    if "@" not in address.strip("@"):
        raise ImproperlyConfigured(f"BAKEOFF_EMAIL_FROM must be a mail address, and is “{sender}”.")
    return sender
