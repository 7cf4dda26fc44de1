"""Signing in at a real OpenID Connect server, in Chromium, and again after a backup is restored."""

import pytest

from tests.openid_server import OpenIDServer, variables_for
from tests.system import servers, spring
from tests.system.people import Person

pytestmark = [pytest.mark.slow, pytest.mark.takes(seconds=30)]


def continue_at_provider(person):
    person.press("Continue with Example University")
    person.page.locator("input[name=sub]").fill("0000-0002")
    person.press("Authorize")


def at_browser(browser, site, provider, **options):
    person = Person(browser, site.url, "lin", **options)
    # The provider's page names a style sheet on the internet.
    person.page.route(lambda url: not url.startswith((site.url, provider.url)), lambda route: route.abort())
    return person


def test_from_take_part_to_a_team_and_back_in_after_a_restore(browser, inbox, tmp_path):
    with OpenIDServer.running() as provider:
        provider.add_person("0000-0002")
        variables = variables_for("CAMPUS", provider.url) | {
            "BAKEOFF_OIDC_CAMPUS_LABEL": "Example University",
            "EMAIL_URL": inbox.url,
        }
        with servers.Site(tmp_path, **variables).serving() as site:
            site.load(spring.write(tmp_path))
            lin = at_browser(browser, site, provider)
            lin.open("/b/spring/")
            lin.finds_it_readable("take-part")
            lin.follow("Take part")
            lin.finds_it_readable("sign-up")
            continue_at_provider(lin)
            lin.sees("gave no verified address")
            lin.finds_it_readable("give-address")
            lin.send("Sign up", {"Email": lin.email})
            lin.open(inbox.link(lin.email, "Confirm"))
            lin.press("Confirm")
            lin.send("Create the team", {"Team name": "Alder", "Closed track": True})

            lin.open("/account/")
            lin.follow("Connect or disconnect a provider")
            lin.finds_it_readable("confirm-by-provider")
            continue_at_provider(lin)
            lin.press("Disconnect")
            lin.sees("your only way to sign in")
            lin.finds_it_readable("connections")
            assert lin.faults == []

            administrator = Person(browser, site.url, "root")
            administrator.become_administrator(site.setup_link)
            administrator.follow("People")
            administrator.sees(f"{site.url}/accounts/providers/campus/callback/")
            administrator.finds_it_readable("providers")
            assert site.run("backup", tmp_path / "site.backup").returncode == 0

        (tmp_path / "restored").mkdir()
        restored = servers.Site(tmp_path / "restored", **variables)
        assert restored.run("restore", tmp_path / "site.backup").returncode == 0
        with restored.serving():
            lin = at_browser(browser, restored, provider, java_script_enabled=False)
            lin.open("/b/spring/")
            lin.follow("Have an account? Sign in")
            continue_at_provider(lin)
            lin.sees("Alder")
