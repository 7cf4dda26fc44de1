"""A bakeoff out of one site and into an empty one."""

import hashlib
import io
import json
import re
import shutil
import tomllib
import zipfile

import pytest
import tomli_w
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.test import Client

from submissions.domain.accounts import api_tokens, bootstrap
from submissions.domain.organizing import organizers
from submissions.domain.runs import team_actions
from submissions.exchange.archive import first_format
from submissions.models import Bakeoff, Corpus, Entry, LogEntry, Round, Run, State, Team
from tests.archives import zip_of
from tests.bakeoffs import DEVELOPMENT, run_text
from tests.releases.sites import RELEASE
from tests.site.addresses import without_run_addresses
from tests.site.browser import tidy
from tests.site.corrections.steps import TAGGED
from tests.site.forms import upload
from tests.site.people import Participant
from tests.site.steps import work

pytestmark = pytest.mark.django_db
ORGANIZE = "/b/spring/organize/"
# A run of the released archive.
RUN_FILE = "runs/" + hashlib.sha256(("我们 喜欢 春天 。\n" * 30).encode()).hexdigest()


def command(*arguments):
    printed = io.StringIO()
    call_command(*arguments, stdout=printed)
    return printed.getvalue()


def empty_the_site():
    Run.objects.all().delete()
    Bakeoff.objects.all().delete()
    User.objects.all().delete()


def every_table():
    bakeoff = Bakeoff.objects.get()
    addresses = [
        f"/api/v1/bakeoffs/{bakeoff.slug}/results/{corpus}/{track}?round={round}"
        for corpus in Corpus.objects.all()
        for track in bakeoff.tracks
        for round in bakeoff.rounds
    ]
    return {address: without_run_addresses(Client().get(address).json()) for address in addresses}


def stored_state():
    def rows(model, *left_out):
        names = [
            field.name
            for field in model._meta.concrete_fields
            if not field.is_relation and field.name not in left_out
        ]
        return list(model.objects.order_by("pk").values(*names))

    return {
        "bakeoff": rows(Bakeoff, "id"),
        "rounds": rows(Round, "id"),
        "corpora": rows(Corpus, "id"),
        "teams": rows(Team, "id", "invitation"),
        "entries": sorted(map(str, rows(Entry, "id"))),
        "runs": rows(Run, "attempts", "due_at", "turn_at", "scoring_seconds"),
    }


def rewritten(path, name, change):
    with zipfile.ZipFile(path) as archive:
        files = {member: archive.read(member) for member in archive.namelist()}
    path.write_bytes(zip_of(files | {name: change(files[name])}))


@pytest.fixture
def archive(ann, bo, organizer, clock, tmp_path):
    """Of a bakeoff in which everything has happened that a manifest cannot say."""
    organizer.do(ORGANIZE + "rules/", "add", title="常见问题", body='Say """hi""" \\ there.')
    organizer.do(ORGANIZE + "quotas/", "add", corpus="ws/news", round="post", total=0)
    organizer.do(
        ORGANIZE + "corpora/ws/news/about/", "save", title="News", document=upload(".guide.pdf", b"%PDF")
    )
    organizer.do(ORGANIZE + "teams/1/", "grant", entries="all", round="evaluation", number=2, reason="R")
    organizer.do(ORGANIZE + "teams/1/", "extend", until="2030-02-02T00:00", until_zone="UTC", reason="R")
    organizer.do(ORGANIZE + "news/", "post", title="Hello", body="All.")
    ann.do("/b/spring/team/details/", "save", name="青河", country="CN", description="A CRF.")
    ann.entry.refresh_from_db()
    ann.submit(DEVELOPMENT, "practice")
    runs = [ann.submit(run_text(wrong), label=label) for wrong, label in enumerate("aabc")]
    team_actions.withdraw(runs[2], clock.now)
    team_actions.choose_primary(runs[1], clock.now)
    organizer.do(f"{ORGANIZE}runs/{runs[3].pk}/", "disqualify", reason="By hand.")
    bo.submit(run_text(30))
    bo.do(bo.page + "terms", "declare", earlier_use="In 2005.")
    clock.to("deadline", days=1)
    ann.upload(run_text(40).encode(), label="late")
    work()
    clock.to("results_public")
    command("archive", "spring", tmp_path / "spring.zip")
    return tmp_path / "spring.zip"


