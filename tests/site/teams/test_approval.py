"""Organizers approve or decline teams."""

from submissions.models import Team
from tests.bakeoffs import run_text
from tests.site.addresses import ORGANIZE, TRAINING
from tests.site.people import Participant


def test_a_team_that_awaits_approval_gets_no_data_and_cannot_upload(organizer, load):
    ann = Participant("ann", load(more="approve_by_hand = true").bakeoff)
    assert organizer.subjects == ["Team ann asks to take part"]
    assert ann.get(TRAINING).status_code == 404
    for response in (ann.upload(b"x"), ann.upload(b"x", check="only"), ann.upload_many({"x.txt": "x"})):
        assert "have not approved your team" in response.text

    organizer.do(ORGANIZE + "teams/1/", "decline", reason="No affiliation.")
    assert "No affiliation." in ann.get("/b/spring/team/").text
    assert ann.get(TRAINING).status_code == 404
    organizer.do(ORGANIZE + "teams/", "approve", ann.team.pk)
    assert ann.subjects == ["Your team is not approved", "Your team is approved"]
    assert ann.get(TRAINING).status_code == 200
    assert "Receipt for evaluation run a" in ann.upload(run_text().encode()).text
    assert "Disqualify them first" in organizer.do(ORGANIZE + "teams/1/", "decline", reason="No.").text


def test_switching_to_automatic_approval_admits_those_who_wait(organizer, load):
    Participant("ann", load(more="approve_by_hand = true").bakeoff)
    organizer.do(
        ORGANIZE + "settings/", "save", title="Spring bakeoff", description="D", tracks="closed, open"
    )
    assert Team.objects.get().is_approved
