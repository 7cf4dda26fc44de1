"""Teams register, and get the training data."""

from playwright.sync_api import expect

from tests.system.pages import phrase
from tests.system.people import as_file
from tests.system.replay.world import ALDER, EMERGING_ENTRY, HOME
from tests.system.visitor import PASSWORD, Visitor

CROWD_TEAMS = 34
CROWD_ENTRIES = ["ws/pku/closed", "ws/cityu/open", "ner/msra/closed", "ner/emerging/open"]


def ann_creates_a_team_and_invites_a_mate(world):
    world.set_clock("03-15T00:00:00")
    ann = world.ann
    ann.open(HOME)
    ann.follow("Take part")
    ann.sign_up_and_verify(world.inbox)
    ann.fill({"Team name": ALDER, "Affiliation": "Qinghe University", "Country": {"China"}})
    for checkbox in ann.page.get_by_role("checkbox").all():
        checkbox.check()
    ann.finds_it_readable("register")
    ann.press("Create the team")
    ann.sees("awaits the organizers' approval")

    ann.follow("Members and invitation")
    world.mate.open(ann.field("Invitation link").input_value())
    world.mate.sign_up_and_verify(world.inbox)
    world.mate.press("Join the team")
    assert world.mate.email in world.inbox.wait(ann.email, "has joined")
    ann.page.reload()
    ann.finds_it_readable("members")


def bo_gets_no_mail_and_is_activated_by_hand(world):
    bo = world.bo
    chair = world.chair
    world.inbox.refused.add(bo.email)
    bo.open(f"{HOME}team/")
    bo.sign_up()
    world.wait_for_the_dashboard(phrase("No such mailbox"))
    world.inbox.refused.clear()

    chair.follow("1 account to activate")
    chair.finds_it_readable("teams")
    chair.press("Activate")
    chair.sees("The account is active")

    bo.open(f"{HOME}team/")
    bo.send("Sign In", {"Email": bo.email, "Password": PASSWORD})
    team = {
        "Team name": "Birch",
        "Closed track, Word segmentation, Peking": True,
        "Closed track, Word segmentation, City": True,
    }
    bo.send("Create the team", team)


def the_chair_approves_the_teams(world):
    inbox = world.inbox
    chair = world.chair
    assert ALDER in inbox.wait(world.cochair.email, "Alder> asks to take part")
    chair.open(inbox.link(chair.email, "Alder> asks to take part"))
    chair.press("Approve the team")
    inbox.wait(world.mate.email, "Your team is approved")
    assert not inbox.texts(world.bo.email, "approved")

    chair.follow("Settings")
    chair.send("Save", {"Approve teams by hand": False})
    inbox.wait(world.bo.email, "Your team is approved")


def the_crowd_registers(world):
    for number in range(CROWD_TEAMS):
        world.crowd.append(Visitor(world.site.url, "sighan", CROWD_ENTRIES, f"crowd{number}", world.inbox))
    world.in_tables = world.site.ask("site_names")


def the_training_data_opens_and_ann_practises(world):
    ann = world.ann
    world.set_clock("04-16T23:59:59")
    assert ann.status(f"{HOME}data/ws/pku/training") == 404
    world.set_clock("04-17T00:00:00")
    assert ann.status(f"{HOME}data/ws/pku/training") == 200
    assert ann.status(f"{HOME}data/ws/pku/test-input") == 404

    ann.open(EMERGING_ENTRY)
    ann.finds_it_readable("licence")
    assert ann.status(f"{HOME}data/ner/emerging/training") == 404
    ann.press("Accept the licence")
    run = as_file("dev.txt", ann.download("Development truth"))
    ann.send("Upload and score", {"Run file": run, "External resources": "The answers.", "automatic": True})
    ann.sees("F 1.0000", "19 attempts left, one more on 18 Apr 2006, 08:00 GMT+8")


def bo_declares_earlier_use_of_a_corpus(world):
    bo = world.bo
    bo.open(f"{HOME}entries/ws/cityu/closed/")
    bo.unfold("used this corpus before")
    bo.send("Declare earlier use", {"How you used it": "We took part in 2005."})
    bo.sees("stay out of its official table")


def the_chair_announces_the_data(world):
    chair = world.chair
    world.organize("Announcements")
    chair.send("Post", {"Title": "Data is out", "Text": "Good luck, 各位.", "Also mail it": True})
    assert "Good luck, 各位." in world.inbox.wait(world.crowd[0].email, "Data is out")

    world.organize("Who sees what")
    expect(chair.page.get_by_role("row", name="Test input").first).to_contain_text(phrase("15 May 2006"))
    chair.finds_it_readable("visibility")
