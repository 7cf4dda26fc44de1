import pytest

from bakeoff_site import providers
from tests.openid_server import OpenIDServer, variables_for


@pytest.fixture(scope="package")
def server():
    with OpenIDServer.running() as running:
        yield running


@pytest.fixture
def verifying(mail_server, settings):
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"


@pytest.fixture
def campus(server, configure):
    """Two providers, with one client id, on a real server."""
    configure(**variables_for("CAMPUS", server.url), **variables_for("OTHER_LAB", server.url))
    return server


@pytest.fixture
def configure(monkeypatch, settings):
    def configure(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        settings.SOCIALACCOUNT_PROVIDERS = providers.from_environment(settings.SITE_URL)

    return configure
