"""Every route, as every role, at every stage, with caches that are never cleared."""

import pytest

from tests.site.leaks import secrets
from tests.site.leaks.roles import ORGANIZER, STAGES
from tests.site.leaks.routes import OPERATIONS, PAGES, RESULTS, ROUTES
from tests.site.leaks.rows import B, get, post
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
    walk.search("organizer", "It", world.ask("organizer", get(B + "/data/qa/birds/test-truth", ORGANIZER)))

    if walk.faults:
        pytest.fail(walk.report, pytrace=False)
    # Whoever may know a secret has met it somewhere, so the search would have found it elsewhere too.
    found = {name: walk.found[name] - {"administrator"} for name in secrets.MAY_KNOW}
    assert found == {
        name: {"organizer", *(role for role, _ in who)} for name, who in secrets.MAY_KNOW.items()
    }


@pytest.mark.takes(seconds=8)
def test_each_route_keeps_its_secrets_in_a_process_that_starts_after_the_deadline(world):
    """This stage has the most to hold back: every run is scored, and no team may know how well."""
    world.go_to("deadline")
    walk = Walk(world)
    walk.visit(ROUTES)
    walk.read_mail()
    assert not walk.faults, walk.report
    assert walk.found["test input"] >= {"team", "other team"}


def test_the_static_copy_has_only_what_a_visitor_may_know(clock):
    world = World(clock, ["label", "qa"])
    world.go_to("truth_release")
    copy = world.ask(
        "organizer", get(B + "/organize/exports/{copy}.zip", ORGANIZER), copy=world.export("static")
    )

    walk = Walk(world)
    walk.search("visitor", "The static copy", copy)
    assert not walk.faults, walk.report
    assert walk.found["the team's details"] == {"visitor"}


def test_names_leave_every_warm_route_when_teams_become_site_numbers(clock):
    world = World(clock, ["label", "qa"])
    world.go_to("results_public")
    rows = [row for row in PAGES + OPERATIONS if row.who >= RESULTS and world.stage in row.stages]

    def readers_of_the_name():
        asked = ((role, row) for row in rows for role in ("other team", "visitor"))
        return {role for role, row in asked if world.ask(role, row).holds(("Alder",))}

    assert readers_of_the_name() == {"other team", "visitor"}
    form = {"title": "Spring", "description": "A call.", "tracks": "closed, open", "anonymous": "on"}
    world.ask("organizer", post(B + "/organize/settings/", ORGANIZER, save="", **form))
    assert readers_of_the_name() == set()
