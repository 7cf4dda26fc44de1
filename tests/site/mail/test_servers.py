"""Mail servers that want a password or TLS, that ask for patience, and that say nothing."""

import socket
from contextlib import ExitStack
from urllib.parse import quote

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from bakeoff_site.services import addresses
from submissions.domain.mail import outbox
from submissions.models import Mail
from tests.system.certificates import Certificates
from tests.system.servers import free_port

pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("ignore:Session.login_data")]

PASSWORD = "$pä#ß%41'\"密码"


class Server:
    """It gives the reply in `replies` to a command, and otherwise takes the mail."""

    def __init__(self):
        self.greetings = []
        self.sign_ins = []
        self.messages = []
        self.replies = {}

    def authenticate(self, server, session, envelope, mechanism, given):
        self.sign_ins.append(given.password.decode())
        return AuthResult(success=given.password.decode() == PASSWORD, handled=False)

    async def handle_EHLO(self, server, session, envelope, hostname, responses):  # noqa: N802
        self.greetings.append(hostname)
        session.host_name = hostname
        return [self.replies["EHLO"]] if "EHLO" in self.replies else responses

    async def handle_MAIL(self, server, session, envelope, address, options):  # noqa: N802
        envelope.mail_from = address
        return self.replies.get("MAIL", "250 OK")

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        envelope.rcpt_tos.append(address)
        return self.replies.get("RCPT", "250 OK")

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if "DATA" not in self.replies:
            self.messages.append(envelope.content.decode())
        return self.replies.get("DATA", "250 OK")


@pytest.fixture
def use(settings, monkeypatch):
    def use(url):
        monkeypatch.setenv("EMAIL_URL", url)
        settings.SMTP = addresses.mail_server()

    return use


@pytest.fixture
def start(use):
    def start(url_start="smtp://", **options):
        server = Server()
        options |= {"authenticator": server.authenticate, "auth_require_tls": False}
        controller = Controller(server, hostname="127.0.0.1", port=free_port(), **options)
        controller.start()
        stack.callback(controller.stop)
        use(f"{url_start}127.0.0.1:{controller.port}")
        return server

    with ExitStack() as stack:
        yield start


def send(count=1):
    outbox.enqueue([f"person{number}@example.org" for number in range(count)], "News", "Text")
    outbox.send_due()


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://bakeoff.example.org:8443", "bakeoff.example.org"),
        ("https://bücher.example", "xn--bcher-kva.example"),
        ("http://127.0.0.1:8000", "[127.0.0.1]"),
    ],
)
def test_the_greeting_and_the_id_name_the_site(start, settings, url, name):
    settings.SITE_URL = url
    server = start()
    send()
    assert server.greetings == [name]
    assert f"@{name}>" in server.messages[0]


@pytest.mark.parametrize("lacking", ["PLAIN", "LOGIN"])
def test_a_password_may_have_any_characters(start, lacking):
    server = start(f"smtp://site:{quote(PASSWORD)}@", auth_exclude_mechanism=[lacking])
    send()
    assert (server.sign_ins, len(server.messages)) == ([PASSWORD], 1)


def test_a_password_that_the_server_cannot_take_shows_why(start):
    start(f"smtp://site:{quote(PASSWORD)}@", auth_exclude_mechanism=["PLAIN", "LOGIN"])
    send()
    assert "outside ASCII" in Mail.objects.get().error


def test_a_wrong_password_is_tried_ever_more_rarely_and_the_operator_is_told(start, clock, caplog, client):
    server = start("smtp://site:wrong@")
    tries = []
    for _ in range(16):
        send()
        tries.append(len(server.sign_ins))
        clock.advance(minutes=1)
    assert [tries.index(count) for count in (1, 2, 3, 4, 5)] == [0, 1, 3, 7, 15]
    [(attempts, error)] = set(Mail.objects.values_list("attempts", "error"))
    assert attempts == 0
    assert "Check EMAIL_URL" in error
    assert "535" in error
    assert ("ERROR", f"{error} Mail waits for 60 s.") in [
        (line.levelname, line.message) for line in caplog.records
    ]
    readiness = client.get("/ready")
    assert (readiness.status_code, readiness.json()["mail"]) == (200, False)

    server = start(f"smtp://site:{quote(PASSWORD)}@")
    clock.advance(hours=1)
    outbox.send_due()
    assert len(server.messages) == 16
    assert "mail" not in client.get("/ready").json()


@pytest.mark.parametrize(
    ("command", "code", "seconds", "attempts"),
    [
        *[(command, 421, 60, 0) for command in ("EHLO", "MAIL", "RCPT", "DATA")],
        ("MAIL", 451, 60, 0),
        ("MAIL", 530, 60, 0),
        ("RCPT", 450, 5, 1),
        ("DATA", 452, 5, 1),
    ],
)
def test_a_server_that_asks_for_patience_gets_it(start, clock, command, code, seconds, attempts):
    server = start()
    server.replies[command] = f"{code} Slow down"
    send(5)
    clock.advance(seconds=seconds - 1)
    send()
    assert len(server.greetings) == 1
    assert sum(Mail.objects.values_list("attempts", flat=True)) == attempts
    assert not Mail.objects.exclude(error__contains=f"{code} Slow down").exists()

    server.replies.clear()
    clock.advance(seconds=90)
    outbox.send_due()
    assert len(server.messages) == 6


@pytest.mark.parametrize(("scheme", "option"), [("smtps", "ssl_context"), ("smtp+tls", "tls_context")])
@pytest.mark.parametrize("is_trusted", [True, False])
def test_tls_is_verified(start, tmp_path, monkeypatch, scheme, option, is_trusted):
    certificates = Certificates(tmp_path)
    monkeypatch.setenv("BAKEOFF_CA_FILE", str(certificates.authority) if is_trusted else "")
    server = start(f"{scheme}://", **{option: certificates.server_context()})
    send()
    assert len(server.messages) == is_trusted
    assert ("BAKEOFF_CA_FILE" in Mail.objects.get().error) != is_trusted


def test_smtps_has_its_usual_port(use, settings):
    use("smtps://mail.example.org")
    assert settings.SMTP["EMAIL_PORT"] == 465


def test_a_frozen_server_is_given_up_and_costs_no_attempt(use, start, settings, clock):
    settings.SCORING_SECONDS = 0.3
    with socket.create_server(("127.0.0.1", 0)) as silent:
        use(f"smtp://127.0.0.1:{silent.getsockname()[1]}")
        send()
    assert Mail.objects.filter(attempts=0, error__contains="timed out").exists()

    settings.SCORING_SECONDS = 60
    server = start()
    clock.advance(seconds=5)
    outbox.send_due()
    assert len(server.messages) == 1
