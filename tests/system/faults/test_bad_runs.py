"""A run that breaks its worker harms no other run."""

import pytest

from tests import bakeoffs, needs
from tests.system import pages, spring
from tests.system.servers import wait_for
from tests.system.visitor import Visitor

pytestmark = [pytest.mark.slow, pytest.mark.takes(seconds=40)]

PRACTICE = bakeoffs.DEVELOPMENT.encode()
ORGANIZER = "organizer@example.org"
ERRORS = {
    "crash": "The worker died or ran out of time.",
    "hang": "SoftTimeLimitExceeded",
    "freeze": "The worker died or ran out of time.",
    "exhaust": "MemoryError",
}


def test_runs_that_crash_hang_or_exhaust_their_worker_fail_alone(embedded, inbox, tmp_path):
    embedded.load(spring.write(tmp_path, more="[quotas.evaluation]\ntotal = 5\n"))
    embedded.ask("add_organizer", ORGANIZER)
    embedded.environment |= {
        "DJANGO_SETTINGS_MODULE": "tests.system.faults.faulty_settings",
        "PYTHONPATH": str(needs.ROOT),
        "BAKEOFF_SCORING_SECONDS": "4",
        "BAKEOFF_WORKER_MB": "1024",
        "EMAIL_URL": inbox.url,
    }
    with embedded.serving() as site:
        alder = Visitor(site.url, "spring", spring.ENTRY, "Alder", inbox)
        birch = Visitor(site.url, "spring", spring.ENTRY, "Birch", inbox)
        for fault in ERRORS:
            files = {"file": (fault, bakeoffs.run_text())}
            alder.send(alder.page, files, round="evaluation", label=fault, automatic="on")
        alders_receipt = alder.upload(PRACTICE, "practice")
        birchs_receipt = birch.upload(PRACTICE, "practice")

        wait_for(lambda: len(inbox.texts(ORGANIZER, "could not be scored")) == 4, "the organizer's mail", 180)
        wait_for(lambda: len(inbox.texts(alder.email, "could not score")) == 4, "the team's mail")
        assert alder.has_score(alders_receipt)
        assert birch.has_score(birchs_receipt)
        assert pages.says(alder.client.get(alder.page), "5 attempts left")
        birch.wait_for_scores(birch.upload(PRACTICE, "practice", "b"))

    failed = [run for run in embedded.ask("runs") if run["state"] == "failed"]
    assert {run["label"]: run["error"].split(":")[0] for run in failed} == ERRORS
    assert [run["attempts"] for run in failed] == [3, 3, 3, 3]
