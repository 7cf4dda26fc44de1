import re
from email import message_from_bytes

import environ
import pytest
from aiosmtpd.controller import Controller
from django.contrib.auth.models import User

from submissions.domain import accounts, mail
from submissions.models import Mail
from tests.system.servers import free_port

PASSWORD = "a long enough phrase"


@pytest.fixture(autouse=True)
def _outbox(settings):
    settings.EMAIL_BACKEND = "submissions.domain.mail.OutboxBackend"


def test_the_setup_link_works_once(client):
    link = f"/setup/{accounts.setup_token()}/"
    assert client.get("/setup/guess/").status_code == 404
    assert "too short" in client.post(link, {"email": "root@example.org", "password": "x"}).text
    client.post(link, {"email": "Root@example.org", "password": PASSWORD})
    assert client.get("/outbox/").status_code == 200
    assert client.post(link, {"email": "second@example.org", "password": PASSWORD}).status_code == 404
    assert [user.email for user in User.objects.filter(is_superuser=True)] == ["root@example.org"]


def test_without_a_mail_server_the_administrator_passes_on_reset_links(client, stranger):
    accounts.ensure_account("ann@example.org", PASSWORD)
    assert (
        "sends no mail"
        in client.post("/accounts/password/reset/", {"email": "ann@example.org"}, follow=True).text
    )
    assert stranger.get("/outbox/").status_code == 404
    client.force_login(accounts.ensure_account("root@example.org", PASSWORD, administrator=True))
    link = re.search(r"/accounts/password/reset/key/\S+", client.get("/outbox/").text)[0]
    assert 'name="password1"' in client.get(link, follow=True).text


def test_mail_waits_for_its_server_and_is_sent_once(client, settings, clock):
    class Inbox(list):
        async def handle_DATA(self, server, session, envelope):  # noqa: N802
            self.append(message_from_bytes(envelope.content))
            return "250 OK"

    inbox, port = Inbox(), free_port()
    settings.SMTP = environ.Env.email_url_config(f"smtp://127.0.0.1:{port}")
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    client.post("/accounts/signup/", {"email": "ann@example.org", "password1": PASSWORD})
    waiting = Mail.objects.get()
    mail.send(waiting.pk)
    assert "refused" in Mail.objects.get().error

    server = Controller(inbox, hostname="127.0.0.1", port=port)
    server.start()
    try:
        for _ in range(2):
            clock.advance(hours=1)
            mail.send(waiting.pk)
    finally:
        server.stop()
    assert [message["To"] for message in inbox] == ["ann@example.org"]
    assert "/accounts/confirm-email/" in inbox[0].get_payload()
