import base64
import hmac
import re
import struct
import time

import environ
from django.contrib.auth.models import User

from submissions.domain.accounts import bootstrap
from tests.site.accounts.steps import PASSWORD
from tests.site.browser import Browser
from tests.system.servers import free_port


def test_the_setup_link_works_once(client):
    link = f"/setup/{bootstrap.setup_token()}/"
    assert client.get("/setup/guess/").status_code == 404
    assert "too short" in client.post(link, {"email": "root@example.org", "password": "x"}).text
    client.post(link, {"email": "Root@example.org", "password": PASSWORD})
    assert client.get("/outbox/").status_code == 200
    assert client.post(link, {"email": "second@example.org", "password": PASSWORD}).status_code == 404
    assert [user.email for user in User.objects.filter(is_superuser=True)] == ["root@example.org"]


def test_without_a_mail_server_the_administrator_passes_on_reset_links(client, stranger):
    bootstrap.ensure_account("ann@example.org", PASSWORD)
    response = client.post("/accounts/password/reset/", {"email": "ann@example.org"}, follow=True)
    assert "sends no mail" in response.text
    assert stranger.get("/outbox/").status_code == 404
    client.force_login(bootstrap.ensure_account("root@example.org", PASSWORD, administrator=True))
    link = re.search(r"/accounts/password/reset/key/\S+", client.get("/outbox/").text)[0]
    assert 'name="password1"' in client.get(link, follow=True).text


def code(secret, seconds=0):
    """RFC 6238, as an authenticator app computes it."""
    period = int(time.time() + seconds) // 30
    digest = hmac.digest(base64.b32decode(secret), struct.pack(">Q", period), "sha1")
    offset = digest[-1] % 16
    number = int.from_bytes(digest[offset : offset + 4]) % 2**31
    return f"{number % 10**6:06}"


def test_with_a_second_factor_the_password_alone_does_not_sign_in(client):
    client.post("/accounts/signup/", {"email": "ann@example.org", "password1": PASSWORD})
    assert "/accounts/2fa/" in client.get("/account/").text
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    secret = client.get("/accounts/2fa/totp/activate/").context["form"].secret
    client.post("/accounts/2fa/totp/activate/", {"code": code(secret)})

    def sign_in():
        other = Browser()
        other.post("/accounts/login/", {"login": "ann@example.org", "password": PASSWORD})
        return other

    other = sign_in()
    other.post("/accounts/2fa/authenticate/", {"code": code(secret, 3600)})
    assert other.get("/account/").status_code == 302
    other.post("/accounts/2fa/authenticate/", {"code": code(secret, 30)})
    assert other.get("/account/").status_code == 200

    client.force_login(bootstrap.ensure_account("root@example.org", PASSWORD, administrator=True))
    client.post("/people/", {"unlock": User.objects.get(email="ann@example.org").pk})
    assert sign_in().get("/account/").status_code == 200


def test_organizers_see_and_activate_an_account_whose_mail_never_came(client, organizer, settings):
    settings.SMTP = environ.Env.email_url_config(f"smtp://127.0.0.1:{free_port()}")
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    for name, heading_for in (("ann", "/b/spring/team/"), ("elsewhere", "/")):
        client.post(
            "/accounts/signup/", {"email": f"{name}@example.org", "password1": PASSWORD, "next": heading_for}
        )
    teams = "/b/spring/organize/teams/"
    assert [address.email for address in organizer.get(teams).context["unverified"]] == ["ann@example.org"]

    def can_sign_in(name):
        other = Browser()
        other.post("/accounts/login/", {"login": f"{name}@example.org", "password": PASSWORD})
        return other.get("/account/").status_code == 200

    assert not can_sign_in("ann")
    organizer.do(teams, "verify", "ann@example.org")
    assert "No account with that address" in organizer.do(teams, "activate", email="nobody@example.org").text
    organizer.do(teams, "activate", email="Elsewhere@example.org")
    assert can_sign_in("ann")
    assert can_sign_in("elsewhere")
