"""Rounds in a manifest, when it is first loaded and when it is loaded again."""

from copy import copy
from datetime import UTC, datetime
from functools import partial

import pytest
from django.utils import timezone

from scoring import File
from submissions.domain.organizing import timetable
from submissions.domain.rules import quotas, shapes
from submissions.exchange import importing, loading
from submissions.models import Bakeoff, Round, Run
from tests import bakeoffs
from tests.archives import zip_of
from tests.site.exchange.steps import everything, refused
from tests.site.people import Person
from tests.site.rounds import manifests
from tests.site.rounds.manifests import LIVE, day, run, truth
from tests.site.steps import work

TWO_ROUNDS = """
[[round]]
slug = "evaluation"
live_share = 0.3            # a live table on 30% of the test units; the other 70% decide

[[round]]
slug = "week-2"
title = "Second week"
corpora = ["label/sw"]      # default: all
data = "test"               # or "development"
opens = 2027-05-01T00:00:00Z
closes = 2027-05-08T00:00:00Z
scores = "at_once"          # or a time: when a team sees its own
table = "at_once"           # or a time, or "never"
counts = "best"             # or "primary", "latest"
quota = { daily = 2, total = 10 }
"""
WEEK = {"slug": "week", "opens": day(60), "closes": day(67), "scores": "at_once"}


@pytest.fixture
def load(tmp_path, clock):
    clock.to("registration_opens")
    return partial(manifests.load, tmp_path)


def slugs(bakeoff):
    return [round.slug for round in bakeoff.rounds]


def change_on_site(slug, **fields):
    """Without fields, the round is removed."""
    bakeoff = Bakeoff.objects.get()
    rounds = {round.slug: copy(round) for round in bakeoff.rounds}
    old = rounds.pop(slug, None)
    if fields:
        keys = shapes.keys_of(old) if old else shapes.PLAIN | {"slug": slug}
        rounds[slug] = Round(bakeoff=bakeoff, **keys | fields)
    timetable.change(loading.operator(bakeoff), {}, {}, list(rounds.values()))


def test_a_section_changes_a_usual_round_or_adds_another(load):
    early = {name: day(days).replace(year=2027) for name, days in bakeoffs.DAYS.items()}
    settings = {"toml": TWO_ROUNDS, "schedule": early, "corpora": {"sw": truth(), "yo": truth("yo")}}
    bakeoff = load(**settings, runs=[run("Alder"), run("Alder", round="Week-2")])
    assert slugs(bakeoff) == ["practice", "evaluation", "post", "week-2"]
    evaluation, week = bakeoff.official_rounds
    assert (evaluation.live_share, evaluation.total, evaluation.counts) == (0.3, 3, "primary")
    assert (week.title, week.corpora, week.counts, week.daily, week.total) == (
        "Second week",
        ["label/sw"],
        "best",
        2,
        10,
    )
    assert week.table_at == week.opens_at == datetime(2027, 5, 1, tzinfo=UTC)
    assert [(sent.round, sent.scores.count()) for sent in Run.objects.order_by("pk")] == [
        ("evaluation", 2),
        ("week-2", 1),
    ]
    before = everything()
    load(**settings, runs=[run("Alder"), run("Alder", round="Week-2")])
    assert everything() == before


@pytest.mark.parametrize("name", shapes.SHAPES)
def test_a_shape_gives_its_rounds_also_in_the_place_of_another(load, name):
    load(shape="benchmark" if name == "development" else "development")
    bakeoff = load(shape=name.upper())
    expected = {keys["slug"]: keys for keys in shapes.SHAPES[name].rounds}
    assert {round.slug: shapes.keys_of(round) for round in bakeoff.rounds} == expected


def test_only_a_shape_with_a_development_table_withholds_that_truth(load):
    assert not load(shape="live").corpora.get().withhold_development
    assert load(shape="development").corpora.get().withhold_development


