"""The walk and the twins, with rounds of every shape."""

import pytest

from scoring import File, Scorer, make_task
from scoring.stats.shares import Share
from submissions.models import Run
from tests.site.leaks import building, corpora
from tests.site.leaks.permissions import by_shape, routes
from tests.site.leaks.permissions.endpoints import API, get
from tests.site.leaks.permissions.roles import ROLES, STAGES, teams
from tests.site.leaks.test_twins import OUTSIDERS, SCORE, upload_everything
from tests.site.leaks.twins import compare_twins
from tests.site.leaks.walk import Walk
from tests.site.leaks.world import World
from tests.site.sequences.model.shapes import OTHERS

pytestmark = pytest.mark.slow

# The last stages before the input, the scores and the final table are released.
SEARCHED_STAGES = ["training_release", "deadline", "scores_release"]
SEARCHING_ROLES = ["team", "other team", "visitor"]
LIVE = OTHERS["live"]


@pytest.fixture(autouse=True)
def _enough_items_for_a_live_share(monkeypatch):
    monkeypatch.setattr(corpora, "ITEMS", 60)


@pytest.mark.takes(seconds=20)
@pytest.mark.parametrize("name", OTHERS)
def test_each_route_shows_what_it_may_in_every_shape(clock, name):
    world = World(clock, ["label", "qa"], shape=OTHERS[name])
    walk = Walk(world, by_shape.may_know(name))
    for stage in STAGES:
        world.go_to(stage)
        walk.visit(by_shape.routes(name, world.shape))
        if stage in SEARCHED_STAGES:
            walk.look_for_secrets(routes.PAGES + routes.PARTICIPANT + routes.OPERATIONS, SEARCHING_ROLES)
            walk.read_mail()
    if walk.faults:
        pytest.fail(walk.report, pytrace=False)
    assert "visitor" in walk.seen_by["the final signature" if name == "live" else "the signature"]


def live_items(task):
    """Their numbers, as the library chooses them."""
    files = {key: File(key, text.encode()) for key, text in corpora.files(task).items()}
    scorer = Scorer(make_task(task), files["truth"], input=files.get("input"))
    return set(scorer.part(Share(0.5, building.SEED, is_live=True)).chosen_rows.tolist())


@pytest.mark.takes(seconds=40)
def test_nothing_depends_on_the_hidden_units_until_the_scores_are_released(clock):
    def story(transcript):
        world = transcript.world
        world.go_to("test_release")
        for task in world.tasks:
            upload_everything(transcript, task, "evaluation")
            live_table = transcript.ask("visitor", get(API + "/results/{corpus}/closed", teams()), task)
            assert b'"live":true' in live_table.files[""]
        world.propose("label", world.files["label"]["truth"] + "\n")
        world.apply("label")
        assert not Run.objects.unfinished()

        world.go_to("deadline")
        transcript.fetch(["team", "other team", "visitor"])
        transcript.fetch(["team", "visitor"], by_shape.routes("live", LIVE))
        transcript.read_mail(ROLES[1:])
        world.go_to("scores_release")
        transcript.fetch(OUTSIDERS)
        transcript.fetch(["visitor"], by_shape.routes("live", LIVE))
        transcript.read_mail(OUTSIDERS)
        return [world.ask("team", SCORE, task).files for task in world.tasks]

    kept = {task: live_items(task) for task in corpora.TASKS}
    compare_twins(clock, story, corpora.TASKS, LIVE, edition=1, kept=kept)
