import pytest

from submissions.models import Entry, Team

PAGE = "/b/spring/team/"


def test_one_form_creates_the_team_and_its_entry(bakeoff, stranger):
    response = stranger.post(PAGE, {"enter": "", "name": " 青河\u200b  Lab ", "entries": ["ws/news/open"]})
    entry = Entry.objects.get()
    assert (entry.team.name, entry.track) == ("青河 Lab", "open")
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
    assert all(part in response.text for part in (cause, 'value="Tolsk"', '"ws/news/open" checked'))
    assert Team.objects.count() == 1


def test_not_before_registration_opens(bakeoff, stranger, clock):
    clock.to("registration_opens", seconds=-1)
    assert (
        "Registration opens on 1 Jan 2030, 00:00 UTC"
        in stranger.post(PAGE, {"enter": "", "name": "Early"}).text
    )
    assert not Team.objects.exists()


def test_only_the_bakeoffs_own_tracks(bakeoff, stranger):
    assert stranger.post(PAGE, {"enter": "", "name": "Odd", "entries": ["ws/news/secret"]}).status_code == 400
    assert not Team.objects.exists()
