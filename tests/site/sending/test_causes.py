"""A dead link, or a form that nobody can take any more, says why."""

import pytest

from submissions.domain.teams import members
from submissions.models import Bakeoff, Run
from tests.bakeoffs import run_text
from tests.site.api.script import Script
from tests.site.browser import texts
from tests.site.sending.tab import Tab, browser_of

REMOVED = "its primary contact has removed you"


def test_a_teams_dead_link_says_why(ann, stranger):
    link = f"/b/spring/join/{ann.team.invitation}/"
    members.renew_invitation(ann.team, ann.user)
    page = stranger.get(link)
    answer = Script(stranger)("post", "team/members", invitation=ann.team.invitation)
    assert page.status_code == answer.status_code == 404
    assert texts(page, "#cause") == [answer.json()["error"]["message"]]
    assert "Ask the team for its current link" in page.text


def test_an_organizers_dead_link_says_why(organizer, stranger, bakeoff, clock):
    organizer.do("/b/spring/organize/organizers/", "invite", email=stranger.user.email)
    clock.advance(days=8)
    page = stranger.get(f"/b/spring/organize/invitation/{bakeoff.invitations.get().token}/")
    assert page.status_code == 404
    assert "works once, within a week" in page.text


@pytest.mark.parametrize("link", ["/b/{}/join/dead/", "/b/{}/organize/invitation/dead/"])
def test_a_dead_link_does_not_reveal_a_draft(bakeoff, stranger, link):
    Bakeoff.objects.update(is_published=False)
    draft, nothing = (stranger.get(link.format(slug)) for slug in ("spring", "winter"))
    assert draft.status_code == nothing.status_code
    assert texts(draft, "main, nav, title") == texts(nothing, "main, nav, title")


def test_a_removed_member_is_told_why_their_upload_was_not_received(ann, stranger):
    members.join(ann.team, stranger.user)
    tab = Tab(browser_of(stranger.user), ann.page)
    members.remove(stranger.user.memberships.get(), ann.user)
    tab.send(round="evaluation", automatic="on", file=("run.txt", run_text()))
    assert REMOVED in tab.notices
    assert "Nothing was received" in tab.response.text
    assert REMOVED in Script(stranger).send(run_text()).json()["error"]["message"]
    assert not Run.objects.exists()


def test_a_form_whose_page_is_gone_hands_the_text_back(organizer, bakeoff):
    page = bakeoff.pages.create(slug="faq", title="Questions", body="Ask.")
    tab = Tab(browser_of(organizer.user), f"/b/spring/organize/pages/{page.pk}/")
    page.delete()
    tab.send("save", body="An hour's work.")
    assert "has been removed" in tab.notices
    assert "An hour's work." in texts(tab.response, ".typed pre")
