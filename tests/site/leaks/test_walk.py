"""Every route, as every role, at every stage, with caches that are never cleared."""

from itertools import product

import pytest

from tests.site.leaks.permissions import secrets
from tests.site.leaks.permissions.endpoints import BAKEOFF, at_stage, get, post
from tests.site.leaks.permissions.roles import ORGANIZER, STAGES
from tests.site.leaks.permissions.routes import OPERATIONS, PAGES, RESULTS, ROUTES
from tests.site.leaks.walk import Walk
from tests.site.leaks.world import World


@pytest.mark.slow
@pytest.mark.takes(seconds=60)
def test_each_route_shows_what_it_may_to_whom_it_may(world):
    walk = Walk(world)
    for stage in STAGES:
        world.go_to(stage)
        walk.visit(ROUTES)
        if stage != "draft":  # Teams register after publication, so their mail is judged from then on.
            walk.read_mail()

    world.apply("qa")  # Until then, no route has the proposed truth for anyone.
    corrected = world.ask("organizer", get(BAKEOFF + "/data/qa/birds/test-truth", ORGANIZER))
    walk.search("organizer", "The corrected truth", corrected)

    if walk.faults:
        pytest.fail(walk.report, pytrace=False)
    # Whoever may know a secret has met it somewhere, so the search would have found it elsewhere too.
    for name, who in secrets.MAY_KNOW.items():
        may_know = {role for role, _ in who} | {"organizer"}
        assert walk.seen_by[name] - {"administrator"} == may_know, name


@pytest.mark.takes(seconds=8)
def test_each_route_keeps_its_secrets_in_a_process_that_starts_after_the_deadline(world):
    """This stage has the most to hold back: every run is scored, and no team may know how well."""
    world.go_to("deadline")
    walk = Walk(world)
    walk.visit(ROUTES)
    walk.read_mail()
    assert not walk.faults, walk.report
    assert walk.seen_by["test input"] >= {"team", "other team"}


def test_the_static_copy_has_only_what_a_visitor_may_know(clock):
    world = World(clock, ["label", "qa"])
    world.go_to("truth_release")
    world.ids["copy"] = world.export("static")
    copy = world.ask("organizer", get(BAKEOFF + "/organize/exports/{copy}.zip", ORGANIZER))

    walk = Walk(world)
    walk.search("visitor", "The static copy", copy)
    assert not walk.faults, walk.report
    assert walk.seen_by["the team's details"] == {"visitor"}


def test_names_leave_every_warm_route_when_teams_become_site_numbers(clock):
    world = World(clock, ["label", "qa"])
    world.go_to("results_public")
    public = [endpoint for endpoint in at_stage(PAGES + OPERATIONS, world.stage) if endpoint.who >= RESULTS]

    def readers_of_the_name():
        asked = product(public, ["other team", "visitor"])
        return {role for endpoint, role in asked if world.ask(role, endpoint).holds(("Alder",))}

    assert readers_of_the_name() == {"other team", "visitor"}
    form = {"title": "Spring", "description": "A call.", "tracks": "closed, open", "anonymous": "on"}
    world.ask("organizer", post(BAKEOFF + "/organize/settings/", ORGANIZER, save="", **form))
    assert readers_of_the_name() == set()
