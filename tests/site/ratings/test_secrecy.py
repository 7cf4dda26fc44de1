"""Ratings are as secret as the scores."""

import io
import zipfile

from submissions.domain.datasets import scorers
from submissions.domain.teams import members
from submissions.models import Copy, Edition, Run, Team
from tests.site.people import Person
from tests.site.ratings.conftest import LINES, PAGE, Organizer, ratings_of

LIVE = '\nlive_seed = "0123456789abcdef"\n[[round]]\nslug = "evaluation"\nlive_share = 0.4\n'


def member_of(team):
    person = Person("member")
    members.join(Team.objects.get(name=team), person.user)
    return person


def seen_by(member):
    run = Run.objects.get(entry__team__name="Ash")
    addresses = [
        run.get_absolute_url(),
        run.entry.get_absolute_url(),
        "/b/spring/results/mt/news/closed/",
        f"/api/v1/bakeoffs/spring/runs/{run.pk}",
    ]
    return "".join(member.get(address).text for address in addresses)


def test_a_team_sees_its_mean_with_its_scores_and_never_a_single_rating(load_mt, clock):
    load_mt(ratings_of(Ash=7775, Elm=3), rank_by="da")
    member = member_of("Ash")
    assert "7777" not in seen_by(member)
    assert member.get(PAGE + "items.csv").status_code in (403, 404)
    clock.to("scores_release")
    assert "7777.00" in seen_by(member)
    assert not Copy.objects.filter(role="ratings")


def test_the_kit_does_not_rank_by_ratings(load_mt):
    load_mt(ratings_of(Ash=0), rank_by="da")
    kit = member_of("Ash").get("/b/spring/data/mt/news/kit.zip")
    with zipfile.ZipFile(io.BytesIO(b"".join(kit.streaming_content))) as files:
        [readme] = [files.read(name) for name in files.namelist() if "README" in name]
    assert b"bakeoff check" in readme
    assert b"rank_by" not in readme


def test_the_live_table_shows_only_the_ratings_of_the_live_share(load_mt):
    load_mt(more=LIVE)
    live_lines = scorers.scorer(Edition.objects.get(part="live")).chosen_rows + 1
    rows = "".join(f"Ash,a,{line},{3 if line in live_lines else 7777}\n" for line in LINES)
    organizer = Organizer()
    assert "This corpus has a live share." in organizer.rate(f"team,run,item,da\n{rows}")
    organizer.preview("rank", rank_by="da")
    organizer.apply()
    assert organizer.figures(live="1") == {"Ash a": (1, 3), "Elm a": (None, None)}
    assert organizer.figures(live="0")["Ash a"] == (1, 7777)
    seen = seen_by(member_of("Ash"))
    assert "3.0000" in seen
    assert "7777" not in seen
