"""A variable's value is taken literally."""

import runpy
from urllib.parse import quote

import pytest
import redis
from django.core.exceptions import ImproperlyConfigured
from kombu import Connection

from bakeoff_site import logs, settings, variables
from bakeoff_site.services import addresses

VALUES = ["$HOME", "${HOME}x", r"\$x", "a#b", "%41%", "'quoted'", '"quoted"', r"a\nb", "a;b+c"]


def read(subject):
    return runpy.run_path(f"{settings.__path__[0]}/{subject}.py")


@pytest.mark.parametrize("value", VALUES)
def test_secrets_and_passwords_arrive_as_they_are(monkeypatch, value):
    password = quote(value, safe="$;+'{}")
    monkeypatch.setenv("BAKEOFF_SECRET_KEY", value)
    monkeypatch.setenv("BAKEOFF_METRICS_TOKEN", value)
    monkeypatch.setenv("DATABASE_URL", f"postgres://site:{password}@127.0.0.1/site")
    monkeypatch.setenv("REDIS_URL", f"redis://:{password}@127.0.0.1/0")
    monkeypatch.setenv("EMAIL_URL", f"smtp://site:{password}@127.0.0.1")
    security = read("security")
    assert security["SECRET_KEY"] == security["METRICS_TOKEN"] == value
    assert read("storage")["DATABASES"]["default"]["PASSWORD"] == value
    assert addresses.mail_server()["EMAIL_HOST_PASSWORD"] == value
    assert Connection(addresses.redis_url()).password == value
    assert redis.connection.parse_url(addresses.redis_url())["password"] == value


@pytest.mark.parametrize("password", ["12#x", "12/x", "12?x", "#x"])
def test_a_password_that_would_be_read_as_a_port_is_refused(monkeypatch, password):
    monkeypatch.setenv("EMAIL_URL", f"smtp://site:{password}@127.0.0.1")
    with pytest.raises(ImproperlyConfigured, match=r"EMAIL_URL must .* # as %23"):
        addresses.mail_server()


def test_a_switch_is_on_or_off(monkeypatch):
    monkeypatch.setenv("BAKEOFF_DEBUG", "$HOME")
    with pytest.raises(ImproperlyConfigured, match="BAKEOFF_DEBUG must be on or off"):
        variables.is_on("BAKEOFF_DEBUG")


def test_a_misspelt_form_of_log_is_named(monkeypatch):
    monkeypatch.setenv("BAKEOFF_LOG", "jsn")
    with pytest.raises(ImproperlyConfigured, match="BAKEOFF_LOG must be json or plain"):
        logs.is_structured()


def test_redis_names_its_database_by_number(monkeypatch):
    monkeypatch.setenv("REDIS_URL", "redis://127.0.0.1/bakeoff")
    with pytest.raises(ImproperlyConfigured, match="REDIS_URL must end in the number"):
        addresses.redis_url()


@pytest.mark.parametrize("option", ["ssl_cert_reqs=none", "ssl_cert_reqs=CERT_NONE", "ssl_check_hostname=no"])
def test_verifying_redis_cannot_be_switched_off(monkeypatch, option):
    monkeypatch.setenv("REDIS_URL", f"rediss://127.0.0.1/0?{option}")
    with pytest.raises(ImproperlyConfigured, match="BAKEOFF_CA_FILE"):
        addresses.redis_url()


def test_a_wrong_file_of_authorities_is_named(monkeypatch):
    monkeypatch.setenv("REDIS_URL", "rediss://127.0.0.1/0")
    monkeypatch.setenv("BAKEOFF_CA_FILE", __file__)
    with pytest.raises(ImproperlyConfigured, match="BAKEOFF_CA_FILE must be a file of PEM"):
        addresses.redis_url()


@pytest.mark.parametrize(
    ("subject", "name", "value", "message"),
    [
        ("accounts", "EMAIL_URL", "smtp+tls://127.0.0.1:465", "start with smtps:// for port 465"),
        ("accounts", "EMAIL_URL", "smtps://127.0.0.1:587", r"start with smtp\+tls:// for port 587"),
        ("accounts", "EMAIL_URL", "smtp://", "EMAIL_URL names no host"),
        ("accounts", "EMAIL_URL", "127.0.0.1", r"or smtp://\.$"),
        ("accounts", "BAKEOFF_EMAIL_FROM", "Bakeoff", "BAKEOFF_EMAIL_FROM must be a mail address"),
        ("storage", "BAKEOFF_S3_ENDPOINT", "http://127.0.0.1", "BAKEOFF_S3_BUCKET is not set"),
        ("storage", "BAKEOFF_S3_BUCKET", "s3://files", "the bucket's name alone"),
        ("folders", "BAKEOFF_DATA", __file__, "BAKEOFF_DATA must be a folder"),
    ],
)
def test_a_slip_is_named_at_the_start(monkeypatch, subject, name, value, message):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=message):
        read(subject)


@pytest.mark.parametrize(("scheme", "port"), [("smtp+tls", 587), ("smtps", 465), ("smtp", 25)])
def test_a_mail_server_has_its_usual_port(monkeypatch, scheme, port):
    monkeypatch.setenv("EMAIL_URL", f"{scheme}://127.0.0.1")
    assert addresses.mail_server()["EMAIL_PORT"] == port
