"""The API, boards and exports of a bakeoff with a live share and several official rounds."""

import io
import json
import zipfile
from functools import partial

import pytest

from submissions.domain.background.jobs import Progress
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import kit, personal_data
from submissions.exchange.exports import Kind
from submissions.exchange.report import team_rows
from submissions.models import Bakeoff, Corpus, Membership, Round, Run, Team
from submissions.publishing import export_files
from tests.site.addresses import without_run_addresses
from tests.site.api.script import Script
from tests.site.browser import among, parse
from tests.site.exchange.test_archive import command, empty_the_site, rewritten, stored_state
from tests.site.people import Person
from tests.site.rounds import manifests
from tests.site.rounds.manifests import LIVE, SEED, day, live_rows, public, run, truth

CORPORA = {"sw": truth(), "yo": truth("yo")}
BOARD = {"slug": "all", "title": "All", "corpora": ["label/sw", "label/yo"]}
WEEK = {
    "slug": "week",
    "title": "Second week",
    "opens": day(60),
    "closes": "2030-03-09T23:59:00-12:00",
    "scores": "at_once",
    "counts": "best",
}


def runs_in(round, **keys):
    wrong = {"Alder": 10, "Birch": 50}
    return [run(team, wrong[team], corpus, round=round, **keys) for team in wrong for corpus in CORPORA]


@pytest.fixture
def load(tmp_path, clock):
    return partial(manifests.load, tmp_path, corpora=CORPORA, board=[BOARD], live_seed=SEED)


@pytest.fixture
def two_rounds(load):
    chosen = run("Alder", 20, id="b", primary=True)
    return load(round=[LIVE, WEEK], runs=[*runs_in("evaluation"), chosen, *runs_in("week")])


@pytest.fixture
def member(two_rounds):
    person = Person("ann")
    Membership.objects.create(team=Team.objects.get(name="Alder"), bakeoff=two_rounds, user=person.user)
    return person


def exported(kind):
    files = list(export_files.files(kind, Bakeoff.objects.get(), "http://testserver", Progress()))
    assert len(dict(files)) == len(files)
    return {name: content.decode(errors="replace") for name, content in files}


def tables():
    paths = ["results/label/sw/closed", "results/label/yo/closed", "boards/all/closed"]
    queries = [{}, {"live": 1}, {"round": "week"}]
    return [without_run_addresses(public(path, **query).json()) for path in paths for query in queries]


def test_the_api_lists_the_rounds_and_never_the_seed(two_rounds):
    answer = public("")
    practice, evaluation, _, week = answer.json()["rounds"]
    assert evaluation == {
        "slug": "evaluation",
        "title": "Evaluation",
        "corpora": ["label/sw", "label/yo"],
        "data": "test",
        "official": True,
        "opens": "2030-01-21T00:00:00Z",
        "closes": "2030-01-31T00:00:00Z",
        "scores": "2030-02-10T00:00:00Z",
        "table": "2030-02-20T00:00:00Z",
        "counts": "primary",
        "quota": {"daily": None, "total": 3},
        "live_share": 0.3,
    }
    assert (practice["data"], practice["closes"], practice["table"]) == ("development", None, None)
    assert answer.json()["deadline"] == week["closes"] == "2030-03-10T11:59:00Z"
    assert SEED not in answer.text


def test_a_team_gets_its_deadlines_and_its_live_and_final_scores(member, clock):
    Team.objects.filter(name="Alder").update(extensions={"evaluation": day(32).isoformat()})
    deadlines = Script(member)("get", "team").json()["deadlines"]
    assert (deadlines["evaluation"], deadlines["post"]) == ("2030-02-02T00:00:00Z", None)

    address = f"runs/{Run.objects.earliest('pk').pk}"
    before = Script(member)("get", address).json()
    assert before["score"] == before["live_score"]
    assert before["score"]["live"] is True
    clock.to("scores_release")
    after = Script(member)("get", address).json()
    assert (after["live_score"], after["score"]["live"]) == (before["score"], False)
    assert after["score"]["metrics"] != before["score"]["metrics"]


