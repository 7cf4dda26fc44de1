"""From "Take part" to the bakeoff's registration."""

import pytest

from tests.site.accounts.providers.steps import REGISTRATION, browser, confirm_address, mailed_link, path_of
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
