"""From an empty site to the published call for participation."""

import tomllib

from playwright.sync_api import expect

from tests.archives import zip_of
from tests.system.people import as_file
from tests.system.replay.world import HOME


def the_administrator_lets_the_chair_create_bakeoffs(world):
    administrator = world.administrator
    administrator.become_administrator(world.site.setup_link)
    world.chair.open("/new/")
    world.chair.sign_up_and_verify(world.inbox)
    world.chair.sees("Only people whom the site's administrator allows")
    administrator.follow("People")
    administrator.finds_it_readable("people")
    administrator.press("Allow to create bakeoffs")
    administrator.sees("They can create bakeoffs now")


def the_chair_imports_four_corpora_with_a_fault_in_one(world):
    files = _manifest_and_corpora(world.sighan)
    files["pku/truth.utf8"] = files["pku/truth.utf8"].replace("  的  ".encode(), "的  ".encode())
    chair = world.chair
    chair.open("/")
    chair.follow("Create a bakeoff")
    chair.finds_it_readable("new")
    chair.send("Import", {"Zip file": as_file("sighan.zip", zip_of(files))})
    expect(chair.page.locator("progress[value]")).to_be_visible()
    chair.sees("Before you publish", "The input is offered in UTF-8 only")
    chair.finds_it_readable("checklist")


def _manifest_and_corpora(folder):
    manifest_without_runs = (folder / "bakeoff.toml").read_text().partition("[[run]]")[0]
    files = {"bakeoff.toml": manifest_without_runs}
    for corpus in tomllib.loads(manifest_without_runs)["corpus"]:
        for role in ("truth", "training"):
            if name := corpus.get(role):
                files[name] = (folder / name).read_bytes()
    return files


def the_chair_writes_the_call_the_rules_and_the_schedule(world):
    chair = world.chair
    chair.follow("Write the call for participation")
    call = "The **third** international Chinese language processing bakeoff: 中文分词 and names."
    chair.send("Save", {"Call for participation": call, "Approve teams by hand": True, "site numbers": True})
    chair.finds_it_readable("settings")

    chair.follow("Rules and pages")
    chair.send("Save the rules", {"Rules": "# Tracks\n\n- Closed: the training data only\n- Open: anything"})

    chair.follow("Schedule")
    chair.page.select_option("[name=deadline_zone]", "Anywhere on Earth")
    dates = {
        "Deadline": "2006-05-17T23:59:59",
        "get the test truth": "2006-06-01T00:00",
        "names are public": "2006-07-22T00:00",
    }
    chair.send("Save", dates)
    chair.sees("The schedule is saved")
    chair.finds_it_readable("schedule")
    chair.follow("Quotas")
    chair.finds_it_readable("quotas")


def the_chair_adds_a_fifth_corpus(world):
    chair = world.chair
    chair.follow("Corpora")
    chair.finds_it_readable("corpora")
    description = {
        "Task": {"Named entities"},
        "Title": "Emerging",
        "Short name": "emerging",
        "Licence": "CC BY 4.0.",
        "Annotation guidelines": "Six types.",
    }
    chair.send("Add it", description)
    chair.finds_it_readable("data-empty")

    files = {
        "Test truth": as_file("truth.conll", b"Paris\tB-location\nis\n"),
        "Training data": world.wnut / "training.conll",
        "Development truth": world.wnut / "development.conll",
    }
    chair.send("Check the data", files)
    chair.sees("truth.conll, line 2")
    chair.finds_it_readable("data-fault")
    chair.send("Check the data", {"Test truth": world.wnut / "truth.conll"})
    chair.sees("In force", "Topline F")
    chair.finds_it_readable("data")


def a_cochair_joins_and_publishes(world):
    cochair = world.cochair
    world.organize("Organizers")
    world.chair.send("Invite", {"e-mail address": cochair.email})
    world.chair.finds_it_readable("organizers")
    cochair.open(world.inbox.link(cochair.email, "invited"))
    cochair.sign_up_and_verify(world.inbox)
    cochair.press("Become an organizer")
    cochair.sees("You are an organizer now")
    assert world.public.status(HOME) == 404
    cochair.press("Publish the bakeoff")
    cochair.sees("The bakeoff is published")


def the_public_reads_the_announcement(world):
    public = world.public
    public.open("/")
    public.follow("SIGHAN corpora of 2005 and 2006")
    public.sees("Announced", "18 May 2006, 07:59:59 GMT-4", "17 May 2006, 23:59:59 Anywhere on Earth")
    public.does_not_see("Take part")
    public.finds_it_readable("overview")
    public.follow("Rules")
    public.sees("Closed: the training data only")
