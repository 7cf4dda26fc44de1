"""What a sender can do about a stale form. `test_every_form.py` sends each one stale."""

from submissions.domain.teams import members
from submissions.models import Bakeoff, Run
from tests.bakeoffs import run_text
from tests.site.browser import texts
from tests.site.sending.tab import Tab, browser_of

SETTINGS = "/b/spring/organize/settings/"


def test_a_conflict_shows_both_versions_and_saving_again_overrides_only_that_field(organizer):
    tab = Tab(browser_of(organizer.user), SETTINGS)
    theirs = "Their long call. " * 20 + "The end."
    Bakeoff.objects.update(description=theirs, approve_by_hand=True)
    tab.send("save", description="My call.", title="Summer")
    assert texts(tab.response, ".typed pre") == [theirs]
    assert (tab.value("description"), Bakeoff.objects.get().description) == ("My call.", theirs)

    tab.send("save")
    saved = Bakeoff.objects.values_list("title", "description", "approve_by_hand").get()
    assert saved == ("Summer", "My call.", True)


def test_the_same_change_by_both_and_a_browsers_line_ends_are_no_conflict(organizer):
    Bakeoff.objects.update(description="One line.\nAnother.\n")
    tab = Tab(browser_of(organizer.user), SETTINGS)
    Bakeoff.objects.update(title="Summer", description="Theirs.")
    assert "The settings are saved." in tab.send("save", title="Summer").notices
    assert Bakeoff.objects.get().description == "Theirs."


def test_a_teammates_run_is_replaced_once_the_sender_knows_of_it(ann, stranger):
    members.join(ann.team, stranger.user)
    tab = Tab(browser_of(stranger.user), ann.page)
    ann.submit(label="a")
    tab.send(round="evaluation", label="a", automatic="on", file=("run.txt", run_text(5)))
    assert Run.objects.live().get().uploaded_by == ann.user
    tab.send()
    assert Run.objects.live().get().uploaded_by == stranger.user
