"""`serve` makes the checks of `run` once its address is public."""

import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command

from bakeoff_site.settings import security

pytestmark = pytest.mark.no_database

# `serve` looks at the port after the settings, so a wrong one stops it before anything starts.
PASSED = "A port is a number"


@pytest.mark.parametrize(
    ("address", "changes", "answer"),
    [
        ("https://bakeoff.example.org", {}, PASSED),
        ("https://bakeoff.example.org", {"DEBUG": True}, "BAKEOFF_DEBUG must be off"),
        ("https://bakeoff.example.org", {"SECRET_KEY": "secret"}, "BAKEOFF_SECRET_KEY is weak"),
        ("http://bakeoff.example.org", {}, "BAKEOFF_URL must start with https://"),
        ("http://192.0.2.1:8000", {}, "BAKEOFF_URL must start with https://"),
        ("http://127.0.0.1:8000", {"DEBUG": True}, PASSED),
        ("http://localhost:8000", {"DEBUG": True}, PASSED),
        ("http://[::1]:8000", {"SECRET_KEY": "secret"}, PASSED),
    ],
)
def test_only_a_loopback_address_is_spared_the_checks(settings, monkeypatch, address, changes, answer):
    monkeypatch.setenv("BAKEOFF_URL", address)
    derived = runpy.run_path(security.__file__)
    for name, value in (derived | changes).items():
        if name.isupper():
            setattr(settings, name, value)
    with pytest.raises(CommandError, match=answer):
        call_command("serve", port=0)


def derived_from(monkeypatch, **variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    return runpy.run_path(security.__file__)


@pytest.mark.parametrize(
    ("written", "origin"),
    [
        (" HTTPS://Bakeoff.Example.org:443/ ", "https://bakeoff.example.org"),
        ("https://bakeoff.example.org./", "https://bakeoff.example.org"),
        ("https://bakeoff.example.org:8443", "https://bakeoff.example.org:8443"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
        ("https://[2001:DB8::1]", "https://[2001:db8::1]"),
    ],
)
def test_the_address_is_read_as_a_browser_would_send_it(monkeypatch, written, origin):
    derived = derived_from(monkeypatch, BAKEOFF_URL=written)
    assert [derived["SITE_URL"]] == derived["CSRF_TRUSTED_ORIGINS"] == [origin]
    assert derived["ALLOWED_HOSTS"][0] == origin.removeprefix("https://").removesuffix(":8443")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BAKEOFF_URL", "https://example.org/bakeoff"),
        ("BAKEOFF_URL", "https://example.org?page=1"),
        ("BAKEOFF_URL", "https://ann@example.org"),
        ("BAKEOFF_URL", "https://bake off.example.org"),
        ("BAKEOFF_URL", "https://a.example.org https://b.example.org"),
        ("BAKEOFF_URL", "https://example..org"),
        ("BAKEOFF_URL", "https://"),
        ("BAKEOFF_FRONT_PROXY", "proxy.example.org"),
    ],
)
def test_an_address_that_cannot_work_is_refused_by_name(monkeypatch, name, value):
    with pytest.raises(ImproperlyConfigured, match=name):
        derived_from(monkeypatch, **{name: value})


def test_hsts_covers_only_the_sites_own_host(monkeypatch):
    derived = derived_from(monkeypatch, BAKEOFF_URL="https://example.org")
    assert [name for name in derived if "HSTS" in name] == ["SECURE_HSTS_SECONDS"]
