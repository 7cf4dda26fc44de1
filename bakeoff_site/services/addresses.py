"""The addresses of Redis and the mail server, in the form that their clients need."""

from smtplib import SMTP_SSL_PORT
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from bakeoff_site import variables

CA_FILE = "BAKEOFF_CA_FILE"  # Private authorities, which are trusted beside the system's.
VERIFYING = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}


def redis_url() -> str:
    """With rediss://, the address itself asks for verification, so that no client of it can do without."""
    url = variables.address("REDIS_URL", ["redis", "rediss"])
    if not url:
        return ""
    parts = urlsplit(url)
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
    url = variables.address("EMAIL_URL", ["smtp+tls", "smtps", "smtp+ssl", "smtp"])
    if not url:
        return None
    parts = urlsplit(url)
    if parts.scheme == "smtps":  # TLS from the first byte. django-environ reads it as STARTTLS.
        parts = parts._replace(scheme="smtp+ssl")
    server: dict[str, Any] = environ.Env.email_url_config(parts.geturl())
    if server.get("EMAIL_USE_SSL"):
        server["EMAIL_PORT"] = parts.port or SMTP_SSL_PORT
    return server | {"CA_FILE": variables.certificates_file(CA_FILE)}
