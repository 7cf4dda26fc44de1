"""Whatever leads back to a page leads back to its query too."""

from urllib.parse import parse_qs, urlsplit

import pytest

from submissions.domain.accounts import bootstrap
from tests.site.accounts.steps import PASSWORD
from tests.site.addresses import RESULTS
from tests.site.browser import parse


@pytest.fixture
def comparison(ann, bo, clock, client):
    """The address of a public page that does not exist without its query."""
    first, second = ann.submit(), bo.submit()
    clock.to("results_public")
    address = f"/b/spring/compare/?a={first.pk}&b={second.pk}"
    assert client.get(address).status_code == 200
    return address


def link(response, text):
    return parse(response.text).find("a", string=text)["href"]


def hidden_next(response, form):
    return parse(response.text).select_one(f"{form} [name=next]")["value"]


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("Sign in", {"login": "lin@example.org", "password": PASSWORD}),
        ("Sign up", {"email": "new@example.org", "password1": PASSWORD}),
    ],
)
def test_signing_in_or_up_from_a_comparison_ends_on_it(client, comparison, text, fields):
    bootstrap.ensure_account("lin@example.org", PASSWORD)
    address = link(client.get(comparison), text)
    fields = fields | {"next": hidden_next(client.get(address), "main")}
    response = client.post(urlsplit(address).path, fields, follow=True)
    assert (response.redirect_chain[-1][0], response.status_code) == (comparison, 200)


def test_changing_the_language_stays_on_a_comparison(client, comparison):
    fields = {"language": "zh-hans", "next": hidden_next(client.get(comparison), "footer")}
    assert client.post("/language/", fields).url == comparison


def test_changing_the_language_after_a_wrong_password_keeps_the_destination(client):
    destination = "/b/spring/compare/?a=1&b=2"
    fields = {"login": "lin@example.org", "password": "wrong", "next": destination}
    sign_in_page = hidden_next(client.post("/accounts/login/", fields), "footer")
    assert hidden_next(client.get(sign_in_page), "main") == destination


def test_a_form_sent_after_the_session_has_ended_returns_to_its_query(client, ann):
    page = f"{ann.page}?receipt=7"
    sent = {"csrfmiddlewaretoken": "a" * 64, "label": "crf"}
    response = client.post(ann.page, sent, headers={"Referer": f"http://testserver{page}"})
    assert parse_qs(urlsplit(response.url).query)["next"] == [page]


def test_confirming_a_password_returns_to_the_query(client):
    client.force_login(bootstrap.ensure_account("lin@example.org", PASSWORD))
    response = client.get("/account/delete/?from=mail")
    assert parse_qs(urlsplit(response.url).query)["next"] == ["/account/delete/?from=mail"]


def test_every_page_links_to_the_apis_reference(client, comparison):
    for page in ("/", RESULTS, "/accounts/login/"):
        assert client.get(link(client.get(page), "API reference")).status_code == 200