@pytest.mark.parametrize("path", ["results/label/sw/closed", "boards/all/closed", "results/closed"])
def test_an_address_gives_the_live_table_until_the_release(two_rounds, clock, path):
    live = public(path).json()
    assert live["live"] is True
    assert public(path, live=0).status_code == 404
    clock.to("results_public")
    assert public(path).json()["live"] is False
    assert public(path, live=1).json() == live
    assert public(path, live=1, round="post").status_code == 404


@pytest.mark.parametrize("path", ["results/label/sw/closed", "boards/all/closed"])
def test_each_table_has_a_file_name_of_its_own(two_rounds, clock, client, path):
    clock.now = day(80)
    queries = {"": "evaluation", "live=1": "evaluation-live", "round=week": "week"}
    for query, ending in queries.items():
        disposition = client.get(f"/b/spring/{path}/?format=csv&{query}")["Content-Disposition"]
        assert disposition.endswith(f'-closed-{ending}.csv"')


def test_subtasks_with_windows_of_their_own_make_one_board(load, clock, client):
    later = {"slug": "yo", "corpora": ["label/yo"], "opens": day(25), "closes": day(35), "live_share": 0.3}
    rounds = [
        LIVE | {"corpora": ["label/sw"]},
        later | {"scores": day(55)},
        {"slug": "post", "dropped": True},
    ]
    load(round=rounds, runs=runs_in(""))

    def columns():
        return [(column["round"], column["live"]) for column in public("boards/all/closed").json()["corpora"]]

    assert public("boards/all/closed").status_code == 404
    clock.to("results_public")  # One table is final, and the other is still live.
    assert columns() == [("evaluation", True), ("yo", True)]
    clock.now = day(55)
    assert columns() == [("evaluation", False), ("yo", False)]
    assert "each corpus in its own round: 2 teams." in client.get("/b/spring/boards/all/closed/").text
    for address in ("/b/spring/boards/all/closed/", "/b/spring/results/"):
        for link in parse(client.get(address).text).select("main a[href^='/']"):
            assert client.get(link["href"]).status_code == 200, link


def test_a_corpus_without_a_live_share_joins_a_live_board_once_it_is_public(load, clock):
    blind = {"slug": "yo", "corpora": ["label/yo"], "opens": day(20), "closes": day(25)}
    load(round=[LIVE | {"corpora": ["label/sw"]}, blind], runs=runs_in(""))
    assert public("boards/all/closed").status_code == 404
    clock.now = day(25)
    assert [column["live"] for column in public("boards/all/closed").json()["corpora"]] == [True, False]


def test_the_archive_brings_back_every_round(two_rounds, clock, tmp_path):
    Round.objects.filter(slug="week").update(zones={"closes": "Asia/Taipei"})
    Team.objects.filter(name="Alder").update(extensions={"week": day(70).isoformat()})
    clock.now = day(80)
    before = tables(), stored_state(), live_rows()
    path = tmp_path / "spring.zip"
    command("archive", "spring", path)
    empty_the_site()
    assert "Every figure equals the archive's" in command("load", path)
    assert (tables(), stored_state(), live_rows()) == before

    def spoil(data):
        archive = json.loads(data)
        archive["signatures"]["label/sw/test/live"] += "|other"
        archive["teams"][0]["entries"][0]["runs"][0]["live_score"]["metrics"]["accuracy"] = 0.5
        return json.dumps(archive).encode()

    rewritten(path, "archive.json", spoil)
    empty_the_site()
    signature, figure = [line for line in command("load", path).splitlines() if line.startswith("Differs")]
    assert "label/sw/test/live: the signature was" in signature
    assert "on the live share: accuracy was 0.5" in figure


