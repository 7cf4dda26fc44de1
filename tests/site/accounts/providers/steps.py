"""The round trip to a provider."""

import re

from submissions.models import Mail
from tests.site.browser import Browser

CONNECTIONS = "/accounts/providers/"
ADDRESS_FORM = "/accounts/signup/address/"
REGISTRATION = "/b/spring/team/"


def browser():
    return Browser(headers={"Host": "localhost"})


def leave(client, provider="campus", **fields):
    """Returns the address at the provider."""
    return client.post(f"/accounts/providers/{provider}/", fields)["Refresh"].removeprefix("0; url=")


def round_trip(server, client, subject, provider="campus", **fields):
    return client.get(server.answer(leave(client, provider, **fields), sub=subject), follow=True)


def signed_up(server, name="lin"):
    """A browser of someone who has no password."""
    server.add_person(name, email=f"{name}@example.org", email_verified=True)
    client = browser()
    round_trip(server, client, name)
    return client


def who(client):
    page = client.get("/account/")
    return page.context["user"].email if page.status_code == 200 else None


def path_of(page):
    return page.wsgi_request.path


def mailed_link(address):
    return re.search(r"/accounts/\S+", Mail.objects.filter(recipient=address).latest("pk").body)[0]


def confirm_address(client, link):
    """As a browser does it: the link's page has the form."""
    page = client.get(link)
    return client.post(path_of(page), {"next": page.context["redirect_field_value"] or ""}, follow=True)