def test_everything_comes_back_as_it_was(archive, client):
    def news():
        return client.get("/b/spring/news/").text.partition("</main>")[0]

    before = every_table(), stored_state(), news()
    empty_the_site()
    for _ in range(2):
        assert "Every figure equals the archive's" in command("load", archive)
        assert (every_table(), stored_state(), news()) == before
    assert client.get("/b/spring/corpora/ws/news/guidelines").getvalue() == b"%PDF"
    corpus_page = tidy(client.get("/b/spring/corpora/ws/news/").text)
    assert "0 runs in all" in corpus_page.partition("Post round</dt>")[2].partition("</dd>")[0]
    assert LogEntry.objects.filter(text__contains="Disqualified").count() == 1
    newcomer = Participant("new", Bakeoff.objects.get())
    assert newcomer.team.number == 3
    assert newcomer.admit(DEVELOPMENT, "practice").pk > before[1]["runs"][-1]["id"]


def test_rulings_and_corrections_come_back(ann, clock, tmp_path):
    marks = [
        {"is_by_organizers": True, "is_void": True},
        {"is_disqualified": True, "is_misfit": True, "state": State.FAILED},
        {"home_track": "open", "home_label": "z"},
    ]
    runs = [ann.submit(label=label) for label in "abc"]
    for run, fields in zip(runs, marks, strict=True):
        Run.objects.filter(pk=run.pk).update(**fields)
    Run.objects.get(is_misfit=True).scores.all().delete()  # It has none under the corrected data.
    clock.to("results_public")
    before = every_table()
    command("archive", "spring", tmp_path / "a.zip")
    empty_the_site()
    command("load", tmp_path / "a.zip")
    assert [Run.objects.get(**fields).label for fields in marks] == ["a", "b", "c"]
    assert every_table() == before


def test_format_1_has_no_limit_where_it_gives_none_and_its_notes_mark_its_runs(ann, tmp_path):
    def as_format_1(text):
        archive = json.loads(text) | {"format": 1}
        del archive["loaded_values"]
        [team] = archive["teams"]
        team["fields"]["extended_to"] = team["fields"].pop("extensions") or None
        team["entries"][0]["fields"]["primary_label"] = (
            team["entries"][0]["fields"].pop("primary_labels") or ""
        )
        for run in archive["teams"][0]["entries"][0]["runs"]:
            for name in ("is_by_organizers", "is_void", "is_misfit", "home_track", "home_label"):
                del run["fields"][name]
        return json.dumps(archive)

    def as_manifest_of_format_1(text):
        manifest = tomllib.loads(re.sub(r'(, )?\w+ = "unlimited"', "", text.decode()))
        del manifest["round"], manifest["live_seed"]
        return tomli_w.dumps(manifest | {"quotas": {"post": {"daily": 1}}}).encode()

    ann.team.bakeoff.special_quotas.create(track="open", round="post", total=5)
    uploaded, misfit, _ = (ann.submit(label=label) for label in "abc")
    uploaded.notes.create(text="Uploaded by the organizers on 21 Jan 2030: It came by mail.")
    misfit.notes.create(text=first_format.MISFIT_NOTE)
    Run.objects.filter(pk=misfit.pk).update(state=State.FAILED)
    path = tmp_path / "a.zip"
    command("archive", "spring", path)
    rewritten(path, "archive.json", as_format_1)
    rewritten(path, "bakeoff.toml", as_manifest_of_format_1)
    empty_the_site()
    command("load", path)
    assert Round.objects.values_list("daily", "total").get(slug="post") == (1, None)
    assert list(Bakeoff.objects.get().special_quotas.values_list("daily", "total")) == [(None, 5)]
    marks = Run.objects.order_by("pk").values_list("is_by_organizers", "is_misfit")
    assert list(marks) == [(True, False), (False, True), (False, False)]


