"""From the release of the test input to the deadline."""

import hashlib

from playwright.sync_api import expect

from tests.archives import tar, zip_of
from tests.system import pages
from tests.system.people import as_file
from tests.system.replay.figures import RowKey
from tests.system.replay.world import ALDER, EMERGING_ENTRY, HOME, PKU_ENTRY
from tests.system.servers import wait_for

ALDERS_SIGHAN_RUNS = {
    "pku_test_result_WS_C_a.utf8": ("ws/pku", "closed", "a"),
    "pku_test_result_WS_C_b.txt": ("ws/pku", "closed", "b"),
    "pku_test_result_WS_O_a.utf8": ("ws/pku", "open", "a"),
    "msra_test_result_WS_O_a.utf8": ("ws/msra", "open", "a"),
    "msra_test_result_NER_C_a.utf8": ("ner/msra", "closed", "a"),
    "msra_test_result_NER_O_a.utf8": ("ner/msra", "open", "a"),
}
CROWD_SIGHAN_RUNS = {
    ("ws/pku", "closed"): "pku/runs/*_C_{run_id}.*",
    ("ws/cityu", "open"): "cityu/runs/*_O_{run_id}.*",
    ("ner/msra", "closed"): "msra/runs/*NER_C_{run_id}.*",
}


def ann_fetches_the_input_and_checks_her_runs(world):
    world.set_clock("05-15T00:00:00")
    ann = world.ann
    ann.open(PKU_ENTRY)
    in_utf8 = ann.download("Test input")
    ann.unfold("Other files")
    in_gb18030 = ann.download("Test input in GB18030")
    assert in_gb18030.decode("gb18030") == in_utf8.decode()
    assert hashlib.sha256(in_gb18030).hexdigest() in ann.get(f"{HOME}data/ws/pku/SHA256SUMS").text()

    ann.send("Only check", {"Run file": world.sighan_run("cityu_test_result_WS_C_a.utf8")})
    ann.sees("The check did not pass")
    ann.send("Only check", {"Run file": world.sighan_run("pku_test_result_WS_C_a.utf8")})
    ann.sees("would be accepted", "3 attempts left")
    ann.finds_it_readable("check")


def ann_uploads_an_archive(world):
    """The name of one of its files does not say which corpus it is for, so the site asks."""
    team = world.in_tables[ALDER]
    emerging_run = world.wnut / "runs/uh_ritual"
    files = {}
    for name, (corpus, track, run_id) in ALDERS_SIGHAN_RUNS.items():
        files[f"final/{name}"] = world.sighan_run(name).read_bytes()
        world.figures.add(RowKey(corpus, track, team, run_id), world.sighan_run(name))
    files["final/ours.txt"] = emerging_run.read_bytes()
    world.figures.add(RowKey("ner/emerging", "open", team, "a"), emerging_run)
    files["__MACOSX/._final"] = "Not a run."

    ann = world.ann
    ann.follow("upload several files or an archive")
    ann.finds_it_readable("uploads")
    ann.field("Evaluation").check()
    archive = as_file("runs.zip", zip_of(files))
    ann.send("Upload and score", {"Run file": archive, "External resources": "jieba", "automatic": True})
    received = ann.page.locator("#settled tr", has_text="Received")
    expect(received).to_have_count(6)
    ann.finds_it_readable("outcome")
    ann.send("Send the answers", {"Corpus and track": {"Named entities: Emerging, open track"}})
    expect(received).to_have_count(7)
    wait_for(lambda: len(world.inbox.texts(world.mate.email, "Receipt for evaluation")) == 7, "the receipts")

    ann.open(PKU_ENTRY)
    ann.press("Make primary")
    ann.sees("Run a is now your primary run", "Held back")


def the_crowd_uploads(world):
    for number, visitor in enumerate(world.crowd):
        licence_button = pages.parse(visitor.client.get(EMERGING_ENTRY)).select_one("[name=accept]")
        visitor.send(f"{EMERGING_ENTRY}terms", accept=licence_button["value"])
        files = _choose_runs(world, number)
        fields = {"upload": "", "round": "evaluation", "automatic": "on", "declaration": "Word vectors."}
        outcome = visitor.send(f"{HOME}upload/", {"file": ("runs.tar", tar(files))}, **fields)
        assert pages.texts(outcome, "#settled strong").count("Received") == len(files)
    world.wait_for_the_queue()


def _choose_runs(world, number):
    """Returns the files of that team of the crowd, and records the rows that they must give."""
    team = world.in_tables[f"crowd{number}"]
    run_id = "ab"[number % 2]
    files = {}
    for (corpus, track), pattern in CROWD_SIGHAN_RUNS.items():
        [path] = world.sighan.glob(pattern.format(run_id=run_id))
        files[path.name] = path.read_bytes()
        world.figures.add(RowKey(corpus, track, team, run_id), path)
    if number < len(world.crowd) - 1:  # The last team leaves this entry without a run.
        path = crowd_teams_emerging_run(world, number)
        files["emerging_test_result_NER_O.txt"] = path.read_bytes()
        world.figures.add(RowKey("ner/emerging", "open", team, "a"), path)
    return files


def crowd_teams_emerging_run(world, number):
    systems = sorted((world.wnut / "runs").iterdir())
    return systems[number % len(systems)]


def reminders_go_out(world):
    assert not world.inbox.texts(world.bo.email, "The deadline is")
    world.set_clock("05-17T12:00:00")
    reminder = world.inbox.wait(world.bo.email, "The deadline is 17 May 2006, 23:59:59 Anywhere on Earth")
    assert "No run yet" in reminder

    world.ann.open(f"{HOME}team/")
    world.ann.sees("Your deadline is near: 18 May 2006, 19:59:59 GMT+8")
    world.ann.finds_it_readable("team")
    world.organize()
    world.chair.sees("Birch: ws/pku closed; ws/cityu closed.", within="#without-run")
    world.chair.finds_it_readable("dashboard")


def the_round_closes_to_the_second(world):
    _bo_opens_the_form_in_time_and_sends(world, "cityu", "05-18T11:59:59")
    world.bo.sees("Receipt for")
    _bo_opens_the_form_in_time_and_sends(world, "pku", "05-18T12:00:00")
    world.bo.sees("round closed")
    world.ann.open(PKU_ENTRY)
    world.ann.does_not_see("Make primary", "Withdraw")


def _bo_opens_the_form_in_time_and_sends(world, corpus, moment):
    world.set_clock("05-18T11:59:58")
    world.bo.open(f"{HOME}entries/ws/{corpus}/closed/")
    world.bo.fill({"Run file": world.sighan_run(f"{corpus}_test_result_WS_C_a.utf8"), "automatic": True})
    world.set_clock(moment)
    world.bo.press("Upload and score")


def the_chair_uploads_a_run_that_came_by_mail(world):
    chair = world.chair
    run = world.sighan_run("pku_test_result_WS_C_b.txt")
    world.organize("Birch")
    chair.unfold("Upload for the team")
    chair.finds_it_readable("organizer-team")
    fields = {
        "Corpus and track": {"Word segmentation: Peking University (2005), closed track"},
        "Run file": run,
        "reached you": "2006-05-18T11:00",
        "affirmed": True,
        "Public reason": "It came by e-mail.",
    }
    chair.send("Upload the run", fields)
    chair.sees("The run is received")
    world.figures.add(RowKey("ws/pku", "closed", world.in_tables["Birch"], "a"), run)
    world.wait_for_the_queue()
