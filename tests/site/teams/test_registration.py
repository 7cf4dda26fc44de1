import pytest

from submissions.models import Entry, Team
from tests.site.addresses import ORGANIZE, TRAINING

PAGE = "/b/spring/team/"


def test_one_form_creates_the_team_and_its_entry(bakeoff, stranger):
    response = stranger.post(PAGE, {"enter": "", "name": " 青河\u200b  Lab ", "entries": ["ws/news/open"]})
    entry = Entry.objects.get()
    assert entry.team.name == "青河 Lab"
    assert entry.track == "open"
    assert response.url == "/b/spring/entries/ws/news/open/"


def test_a_team_can_enter_more_later_and_repeating_is_harmless(ann):
    ann.post(PAGE, {"enter": "", "entries": ["ws/news/closed", "ws/news/open"]})
    assert [entry.track for entry in ann.team.entries.all()] == ["closed", "open"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("ＴＥＡＭ ann", "Another team is called"), ("Baseline", "reference row"), ("\u200b", "needs a name")],
)
def test_a_misleading_name_is_refused_and_the_form_is_kept(ann, stranger, name, cause):
    response = stranger.post(
        PAGE, {"enter": "", "name": name, "affiliation": "Tolsk", "entries": ["ws/news/open"]}
    )
    assert response.status_code == 400
    for part in (cause, 'value="Tolsk"', '"ws/news/open" checked'):
        assert part in response.text
    assert Team.objects.count() == 1


def test_not_before_registration_opens(bakeoff, stranger, clock):
    clock.to("registration_opens", seconds=-1)
    response = stranger.post(PAGE, {"enter": "", "name": "Early"})
    assert "Registration opens on 1 Jan 2030, 00:00 UTC" in response.text
    assert not Team.objects.exists()


def test_only_the_bakeoffs_own_tracks(bakeoff, stranger):
    assert stranger.post(PAGE, {"enter": "", "name": "Odd", "entries": ["ws/news/secret"]}).status_code == 400
    assert not Team.objects.exists()


def test_a_track_that_is_entered_cannot_be_removed(organizer, ann):
    response = organizer.do(ORGANIZE + "settings/", "save", title="T", description="D", tracks="open")
    assert "must still list it" in response.text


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