def test_a_round_that_names_a_removed_corpus_comes_back_without_the_others(load, tmp_path):
    bakeoff = load(round=[WEEK | {"corpora": ["label/yo"]}], board=[])
    Corpus.objects.filter(slug="yo").delete()
    command("archive", bakeoff.slug, tmp_path / "spring.zip")
    empty_the_site()
    command("load", tmp_path / "spring.zip")
    assert [round.slug for round in Corpus.objects.get().rounds] == ["practice", "evaluation", "post"]


def test_the_report_has_the_final_table_of_each_official_round(two_rounds):
    files = exported(Kind.REPORT)
    hidden = manifests.ITEMS - len(live_rows())
    for name in ("results-label-sw-closed", "board-all-closed"):
        assert among(
            files[f"tables/{name}.md"], "outside the live share", "optimistic", "evaluation round"
        ) == [
            "outside the live share",
            "evaluation round",
        ]
        assert among(files[f"tables/{name}-week.md"], "live share", "optimistic", "Second week round") == [
            "optimistic",
            "Second week round",
        ]
    assert f"the {hidden} items outside the live share" in files["methods.md"]
    assert "120" in files["tables/corpora-label.md"]
    standings = [name for name in exported(Kind.ARCHIVE) if name.startswith("standings/")]
    assert {"standings/label-sw-closed-week.csv", "standings/board-all-closed-week.csv"} < set(standings)


def test_the_overview_tells_the_rounds_apart(load, clock, client):
    in_open_track = runs_in("evaluation", track="open", declaration="None.")
    load(round=[LIVE, WEEK], runs=runs_in("evaluation") + in_open_track + runs_in("week"))
    clock.now = day(80)
    page = parse(client.get("/b/spring/results/").text)
    links = {link["href"] for link in page.select("main a[href]")}
    for table in ("results/label/sw/closed", "boards/all/closed"):
        assert {f"/b/spring/{table}/", f"/b/spring/{table}/?round=week"} < links
    notes = ["Second week round", "outside the live share", "Optimistic"]
    assert among(page.text, *notes) == notes
    contrasts = page.select_one("#tracks + div tbody").text
    assert (contrasts.count("Evaluation round"), contrasts.count("Second week")) == (2, 0)


def test_a_team_takes_away_nothing_final_before_its_release(load, clock):
    load(round=[LIVE | {"table": day(55)}, WEEK], runs=runs_in("evaluation") + runs_in("week"))

    def rows():
        packed = team_rows.write(
            Viewer.of_team(Team.objects.get(name="Alder"), clock.now), Team.objects.get(name="Alder"), ""
        )
        return zipfile.ZipFile(io.BytesIO(packed)).read("team-1.md").decode()

    clock.to("results_public")
    assert "evaluation round" not in rows()
    copied = "".join(exported(Kind.STATIC).values())
    assert among(copied, "share:live", "share:rest", "hx-get", SEED) == ["share:live"]
    clock.now = day(80)
    parts = ["evaluation round", "Second week round", "outside the live share", "optimistic"]
    assert among(rows(), *parts) == parts
    copied = "".join(exported(Kind.STATIC).values())
    assert among(copied, "share:rest", '"round":"week"', SEED) == ["share:rest", '"round":"week"']


def test_the_kit_and_a_persons_data_name_the_rounds(member, clock):
    def rounds_in_kit():
        viewer = Viewer(Bakeoff.objects.get(), member.user, clock.now)
        readme = dict(kit.members(viewer, viewer.corpora[0], "http://testserver"))["sw-label-kit/README.txt"]
        return [part.split()[0] for part in readme.decode().split("--round ")[1:]]

    assert rounds_in_kit() == ["practice", "evaluation"]
    clock.now = day(61)
    assert rounds_in_kit() == ["practice", "post", "week"]
    Run.objects.filter(round="week").update(uploaded_by=member.user)
    sent = json.loads(personal_data.write(member.user))["runs"][0]
    assert (sent["round"], sent["round_title"]) == ("week", "Second week")
