"""The site says only what happened, and nothing happens unannounced."""

import pytest

from submissions.models import Bakeoff, Corpus, LogEntry, Run, SpecialQuota
from tests.bakeoffs import DEVELOPMENT, run_text
from tests.site.addresses import DATA, ORGANIZE, RESULTS
from tests.site.organizing.steps import rule


def save_tracks(organizer, tracks):
    return organizer.do(
        ORGANIZE + "settings/", "save", title="Spring", description="A call.", tracks=tracks
    ).text


def withhold(organizer):
    return organizer.do(
        ORGANIZE + "corpora/ws/news/about/", "save", title="News", withhold_development="on"
    ).text


@pytest.mark.parametrize(
    ("smtp", "logged", "told"),
    [
        (None, "Announced “Hello”. No mail was sent.", "No mail reaches this team"),
        (
            {"EMAIL_HOST": "unused"},
            "Announced “Hello”, and queued mail to 1 team member.",
            "The team gets a mail",
        ),
    ],
)
def test_mail_is_claimed_only_where_there_is_a_server(organizer, ann, settings, smtp, logged, told):
    settings.SMTP = smtp
    organizer.do(ORGANIZE + "news/", "post", title="Hello", body="News.", is_mailed="on")
    assert LogEntry.objects.first().text == logged
    assert told in rule(organizer, ann.submit(), "disqualify").text


def test_a_loaded_bakeoff_needs_no_call_to_have_its_title_changed(organizer):
    organizer.do(ORGANIZE + "settings/", "save", title="Summer", tracks="closed, open")
    assert Bakeoff.objects.get().title == "Summer"


def test_a_track_with_a_space_is_neither_one_nor_two(organizer):
    assert "Write “low-resource” for one track" in save_tracks(organizer, "closed, open, low resource")
    assert Bakeoff.objects.get().tracks == ["closed", "open"]


def test_a_renamed_track_keeps_its_quotas_and_a_removed_one_loses_none(organizer):
    organizer.do(ORGANIZE + "quotas/", "add", track="open", round="evaluation", total=1)
    assert "now hold for the free track" in save_tracks(organizer, "closed, free")
    assert "has a quota of its own" in save_tracks(organizer, "closed")
    assert list(SpecialQuota.objects.values_list("track", "total")) == [("free", 1)]


def test_giving_up_an_entry_says_what_it_withdraws_before_and_after(ann):
    ann.submit(DEVELOPMENT, round="practice")
    assert "This also withdraws its 1 run" in ann.get(ann.page).text
    assert "Its 1 run is withdrawn" in ann.do(f"{ann.page}terms", "leave").text


def test_a_receipt_says_which_run_it_replaced(ann):
    assert "It replaced" not in ann.upload(run_text(1), name="first.txt").text
    first = Run.objects.get()
    for receipt in (ann.upload(run_text(2)).text, ann.mail[-1].body):
        assert "It replaced your run a of" in receipt
        assert "(first.txt)" in receipt
    assert "It replaced your run a" in ann.upload_many({"news_test_result_C_a.txt": run_text(3)}).text
    assert first not in Run.objects.live()


def test_after_the_deadline_a_test_run_is_refused_for_the_date(ann, clock):
    clock.to("deadline", seconds=1)
    page = ann.upload(run_text(), round="practice").text
    assert "This file is for the test input. The evaluation round closed on 31 Jan 2030" in page


@pytest.mark.parametrize(
    "use_it",
    [
        lambda team: team.submit(DEVELOPMENT, round="practice"),
        lambda team: team.get(DATA + "development-truth"),
    ],
    ids=["a practice run", "a download"],
)
def test_the_development_truth_cannot_be_withheld_once_teams_have_had_it(organizer, ann, client, use_it):
    use_it(ann)
    withhold(organizer)
    assert not Corpus.objects.get().withhold_development
    assert client.get(RESULTS, {"round": "practice"}).status_code == 404


def test_it_can_be_withheld_until_then(organizer, ann):
    ann.get(DATA + "development-input")
    assert "The corpus is saved" in withhold(organizer)
    assert Corpus.objects.get().withhold_development
