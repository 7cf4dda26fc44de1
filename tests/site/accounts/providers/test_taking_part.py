"""From "Take part" to the bakeoff's registration."""

import pytest

from tests.site.accounts.providers.steps import (
    ADDRESS_FORM,
    REGISTRATION,
    browser,
    confirm_address,
    mailed_link,
    path_of,
    round_trip,
)
from tests.site.accounts.steps import PASSWORD
from tests.site.browser import parse


@pytest.mark.parametrize("address", ["/", "/b/spring/"])
def test_a_newcomer_is_offered_sign_up_first(bakeoff, client, stranger, address):
    def links(reader):
        return [link["href"] for link in parse(reader.get(address).text).select("main .actions a")]

    assert links(client) == [
        f"/accounts/signup/?next={REGISTRATION}",
        f"/accounts/login/?next={REGISTRATION}",
    ]
    assert links(stranger) == [REGISTRATION]


@pytest.mark.parametrize("is_same_browser", [True, False])
def test_the_mail_leads_back_to_the_registration(bakeoff, verifying, is_same_browser):
    client = browser()
    client.post(
        "/accounts/signup/", {"email": "lin@example.org", "password1": PASSWORD, "next": REGISTRATION}
    )
    reader = client if is_same_browser else browser()
    page = confirm_address(reader, mailed_link("lin@example.org"))
    if not is_same_browser:
        fields = {
            "login": "lin@example.org",
            "password": PASSWORD,
            "next": page.context["redirect_field_value"],
        }
        page = reader.post(path_of(page), fields, follow=True)
    assert path_of(page) == REGISTRATION


@pytest.mark.parametrize("is_vouched_for", [True, False])
def test_a_provider_and_the_mail_after_it_keep_the_destinations_query(
    campus, bakeoff, verifying, is_vouched_for
):
    destination = f"{REGISTRATION}?a=1&b=2"
    campus.add_person("lin", email="lin@example.org", email_verified=is_vouched_for)
    client = browser()
    page = round_trip(campus, client, "lin", next=destination)
    if not is_vouched_for:
        client.post(ADDRESS_FORM, {"email": "lin@example.org"})
        page = confirm_address(client, mailed_link("lin@example.org"))
    assert page.wsgi_request.get_full_path() == destination
