"""`serve` makes the checks of `run` once its address is public."""

import runpy

import pytest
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
