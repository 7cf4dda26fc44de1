import environ
import pytest

from tests.system.servers import free_port


@pytest.fixture
def bakeoff(load):
    """With a licence, since the log of who accepted it outlives an account."""
    return load(corpus={"licence": "For research."}).bakeoff


@pytest.fixture
def mail_server(settings):
    settings.SMTP = environ.Env.email_url_config(f"smtp://127.0.0.1:{free_port()}")
