from datetime import timedelta
from itertools import product

import pytest

from submissions.domain.rules import agreements
from submissions.domain.runs import team_actions
from submissions.models import Corpus
from tests import bakeoffs
from tests.bakeoffs import DEVELOPMENT, run_text
from tests.site.addresses import DATA, DETAILS, RESULTS
from tests.site.browser import Browser, among, statuses
from tests.site.people import Participant, Person
from tests.site.steps import table

TABLES = [
    "/b/spring/results/ws/news/closed/?",
    "/b/spring/results/ws/news/closed/?format=csv&",
    "/api/v1/bakeoffs/spring/results/ws/news/closed?",
]


def content(response):
    return response.getvalue().decode()


@pytest.mark.parametrize(
    ("key", "milestone"),
    [
        ("training", "training_release"),
        ("development-input", "training_release"),
        ("development-truth", "training_release"),
        ("test-input", "test_release"),
        ("test-local-input", "test_release"),
        ("test-sample", "test_release"),
    ],
)
def test_data_goes_to_entered_teams_at_its_release(ann, stranger, organizer, clock, client, key, milestone):
    clock.to(milestone, seconds=-1)
    assert statuses(DATA + key, ann, organizer) == [404, 200]
    clock.to(milestone)
    assert statuses(DATA + key, ann, stranger, client) == [200, 404, 302]


def test_the_input_is_derived_and_offered_in_both_encodings(ann):
    text = "我们喜欢春天。\n" * bakeoffs.SENTENCES
    assert content(ann.get(DATA + "test-input")) == text
    assert ann.get(DATA + "test-local-input").getvalue() == text.encode("gb18030")


def test_the_truth_stays_hidden_unless_it_has_a_release(ann, organizer, clock, load):
    clock.to("results_public", days=1000)
    assert statuses(DATA + "test-truth", ann, organizer) == [404, 200]
    load(schedule={"truth_release": clock.now + timedelta(seconds=1)})
    assert ann.get(DATA + "test-truth").status_code == 404
    clock.advance(seconds=1)
    assert content(ann.get(DATA + "test-truth")) == bakeoffs.TRUTH


def test_a_licence_must_be_accepted_first(ann, load):
    load(corpus={"licence": "For research only."})
    assert "For research only." in ann.get(ann.page).text
    assert ann.get(DATA + "training").status_code == 404
    ann.do(ann.page + "terms", "accept", agreements.licence_digest(Corpus.objects.get()))
    assert ann.get(DATA + "training").status_code == 200


def test_a_run_file_is_for_its_team_and_the_organizers(ann, bo, organizer, stranger, clock, load):
    address = f"/b/spring/runs/{ann.submit().pk}/file"
    load(slug="other").bakeoff.organizers.add(stranger.user)
    clock.to("results_public")
    assert statuses(address, ann, organizer, bo, stranger) == [200, 200, 404, 404]
    assert stranger.get(address.replace("spring", "other")).status_code == 404


def test_stored_files_have_no_address(ann, settings):
    settings.WHITENOISE_AUTOREFRESH = False  # As on a real site.
    run = ann.submit()
    assert (settings.DATA_DIR / "files" / run.sha256).exists()
    for prefix in ("/", "/files/", "/media/", "/static/", "/static/../bakeoff-data/files/"):
        assert ann.get(prefix + run.sha256).status_code == 404


def test_a_team_sees_its_evaluation_score_from_scores_release(ann, clock):
    run = ann.submit(run_text(wrong=20))
    secrets = ["0.8800", "truth:", "topline", "0.5000"]
    clock.to("scores_release", seconds=-1)
    page = ann.get(ann.page, {"receipt": run.pk}).text
    assert "held back until" in page
    assert among(page, *secrets) == []
    clock.to("scores_release")
    page = ann.get(ann.page, {"receipt": run.pk}).text
    assert among(page, *secrets) == secrets


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("round", ["evaluation", "post"])
def test_standings_are_404_until_the_results_are_public(ann, organizer, clock, client, table, round):
    ann.submit()
    clock.to("results_public", seconds=-1)
    address = f"{table}round={round}"
    assert statuses(address, organizer, ann, client) == [200, 404, 404]
    clock.to("results_public")
    assert client.get(address).status_code == 200


