"""Members, approval, entries and agreements."""

import pytest
from django.test import Client

from submissions.domain.rules import agreements
from submissions.models import Corpus, Entry, LogEntry, Run, Team
from tests.bakeoffs import DEVELOPMENT, run_text
from tests.site.conftest import Participant, Person, table, work

MEMBERS, DETAILS, TRAINING = (
    "/b/spring/team/members/",
    "/b/spring/team/details/",
    "/b/spring/data/ws/news/training",
)
ORGANIZE = "/b/spring/organize/"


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
    assert all(
        part in page for part in ("Tolsk, Singapore", "<strong>CRF</strong>", '"https://example.org/p"')
    )
    assert "Team bo" not in page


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
        ORGANIZE + "settings/", "save", title="Spring bakeoff", description="D", tracks="closed open"
    )
    assert Team.objects.get().is_approved


def test_a_track_that_is_entered_cannot_be_removed(organizer, ann):
    assert (
        "must still list it"
        in organizer.do(ORGANIZE + "settings/", "save", title="T", description="D", tracks="open").text
    )


def test_leaving_an_entry_and_coming_back_restores_no_attempt(ann):
    run = ann.admit()
    assert "Withdraw them first" in ann.do(ann.page + "terms", "leave").text
    ann.post(f"/b/spring/runs/{run.pk}/withdraw")
    ann.do(ann.page + "terms", "leave")
    assert [ann.get(address).status_code for address in (ann.page, TRAINING)] == [404, 404]
    ann.enter("closed")
    assert "2 attempts left" in ann.get(ann.page).text


def test_entries_freeze_at_the_deadline_and_open_again_for_the_post_round(ann, clock):
    clock.to("deadline", seconds=1)
    assert "can no longer be given up" in ann.do(ann.page + "terms", "leave").text
    ann.do("/b/spring/team/", "enter", entries="ws/news/open")
    assert Entry.objects.count() == 1
    clock.to("results_public")
    assert ann.enter("open")


def test_a_licence_is_accepted_as_it_was_read_and_again_when_it_changes(ann, organizer, load):
    load(corpus={"licence": "For research.\nNo copies."})
    read = agreements.licence_digest(Corpus.objects.get())
    assert "Accept the corpus&#x27;s licence first" in ann.upload(b"x").text
    ann.do(ann.page + "terms", "accept", read)
    logged = LogEntry.objects.first()
    assert (logged.actor, logged.text[:31]) == ("ann@example.org", "Accepted the licence of ws/news")

    about = ORGANIZE + "corpora/ws/news/about/"
    organizer.do(about, "save", title="New title", licence="For research.\r\nNo copies.")
    assert ann.get(TRAINING).status_code == 200
    organizer.do(about, "save", title="New title", licence="Pay us.")
    assert "licence has changed since this page" in ann.do(ann.page + "terms", "accept", read).text
    assert ann.get(TRAINING).status_code == 404


def test_earlier_use_bars_a_team_from_the_official_table_only(ann, bo, clock, client):
    ann.submit()
    bo.submit(run_text(30))
    ann.do(ann.page + "terms", "declare", earlier_use="We annotated it.")
    clock.to("scores_release")
    assert "F 1.0000" in ann.get("/b/spring/team/").text
    for person, action in ((ann, "retract"), (bo, "declare")):
        assert "can no longer be changed" in person.do(person.page + "terms", action).text

    clock.to("results_public")
    assert [(row["team"], row["rank_range"]) for row in table()] == [("Team bo", [1, 1])]
    assert "Team ann</strong> declared earlier use" in client.get("/b/spring/results/ws/news/closed/").text
    assert "1 run<" in client.get("/b/spring/").text
    ann.submit(round="post")
    assert [row["notes"] for row in table(round="post")] == [
        ["The team declared earlier use of this corpus."]
    ]


@pytest.mark.parametrize("for_good", [False, True])
def test_site_numbers_hide_every_name_until_their_date(load, clock, for_good):
    clock.to("results_public", days=5)
    until, corpus = clock.now, {"withhold_development": True}
    clock.to("test_release")
    schedule = {} if for_good else {"anonymous_until": until}
    bakeoff = load(more="anonymous = true", schedule=schedule, corpus=corpus).bakeoff
    for name in ("zelkova", "alder"):
        person = Participant(name, bakeoff)
        person.submit()
        person.submit(DEVELOPMENT, "practice")
        person.do(DETAILS, "save", name=f"Team {name}", affiliation=f"{name} U", description=f"By {name}")
    assert "site number" in Person("sly").do("/b/spring/team/", "enter", name="Site 1").text

    def everything():
        results = "/b/spring/results/ws/news/closed/"
        pages = [
            "/",
            "/b/spring/",
            "/b/spring/teams/",
            results,
            f"{results}?format=csv",
            f"{results}?round=practice",
        ]
        return "".join(Client().get(page).text for page in pages) + str(table())

    clock.to("results_public")
    assert [row["team"] for row in table()] == ["Site 1", "Site 2"]
    assert "zelkova" not in everything()
    assert "The tables show you as Site 2" in person.get("/b/spring/team/").text
    clock.now = until
    assert ("zelkova" in everything()) != for_good


def test_the_dashboard_shows_who_lacks_what(organizer, ann, bo, load):
    load(runs=[{"team": "Mute", "track": "open", "text": run_text()}])
    ann.admit()
    context = organizer.get(ORGANIZE).context
    grid = {team.name: [cell and cell.runs for cell in cells] for team, cells in context["grid"]}
    assert grid == {"Team ann": [1, None], "Team bo": [0, None], "Mute": [None, 1]}
    assert list(context["without_run"]) == [bo.entry]
    assert list(context["undeclared"]) == list(Run.objects.filter(entry__track="open"))
    assert context["queue"]["size"] == 1
    work()
    assert organizer.get(ORGANIZE).context["queue"]["size"] == 0
