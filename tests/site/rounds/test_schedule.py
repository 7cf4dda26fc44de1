"""The dates, pages and mail of bakeoffs with other rounds than the usual three."""

import pytest

from submissions.domain.mail import scheduled
from submissions.domain.rules import schedule
from submissions.models import Bakeoff, Corpus, Team
from tests.bakeoffs import DEVELOPMENT, run_text
from tests.site.browser import texts
from tests.site.organizing.steps import team_page
from tests.site.rounds.organizing import ROUNDS, SECOND_CORPUS, add, change, day, send, stored
from tests.site.steps import work

FRONT = "/b/spring/"


@pytest.fixture
def two_windows(organizer, ann, bo, load):
    """As EvaLatin had: the evaluation is for the news, and a later round for the web corpus."""
    load(more=SECOND_CORPUS)
    change(organizer, "evaluation", **{"corpus:ws/news": "on"})
    window = {"opens": 32, "closes": 35, "scores": 36, "table": "results_public"}
    add(organizer, "second", is_official="on", **window, **{"corpus:ws/web": "on"})


def labels(team=None):
    bakeoff = Bakeoff.objects.get()
    team = team and bakeoff.teams.get(pk=team.pk)
    return [milestone.label for milestone in schedule.milestones(bakeoff, day(20), team)][2:]


def test_the_usual_rounds_add_no_dates(bakeoff):
    assert labels() == [
        "Test input is released",
        "Deadline for evaluation runs",
        "Teams see their scores",
        "Results are public",
    ]


def test_a_benchmark_has_no_deadline_and_never_finishes(organizer, ann):
    send(organizer, ROUNDS, "start", shape="benchmark")
    assert labels() == ["Test input is released", "The list of teams is public"]
    assert schedule.stage(Bakeoff.objects.get(), day(1000)) == "Running"
    assert schedule.team_deadline(ann.team, stored()["benchmark"]) is None


def test_each_window_has_its_dates_and_a_team_gets_those_of_its_corpora(two_windows, bo):
    assert labels() == [
        "The evaluation round opens",
        "Deadline for evaluation runs",
        "The Second round opens",
        "Deadline for Second runs",
        "Teams see their Second scores",
        "Teams see their evaluation scores",
        "Results are public",
    ]
    assert labels(bo.team) == [label for label in labels() if "Second" not in label]
    assert [schedule.input_time(corpus, "test") for corpus in Corpus.objects.all()] == [day(20), day(32)]
    assert schedule.period(Bakeoff.objects.get(), day(33)) == (day(32), day(35))
    stages = [schedule.stage(Bakeoff.objects.get(), day(number)) for number in (31, 37, 50)]
    assert stages == ["Running", "Awaiting results", "Finished"]


def test_an_extension_is_for_one_round_and_ends_at_its_scores(two_windows, organizer, ann):
    def extend(until):
        fields = {"round": "second", "until": f"{day(until):%Y-%m-%dT%H:%M}", "reason": "Ill."}
        return send(organizer, team_page(ann), "extend", **fields).text

    assert "No extension can run past the release of scores, on 6 Feb" in extend(37)
    extend(36)
    deadlines = [
        schedule.team_deadline(Team.objects.get(pk=ann.team.pk), stored()[slug]) for slug in stored()
    ]
    assert deadlines == [None, day(30), day(36), None]


def test_pages_and_reminders_follow_the_windows(two_windows, organizer, ann, bo, client, clock):
    second = texts(client.get(FRONT), "dd")[4]
    assert "Only for Word segmentation: Web. From 2 Feb 2030, 00:00 UTC to 5 Feb" in second
    assert "The run that a team chooses counts" in second
    ann.submit()
    ann.do("/b/spring/team/", "enter", entries="ws/web/closed")
    assert texts(organizer.get(FRONT + "organize/"), "details.card summary") == [
        "1 entry has no evaluation run",
        "1 entry has no Second run",
    ]
    clock.now = day(34.5)
    scheduled.sweep()
    assert "The deadline for the Second runs" in ann.mail[-1].body
    assert "News" not in ann.mail[-1].body
    assert bo.mail == []
    assert "for Second runs" in ann.get(FRONT + "team/").text
    assert "deadline is near" not in bo.get(FRONT + "team/").text


def test_the_call_holds_no_score_back_once_the_scores_are_out(bakeoff, client, clock):
    clock.to("scores_release", seconds=-1)
    assert "The score is held back." in client.get(FRONT).text
    clock.to("scores_release")
    page = client.get(FRONT).text
    assert "held back" not in page
    assert "The final scores came out on" in page


def test_scores_at_once_and_the_best_of_six(organizer, ann, client, clock):
    """As MultiCoNER had."""
    change(organizer, "evaluation", scores="at_once", counts="best", total="6")
    assert "Scored at once. A team's best run counts. 6 runs in all." in texts(client.get(FRONT), "dd")[3]
    ann.upload(run_text(1))
    assert "The score is on the site." in ann.mail[-1].body
    ann.submit(run_text(0), label="b")
    ann.submit(run_text(9), label="c")
    assert "A team's best run counts." in ann.get(ann.page).text
    clock.to("deadline", hours=-1)
    scheduled.sweep()
    assert "The primary one is b." in ann.mail[-1].body
    assert "choose" not in ann.mail[-1].body + texts(ann.get(FRONT + "team/"), ".warning")[0]


def test_a_receipt_says_that_the_score_is_the_live_one(organizer, ann):
    change(organizer, "evaluation", live_share="0.5")
    ann.upload(run_text())
    assert "on the live share is on the site. Teams see their final scores from 10 Feb" in ann.mail[-1].body


def test_the_front_page_offers_only_a_round_that_takes_runs(organizer, client, clock):
    change(organizer, "post", title="Aftermath", closes=60)
    clock.now = day(55)
    assert "Take part in the Aftermath round" in client.get(FRONT).text
    clock.now = day(61)
    assert "Take part" not in texts(client.get(FRONT), "main")[0]


def test_organizers_list_the_runs_of_a_round_whatever_its_name(organizer, ann):
    add(organizer, "failed", split="development", opens="now")
    ann.submit()
    ann.submit(DEVELOPMENT, round="failed")
    assert texts(organizer.get(FRONT + "organize/runs/?round=failed"), "tbody th") == ["Team ann, Failed a"]
    assert texts(organizer.get(FRONT + "organize/runs/?show=failed"), "tbody th") == []


def test_a_correction_says_which_round_each_score_is_of_and_that_it_is_live(organizer, ann, load):
    change(organizer, "evaluation", live_share="0.5")
    change(organizer, "practice", is_official="on")
    ann.submit()
    load(truth=run_text(1))
    work()
    [line] = [line for line in ann.mail[-1].body.splitlines() if "95% interval" in line]
    assert line.startswith("  Evaluation · Run a (primary):")
    assert line.endswith(" on the live share")


def test_an_unofficial_round_mails_the_scores_that_it_held_and_no_reminder(organizer, ann, clock):
    change(organizer, "practice", closes=22, scores=23, table="never")
    ann.submit(DEVELOPMENT, round="practice")
    for number in (21.5, 23):
        clock.now = day(number)
        scheduled.sweep()
    assert ann.subjects[1:] == ["Your scores"]
