"""A team's members and its details."""

from submissions.models import Team
from tests.site.addresses import DETAILS, MEMBERS, TRAINING


def link(person):
    return person.get(MEMBERS).context["invitation"]


def membership(person):
    return person.user.memberships.get().pk


def test_a_member_joins_by_the_link_and_shares_the_teams_runs(ann, bo, stranger):
    run = ann.submit()
    assert stranger.do("/b/spring/join/guess/", "join").status_code == 404
    stranger.do(link(ann), "join")
    assert stranger.get(f"/b/spring/runs/{run.pk}/file").status_code == 200
    assert ann.subjects[-1] == "stranger@example.org has joined your team"

    assert "a person can be in only one" in bo.do(link(ann), "join").text
    assert "a person can be in only one" in stranger.do(link(bo), "join").text
    assert [team.memberships.count() for team in Team.objects.all()] == [2, 1]
    assert bo.mail == []


def test_the_contact_manages_the_members(ann, stranger):
    old = link(ann)
    stranger.do(old, "join")
    for action in ("remove", "contact", "renew"):
        assert "Only the team&#x27;s primary contact" in stranger.do(MEMBERS, action, membership(ann)).text
    assert "Make another member the primary contact" in ann.do(MEMBERS, "leave").text
    ann.do(MEMBERS, "contact", membership(stranger))
    stranger.do(MEMBERS, "remove", membership(ann))
    assert ann.do(old, "join").status_code == 404
    assert ann.get(TRAINING).status_code == 404


def test_the_last_member_can_leave_only_a_team_without_runs(ann, bo):
    ann.admit()
    assert "needs a contact" in ann.do(MEMBERS, "leave").text
    bo.do(MEMBERS, "leave")
    assert list(Team.objects.all()) == [ann.team]


def test_the_description_and_the_paper_stay_editable_but_the_name_freezes(ann, bo, clock, client):
    ann.submit()
    assert "Another team is called" in ann.do(DETAILS, "save", name="team BO").text
    ann.do(DETAILS, "save", name="Alder")
    clock.to("results_public", seconds=-1)
    assert client.get("/b/spring/teams/").status_code == 404
    clock.to("results_public")
    assert "name can no longer be changed" in ann.do(DETAILS, "save", name="Birch").text
    assert "valid URL" in ann.do(DETAILS, "save", name="Alder", paper_url="javascript:alert(1)").text
    about = {
        "affiliation": "Tolsk",
        "country": "SG",
        "description": "A **CRF**",
        "paper_url": "example.org/p",
    }
    ann.do(DETAILS, "save", name="Alder", **about)
    page = client.get("/b/spring/teams/").text
    for part in ("Tolsk, Singapore", "<strong>CRF</strong>", '"https://example.org/p"'):
        assert part in page
    assert "Team bo" not in page
