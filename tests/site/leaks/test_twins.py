"""The same bakeoff twice, but for one secret. Those who may not know it cannot tell the two apart."""

from dataclasses import replace

import pytest

from submissions.models import Run
from tests.site.leaks import corpora
from tests.site.leaks.permissions import routes
from tests.site.leaks.permissions.endpoints import API, BAKEOFF, get, post
from tests.site.leaks.permissions.roles import ROLES, teams
from tests.site.leaks.twins import compare_twins

ENTRY = "/entries/{corpus}/closed"
SCORE = get(API + "/runs/{run}", teams())
OUTSIDERS = ["other organizer", "stranger", "visitor"]


def upload_everything(transcript, task, round):
    """As checks and as runs: the sample, a run with classes that only one truth has, and two faulty files."""
    split = "development" if round == "practice" else "test"
    download = get(BAKEOFF + f"/data/{{corpus}}/{split}-sample", teams())
    sample = transcript.ask("team", download, task).files[""].decode()
    run = corpora.run(task, corpora.marked("test classes"), 1)
    form = {"round": round, "automatic": "true", "file": "{text}"}
    on_the_page = post(BAKEOFF + ENTRY + "/", teams(), **form)
    by_api = post(API + ENTRY + "/runs", teams(), **form)
    check = replace(by_api, address=API + ENTRY + "/checks")

    assert transcript.ask("team", by_api, task, text=sample).status == 201
    assert transcript.ask("team", check, task, text=run).status == 200
    assert transcript.ask("team", on_the_page, task, text=run).status == 200
    assert transcript.ask("team", check, task, text="other text\n").status == 400
    assert transcript.ask("team", by_api, task, text=run[: len(run) // 2]).status == 400


@pytest.mark.slow
@pytest.mark.takes(seconds=20)
def test_nothing_depends_on_the_test_truth_until_it_is_released(clock):
    def story(transcript):
        world = transcript.world
        world.go_to("training_release")
        transcript.fetch(
            ["team"], [replace(endpoint, for_each_task=False) for endpoint in routes.PARTICIPANT]
        )
        world.go_to("test_release")
        for task in world.tasks:
            upload_everything(transcript, task, "evaluation")
            transcript.ask("team", get(API + "/runs/{practice}/analysis", teams()), task)
        upload_everything(transcript, "label", "practice")
        world.propose("label", world.files["label"]["truth"] + "\n")
        world.apply("label")
        assert not Run.objects.unfinished()

        world.go_to("deadline")
        transcript.fetch(["team", "other team"])
        transcript.read_mail(ROLES[1:])
        world.go_to("scores_release")
        transcript.fetch(OUTSIDERS)
        transcript.read_mail(OUTSIDERS)
        return [world.ask("team", SCORE, task).files for task in world.tasks]

    compare_twins(clock, story, corpora.TASKS, edition=1)


def test_nothing_depends_on_another_teams_runs_until_the_results_are_public(clock):
    def story(transcript):
        world = transcript.world
        world.go_to("scores_release")
        transcript.fetch(["other team", "visitor"])
        transcript.read_mail(["other team"])
        world.go_to("results_public")
        return [world.ask("visitor", get(API + "/results/{corpus}/closed", teams())).files]

    compare_twins(clock, story, ["label", "qa"], quality=1)


def test_no_file_or_check_depends_on_withheld_development_truth(clock):
    """Its scores and its counts are public, so they are left out."""

    def story(transcript):
        world = transcript.world
        world.go_to("truth_release")
        for address in [
            BAKEOFF + "/data/{corpus}/kit.zip",
            BAKEOFF + "/data/{corpus}/SHA256SUMS",
            API + "/corpora",
        ]:
            assert transcript.ask("team", get(address, teams()), "qa").status == 200
        check = post(API + ENTRY + "/checks", teams(), round="practice", file="{text}")
        for text in [corpora.run("qa", "word"), '{"other": ""}']:
            transcript.ask("team", check, "qa", text=text)
        return [world.ask("team", get(API + "/runs/{withheld}", teams())).files]

    compare_twins(clock, story, ["label", "qa"], withheld_edition=1)
