"""The operator's variables. Nothing here contacts ORCID, GitHub or Google."""

import logging
from urllib.parse import parse_qs, urlsplit

import pytest
from allauth.socialaccount.adapter import get_adapter
from django.core.exceptions import ImproperlyConfigured

from bakeoff_site import logs
from submissions.domain.accounts import bootstrap
from tests.openid_server import variables_for
from tests.site.accounts.providers.steps import leave
from tests.site.accounts.steps import PASSWORD
from tests.site.browser import Browser

SITE = "http://127.0.0.1:8000"


def client_of(name):
    return {f"BAKEOFF_{name}_CLIENT_ID": "the-id", f"BAKEOFF_{name}_CLIENT_SECRET": "the-secret"}


@pytest.fixture
def built_in(configure):
    configure(**client_of("ORCID"), **client_of("GITHUB"), **client_of("GOOGLE"))


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        (
            {"BAKEOFF_ORCID_CLIENT_ID": "x"},
            f"ORCID_CLIENT_SECRET is not set.*{SITE}/accounts/providers/orcid/callback/",
        ),
        ({"BAKEOFF_GITHUB_CLIENT_SECRET": "x"}, "BAKEOFF_GITHUB_CLIENT_ID is not set"),
        (client_of("OIDC_MY_LAB"), "BAKEOFF_OIDC_MY_LAB_ISSUER is not set"),
        ({"BAKEOFF_OIDC_MY_LAB_LABEL": "Lab"}, "/accounts/providers/my-lab/callback/"),
        ({"BAKEOFF_GOOGLE_SECRET": "x"}, "BAKEOFF_GOOGLE_SECRET is no variable"),
        ({"BAKEOFF_OIDC_CLIENT_ID": "x"}, "a NAME of your choice"),
        (variables_for("GOOGLE", "https://login.example.org"), "name of a built-in provider"),
        (variables_for("LAB", "http://login.example.org"), "LAB_ISSUER must be .* https://"),
        (variables_for("LAB", "login.example.org"), "LAB_ISSUER must be .* https://"),
    ],
)
def test_wrong_variables_are_refused_by_name(configure, variables, message):
    with pytest.raises(ImproperlyConfigured, match=message):
        configure(**variables)


def test_empty_variables_count_as_unset(configure, client):
    configure(BAKEOFF_ORCID_CLIENT_ID="", BAKEOFF_OIDC_LAB_ISSUER=" ")
    assert "Continue with" not in client.get("/accounts/login/").text


def test_no_log_line_holds_a_clients_secret(built_in):
    assert "the-secret" not in logs.Formatter().format(logging.makeLogRecord({"msg": "It is the-secret."}))


@pytest.mark.parametrize(
    ("provider", "host", "scopes"),
    [
        ("orcid", "orcid.org", {"/authenticate"}),
        ("github", "github.com", {"user:email"}),
        ("google", "accounts.google.com", {"openid", "email"}),
    ],
)
def test_a_provider_is_given_the_redirect_address_that_the_administrator_sees(
    built_in, provider, host, scopes
):
    client = Browser(headers={"Host": "127.0.0.1:8000"})
    address = urlsplit(leave(client, provider))
    query = parse_qs(address.query)
    assert (address.hostname, query["client_id"], set(query["scope"][0].split())) == (
        host,
        ["the-id"],
        scopes,
    )
    client.force_login(bootstrap.ensure_account("root@example.org", PASSWORD, administrator=True))
    assert query["redirect_uri"] == [f"{SITE}/accounts/providers/{provider}/callback/"]
    assert query["redirect_uri"][0] in client.get("/people/").text


ORCID_RECORD = {"orcid-identifier": {"path": "0000-0002-1825-0097"}}
GITHUB_ADDRESSES = [
    {"email": "unverified@example.org", "primary": True, "verified": False},
    {"email": "work@example.org", "primary": False, "verified": True},
    {"email": "home@example.org", "primary": False, "verified": True},
]


@pytest.mark.parametrize(
    ("provider", "profile", "vouched_for"),
    [
        ("orcid", ORCID_RECORD, []),
        ("orcid", ORCID_RECORD | {"person": {"emails": {"email": [{"email": "lin@example.org"}]}}}, []),
        ("github", {"id": 1, "email": "public@example.org"}, []),
        ("github", {"id": 1, "emails": GITHUB_ADDRESSES}, ["work@example.org"]),
        ("google", {"sub": "1", "email": "lin@example.org", "email_verified": False}, []),
        ("google", {"sub": "1", "email": "lin@example.org", "email_verified": True}, ["lin@example.org"]),
    ],
)
def test_at_most_one_address_is_taken_on_trust(built_in, rf, provider, profile, vouched_for):
    request = rf.get("/")
    login = get_adapter().get_provider(request, provider).sociallogin_from_response(request, profile)
    assert [address.email for address in login.email_addresses] == vouched_for
    assert login.account.extra_data.keys() == {"issuer", "known_as"}