def test_the_practice_table_is_public_only_if_its_truth_is_withheld(ann, load, client):
    load(corpus={"withhold_development": True})
    ann.submit(DEVELOPMENT, "practice")
    assert "Team ann" in client.get(TABLES[0] + "round=practice").text
    assert ann.get(DATA + "development-truth").status_code == 404
    load(corpus={"withhold_development": False})
    assert client.get(TABLES[0] + "round=practice").status_code == 404


def test_notices_quote_a_run_so_outsiders_get_only_their_number(ann, bo, clock):
    ann.submit("MARKER\n" + run_text())
    clock.to("results_public")
    assert "MARKER" in ann.get(TABLES[2]).text
    assert "Scored with 1 notice" in bo.get(TABLES[2]).text
    assert not any("MARKER" in bo.get(table).text for table in TABLES)


def test_nothing_that_a_team_can_fetch_depends_on_the_hidden_answers(load, clock, monkeypatch):
    monkeypatch.setattr("django.template.context_processors.get_token", lambda _: "token")

    def everything(slug, truth):
        clock.to("test_release")
        person = Participant(slug, load(slug=slug, truth=truth).bakeoff)
        runs = [
            person.submit(run_text(wrong), label=label) for label, wrong in (("a", 0), ("b", 60), ("c", 30))
        ]
        team_actions.withdraw(runs[2], clock.now)
        clock.to("scores_release", seconds=-1)
        addresses = [f"/b/{slug}/", f"/b/{slug}/team/", *(f"{person.page}?receipt={run.pk}" for run in runs)]
        addresses += [f"/b/{slug}/data/ws/news/test-{role}" for role in ("input", "sample", "truth")]
        addresses += [table.replace("spring", slug) for table in TABLES]
        text = "".join(
            content(reader.get(address)) for address, reader in product(addresses, [person, Browser()])
        )
        for run in runs:
            text = text.replace(f"receipt={run.pk}", "receipt=").replace(f"runs/{run.pk}/", "runs/")
        return text.replace(slug, "SLUG")

    other_truth = "我 们 喜 欢 春 天 。\n" * bakeoffs.SENTENCES
    assert everything("alpha", bakeoffs.TRUTH) == everything("gamma", other_truth)


@pytest.mark.parametrize("for_good", [False, True])
def test_site_numbers_hide_every_name_until_their_date(load, clock, for_good):
    clock.to("results_public", days=5)
    until = clock.now
    corpus = {"withhold_development": True}
    clock.to("test_release")
    schedule = {} if for_good else {"anonymous_until": until}
    bakeoff = load(more="anonymous = true", schedule=schedule, corpus=corpus).bakeoff
    for name in ("zelkova", "alder"):
        person = Participant(name, bakeoff)
        person.submit()
        person.submit(DEVELOPMENT, "practice")
        person.do(DETAILS, "save", name=f"Team {name}", affiliation=f"{name} U", description=f"By {name}")
    assert "site number" in Person("sly").do("/b/spring/team/", "enter", name="Site 1").text

    def everything():

        pages = [
            "/",
            "/b/spring/",
            "/b/spring/teams/",
            RESULTS,
            f"{RESULTS}?format=csv",
            f"{RESULTS}?round=practice",
        ]
        return "".join(Browser().get(page).text for page in pages) + str(table())

    clock.to("results_public")
    assert [row["team"] for row in table()] == ["Site 1", "Site 2"]
    assert "zelkova" not in everything()
    assert "The tables show you as Site 2" in person.get("/b/spring/team/").text
    clock.now = until
    assert ("zelkova" in everything()) != for_good
