from datetime import UTC, datetime

import pytest

from submissions.models import Bakeoff, Run
from tests.bakeoffs import run_text
from tests.site.forms import schedule_form

PAGE = "/b/spring/organize/schedule/"


def save(organizer, **changes):
    return organizer.do(PAGE, "save", **schedule_form() | changes).text


@pytest.mark.parametrize(
    ("zone", "utc"),
    [
        ("Anywhere on Earth", datetime(2030, 2, 2, 11, 59, 59, tzinfo=UTC)),
        ("Asia/Shanghai", datetime(2030, 2, 1, 15, 59, 59, tzinfo=UTC)),
        ("Australia/Sydney", datetime(2030, 2, 1, 12, 59, 59, tzinfo=UTC)),  # Summer time.
    ],
)
def test_the_deadline_that_is_shown_is_the_one_that_is_enforced(organizer, ann, client, clock, zone, utc):
    form = save(organizer, deadline="2030-02-01T23:59:59", deadline_zone=zone)
    assert 'value="2030-02-01T23:59:59"' in form
    assert f'value="{zone}" selected' in form
    page = client.get("/b/spring/").text
    assert f'datetime="{utc.isoformat()}"' in page
    assert f"1 Feb 2030, 23:59:59 {zone}" in page

    clock.now = utc
    ann.upload(run_text().encode())
    clock.advance(seconds=1)
    assert "round closed" in ann.upload(run_text().encode(), label="b").text
    assert Run.objects.count() == 1


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"scores_release": "2030-01-25T00:00"}, "“Teams see their scores” cannot come before “Deadline"),
        ({"truth_release": "2030-02-01T00:00"}, "“Teams get the test truth” cannot come before"),
        (
            {"results_public": "2030-03-31T02:30", "results_public_zone": "Europe/Berlin"},
            "02:30 does not exist",
        ),
        ({"results_public": "2030-10-27T02:30", "results_public_zone": "Europe/Berlin"}, "02:30 comes twice"),
        ({"registration_opens": "2029-01-01T00:00"}, "would be in the past"),
        ({"deadline": "soon"}, "Give a date and a time"),
        ({"deadline": "0001-01-01T00:00"}, "Give a date and a time"),
        ({"deadline": ""}, "This field is required"),
        ({"deadline_zone": "../../etc/passwd"}, "Choose a time zone"),
    ],
    ids=range(9),
)
def test_a_faulty_schedule_is_explained_and_changes_nothing(organizer, changes, cause):
    before = Bakeoff.objects.values().get()
    assert cause in save(organizer, **changes)
    assert Bakeoff.objects.values().get() == before


def test_the_evaluation_cannot_be_reopened_once_scores_were_seen(organizer, ann, clock):
    ann.submit()
    clock.to("scores_release")
    page = save(organizer, deadline="2030-02-15T00:00", scores_release="2030-02-16T00:00")
    assert "cannot be reopened" in page


def test_a_manifests_offset_of_minus_twelve_is_anywhere_on_earth(load, client):
    load(schedule={"deadline": datetime.fromisoformat("2030-02-01T23:59:59-12:00")})
    assert "1 Feb 2030, 23:59:59 Anywhere on Earth" in client.get("/b/spring/").text