def test_quotas_name_any_round(load):
    special = {"round": "week", "track": "open", "total": 9}
    bakeoff = load(round=[WEEK], quotas={"week": {"total": 5}}, quota=[special])
    totals = [
        quotas.quota(bakeoff.corpora.get(), track, bakeoff.round("week")).total for track in bakeoff.tracks
    ]
    assert totals == [5, 9]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"shape": "round"}, "no such shape. The shapes are: blind, live"),
        ({"round": [{"slug": "week"}]}, "round week: Say when it opens."),
        ({"round": [WEEK, WEEK]}, "The round week is listed twice."),
        ({"round": [WEEK | {"corpora": ["sw"]}]}, "no corpus sw. Give TASK/SLUG, as in label/sw."),
        ({"round": [WEEK | {"opens": "soon"}]}, "round 1 opens: Give a time with its zone"),
        ({"round": [WEEK | {"opens": "0001-01-01T00:00:00+05:00"}]}, "round 1 opens: Give a time"),
        ({"round": [WEEK | {"opens": day(25)}]}, "cannot open while the evaluation round holds back"),
        ({"round": [LIVE | {"live_share": 30}]}, "round 1 live_share: Give a fraction, as in 0.3"),
        ({"round": [{"slug": "practise", "dropped": True}]}, "no round practise. The rounds are: practice,"),
        ({"round": [{"slug": "evaluation", "dropped": True}]}, "needs an official round"),
        ({"quotas": {"week": {"total": 1}}}, "quotas: There is no round week."),
        (
            {"shape": "benchmark", "runs": [run("A", round="post")]},
            "no round post. The rounds are: practice, bench",
        ),
        (
            {
                "round": [WEEK | {"corpora": ["label/yo"]}],
                "corpora": {"sw": truth(), "yo": truth("yo")},
                "runs": [run("A", round="week")],
            },
            "run 1: The round week does not have the corpus label/sw.",
        ),
        ({"round": [LIVE], "corpora": {"sw": truth(items=range(30))}}, "each need at least 20"),
    ],
)
def test_a_fault_is_named(load, keys, cause):
    assert cause in refused(load, **keys)


def test_a_load_undoes_no_change_to_a_round(load):
    load(round=[WEEK, {"slug": "post"}])
    change_on_site("week", closes=day(70).isoformat(), title="Last week")
    cause = refused(load, round=[WEEK])
    assert 'round week: closes is "2030-03-12T00:00:00+00:00" on the site' in cause
    assert "round week: the site has added or changed it" in refused(load, round=[WEEK | {"dropped": True}])
    week = load(round=[{"slug": "week", "counts": "latest"}]).round("week")
    assert (week.title, week.closes_at, week.counts) == ("Last week", day(70), "latest")

    change_on_site("post")
    assert "round post: the site has deleted it" in refused(load, round=[{"slug": "post"}])
    change_on_site("later", title="Later", opens=day(90).isoformat())
    assert "round later: the site has added" in refused(load, round=[{"slug": "later", "dropped": True}])
    drops = [{"slug": slug, "dropped": True} for slug in ("post", "practice")]
    for _ in range(2):
        assert slugs(load(round=drops)) == ["evaluation", "week", "later"]


@pytest.mark.parametrize("is_stored", [True, False])
def test_a_history_from_before_rounds_gives_no_false_conflict(load, is_stored):
    bakeoff = load()
    history = bakeoff.loaded_values
    history["values"] = {
        key: value for key, value in history["values"].items() if not key.startswith("round ")
    }
    Bakeoff.objects.update(loaded_values=history if is_stored else None)
    bakeoff.log.create(at=timezone.now(), actor="ann@example.org", text="Changed the settings.")
    change_on_site("practice", title="Warming up")
    assert "round practice: title" in refused(load, round=[{"slug": "practice", "title": "Trial"}])
    bakeoff = load(round=[LIVE, {"slug": "post", "dropped": True}])
    assert [round.live_share for round in bakeoff.rounds] == [None, 0.3]


def test_a_date_that_is_left_out_stays(load):
    load(schedule={"truth_release": day(55)})
    assert "Teams would get the test truth" in refused(load, round=[WEEK])
    assert load().truth_release == day(55)


def test_a_zip_from_the_browser_gives_a_draft_with_its_rounds(clock, tmp_path):
    manifests.write(
        tmp_path / "zip", shape="development", round=[{"slug": "test", "live_share": 0.3}], runs=[run("A")]
    )
    packed = zip_of({path.name: path.read_bytes() for path in (tmp_path / "zip").iterdir()})
    job = importing.begin(Person("organizer").user, File("spring.zip", packed))
    work()
    job.refresh_from_db()
    assert job.is_done, job.error
    assert slugs(job.bakeoff) == ["development", "test", "post"]
    assert (Run.objects.get().round, Run.objects.get().scores.count()) == ("test", 2)