def test_it_holds_no_password_or_token(ann, organizer, tmp_path):
    ann.submit()
    secrets = [ann.team.invitation, api_tokens.create(ann.user, "x"), ann.user.tokens.get().sha256]
    secrets.append(bootstrap.ensure_account(ann.user.email, "a long enough phrase").password)
    organizer.do(ORGANIZE + "organizers/", "invite", email="x@example.org")
    secrets.append(Bakeoff.objects.get().invitations.get().token)
    command("archive", "spring", tmp_path / "a.zip")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        everything = b"".join(map(archive.read, archive.namelist())).decode()
    assert "Team ann" in everything
    assert [secret for secret in secrets if secret in everything] == []


def test_a_figure_that_differs_is_reported_and_the_rescored_one_stands(archive):
    before = every_table()
    empty_the_site()
    rewritten(archive, "archive.json", lambda text: text.replace(b'"f1": 1.0', b'"f1": 0.25'))
    printed = command("load", archive)
    assert "Differs: The practice run a of 青河 in ws/news/closed: f1 was 0.25 and is 1.0" in printed
    assert every_table() == before


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        (
            "archive.json",
            lambda text: text.replace(b'"format": 1', b'"format": 3'),
            "has the format 3.*Upgrade",
        ),
        ("archive.json", lambda text: text[:-9], "not valid JSON"),
        ("archive.json", lambda text: text.replace(b'"label": "a"', b'"label": "../"'), "label"),
        (
            "archive.json",
            lambda text: text.replace(b'"number": 2,\n    "name"', b'"number": 1,\n    "name"'),
            "twice",
        ),
        (
            "archive.json",
            lambda text: text.replace(b'"corpus": "ws/news"', b'"corpus": "ws/x"'),
            "manifest lacks",
        ),
        (RUN_FILE, lambda run: run + b"\n", "is not the file that was received"),
    ],
    ids=["later format", "cut short", "run id", "team number", "corpus", "run file"],
)
def test_a_faulty_archive_is_explained_and_stores_nothing(tmp_path, name, change, cause):
    archive = shutil.copyfile(RELEASE / "archive.zip", tmp_path / "archive.zip")
    rewritten(archive, name, change)
    with pytest.raises(CommandError, match=cause):
        command("load", archive)
    assert not Bakeoff.objects.exists()


def test_an_archive_replaces_no_bakeoff(bakeoff):
    with pytest.raises(CommandError, match="Another bakeoff has the short name"):
        command("load", RELEASE / "archive.zip")


def test_an_organizer_writes_an_archive_by_its_button_and_imports_it_as_a_draft(archive, organizer, stranger):
    before = every_table()
    organizer.do(ORGANIZE + "exports/", "export", "archive")
    work()
    data = organizer.get(f"{ORGANIZE}exports/{Bakeoff.objects.get().jobs.get().pk}.zip").getvalue()
    Run.objects.all().delete()
    Bakeoff.objects.all().delete()
    stranger.user.user_permissions.add(organizers.creation_permission())
    stranger.do("/new/", "import", archive=upload("spring.zip", data))
    work()
    assert Bakeoff.objects.filter(is_published=False).update(is_published=True)
    assert every_table() == before


def test_an_extra_row_survives(load, clock, stranger, tmp_path):
    bakeoff = load(
        truth=TAGGED.format("LOC") * 20, corpus={"task": "ner", "training": None, "development": None}
    ).bakeoff
    bakeoff.organizers.add(stranger.user)
    run = Participant("ann", bakeoff).submit(TAGGED.format("GPE") * 20)
    stranger.do(f"{ORGANIZE}runs/{run.pk}/", "map", mapping="GPE=LOC", reason="As in 2006.")
    work()
    clock.to("results_public")
    before = every_table()
    command("archive", "spring", tmp_path / "a.zip")
    empty_the_site()
    assert "Every figure equals" in command("load", tmp_path / "a.zip")
    assert every_table() == before
    assert "(mapped)" in json.dumps(before)


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["sighan", "wnut17", "wmt22", "mixed"])
def test_each_real_bakeoff_survives_with_the_same_standings(data, tmp_path, folder):
    command("load", data / folder)
    before = every_table()
    command("archive", folder, tmp_path / "a.zip")
    empty_the_site()
    assert "Every figure equals the archive's" in command("load", tmp_path / "a.zip")
    assert every_table() == before
    assert sum(len(table.get("runs", [])) for table in before.values()) == Run.objects.count() > 6
