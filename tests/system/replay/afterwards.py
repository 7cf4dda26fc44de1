"""After the results: the post round, the last releases, and a participant who comes back."""

from playwright.sync_api import expect

from tests.system.replay.world import ALDER, HOME, PKU_ENTRY

NEW_PASSWORD = "another long phrase"


def a_post_run_leaves_the_official_table_alone(world):
    ann = world.ann
    official_rows = world.table_rows("ws/pku/closed")
    ann.open(PKU_ENTRY)
    ann.send("Upload and score", {"Run file": world.sighan / "pku/truth.utf8", "automatic": True})
    ann.sees("Receipt for post run a", "F 1.0000")
    assert [row["team"] for row in world.table_rows("ws/pku/closed", "post")] == [world.in_tables[ALDER]]
    assert world.table_rows("ws/pku/closed") == official_rows


def the_truth_and_the_names_are_released(world):
    ann = world.ann
    ann.follow("Your team", "Details and system description")
    ann.send("Save", {"System description": "Maximum matching.", "Link to your paper": "example.org/paper"})

    assert ann.status(f"{HOME}data/ws/pku/test-truth") == 404
    world.set_clock("06-01T00:00:00")
    assert ann.status(f"{HOME}data/ws/pku/test-truth") == 200
    assert world.bo.status(f"{HOME}data/ner/msra/test-truth") == 404  # Birch did not enter that corpus.

    world.set_clock("07-22T00:00:00")
    world.public.open(f"{HOME}teams/")
    world.public.sees(ALDER, f"{world.in_tables[ALDER]}. Qinghe University, China", "Maximum matching.")
    world.public.finds_it_readable("public-teams")
    world.organize("Log")
    world.chair.sees("Corrected ws/pku", "Accepted the licence of ner/emerging")
    world.chair.finds_it_readable("log")


def bo_resets_a_forgotten_password(world):
    email = world.bo.email
    bo = world.public  # He is at a browser in which he has never signed in.
    bo.open("/accounts/password/reset/")
    bo.send("Reset", {"Email": email})
    bo.open(world.inbox.link(email, "Password Reset"))
    for field in bo.page.get_by_label("New Password").all():
        field.fill(NEW_PASSWORD)
    bo.press("Change Password")
    bo.open(f"{HOME}team/")
    bo.send("Sign In", {"Email": email, "Password": NEW_PASSWORD})
    bo.sees("Birch")

    bo.follow(email, "Two-factor sign-in", "Activate")
    bo.send("Confirm", {"Password": NEW_PASSWORD})
    expect(bo.page.get_by_role("img")).not_to_have_js_property("naturalWidth", 0)
    bo.finds_it_readable("two-factor")
