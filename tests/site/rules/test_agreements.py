"""A corpus's licence, and a team's declaration of earlier use."""

from submissions.domain.rules import agreements
from submissions.models import Corpus, LogEntry
from tests.bakeoffs import run_text
from tests.site.addresses import ORGANIZE, RESULTS, TRAINING
from tests.site.steps import table


def test_a_licence_is_accepted_as_it_was_read_and_again_when_it_changes(ann, organizer, load):
    load(corpus={"licence": "For research.\nNo copies."})
    read = agreements.licence_digest(Corpus.objects.get())
    assert "Accept the corpus&#x27;s licence first" in ann.upload(b"x").text
    ann.do(ann.page + "terms", "accept", read)
    logged = LogEntry.objects.first()
    assert logged.actor == "ann@example.org"
    assert logged.text[:31] == "Accepted the licence of ws/news"

    about = ORGANIZE + "corpora/ws/news/about/"
    organizer.do(about, "save", title="New title", licence="For research.\r\nNo copies.")
    assert ann.get(TRAINING).status_code == 200
    organizer.do(about, "save", title="New title", licence="Pay us.")
    assert "licence has changed since this page" in ann.do(ann.page + "terms", "accept", read).text
    assert ann.get(TRAINING).status_code == 404


def test_earlier_use_bars_a_team_from_the_official_table_only(ann, bo, clock, client):
    ann.submit()
    bo.submit(run_text(30))
    ann.do(ann.page + "terms", "declare", earlier_use="We annotated it.")
    clock.to("scores_release")
    assert "F 1.0000" in ann.get("/b/spring/team/").text
    for person, action in ((ann, "retract"), (bo, "declare")):
        assert "can no longer be changed" in person.do(person.page + "terms", action).text

    clock.to("results_public")
    assert [(row["team"], row["rank_range"]) for row in table()] == [("Team bo", [1, 1])]
    assert "Team ann</strong> declared earlier use" in client.get(RESULTS).text
    assert "1 run<" in client.get("/b/spring/").text
    ann.submit(round="post")
    assert [row["notes"] for row in table(round="post")] == [
        ["The team declared earlier use of this corpus."]
    ]
