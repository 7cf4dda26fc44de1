"""From nothing to a published bakeoff, by forms or by a zip."""

import pytest
from django.contrib.auth.models import AnonymousUser

from submissions.domain.organizing import organizers
from submissions.domain.rules import visibility
from submissions.models import Bakeoff, Job, Run
from tests import bakeoffs
from tests.archives import zip_of
from tests.site.addresses import ORGANIZE, RESULTS_API
from tests.site.browser import statuses
from tests.site.forms import schedule_form, upload
from tests.site.people import Person
from tests.site.steps import table, work


@pytest.fixture
def creator(clock):
    clock.to("registration_opens", days=-1)
    person = Person("creator")
    person.user.user_permissions.add(organizers.creation_permission())
    return person


def zipped(folder, prefix="wrapper/"):
    files = {prefix + path.name: path.read_bytes() for path in folder.iterdir()}
    return upload("spring.zip", zip_of(files | {"__MACOSX/wrapper/._bakeoff.toml": "clutter"}))


def missing(person):
    steps = person.get(ORGANIZE).context["steps"]
    return [step.text for step in steps if not step.is_done]


def test_only_those_whom_the_administrator_allows_can_create(stranger):
    root = Person("root")
    root.user.is_superuser = True
    root.user.save()
    assert stranger.do("/new/", "create", title="T", slug="t").status_code == 403
    assert stranger.do("/people/", "allow", stranger.user.pk).status_code == 404
    root.do("/people/", "allow", stranger.user.pk)
    stranger.do("/new/", "create", title="T", slug="t")
    root.do("/people/", "forbid", stranger.user.pk)
    assert stranger.do("/new/", "create", title="U", slug="u").status_code == 403
    assert [bakeoff.slug for bakeoff in stranger.user.organized_bakeoffs.all()] == ["t"]


@pytest.mark.parametrize(("shape", "is_open"), [("benchmark", True), ("blind", False), ("live", False)])
def test_the_suggested_dates_open_only_a_bakeoff_without_a_deadline_at_once(creator, clock, shape, is_open):
    creator.do("/new/", "create", title="Spring bakeoff", slug="spring", shape=shape)
    [official] = Bakeoff.objects.get().official_rounds
    assert (official.opens_at <= clock.now) == is_open


def test_the_checklist_leads_from_a_private_draft_to_publication(creator, stranger, client):
    creator.do("/new/", "create", title="Spring bakeoff", slug="Spring")
    assert missing(creator) == [
        "Write the call for participation",
        "Write the rules",
        "Set the schedule",
        "Add a corpus",
    ]
    creator.do(
        ORGANIZE + "settings/", "save", title="Spring bakeoff", description="Come.", tracks="Closed, open"
    )
    creator.do(ORGANIZE + "rules/", "save", rules="Be fair.")
    creator.do(ORGANIZE + "schedule/", "save", **schedule_form())
    creator.do(ORGANIZE + "corpora/", "add", task="ws", slug="news", title="News")
    assert (
        "Still to do: Give “Word segmentation: News” its test truth" in creator.do(ORGANIZE, "publish").text
    )

    creator.do(ORGANIZE + "corpora/ws/news/", "propose", **{"test-truth": upload("t.txt", bakeoffs.TRUTH)})
    work()
    assert missing(creator) == []
    public = ["/b/spring/", "/b/spring/rules/", "/b/spring/news/", "/b/spring/corpora/ws/news/"]
    for address in public:
        assert statuses(address, client, stranger) == [404, 404]
    assert "Spring bakeoff" not in client.get("/").text + stranger.get("/b/spring/team/").text
    creator.do(ORGANIZE, "publish")
    assert {client.get(address).status_code for address in public} == {200}
    assert "cannot be deleted" in creator.do(ORGANIZE, "delete").text


def test_the_list_and_the_page_agree_on_who_sees_a_draft(creator, stranger, clock, load):
    load(slug="public")
    creator.do("/new/", "create", title="Draft", slug="draft")
    visible = {creator.user: {"public", "draft"}, stranger.user: {"public"}, AnonymousUser(): {"public"}}
    for user, slugs in visible.items():
        assert {bakeoff.slug for bakeoff in visibility.listed_bakeoffs(user)} == slugs
        for bakeoff in Bakeoff.objects.all():
            assert visibility.Viewer(bakeoff, user, clock.now).may_see_bakeoff() == (bakeoff.slug in slugs)


def test_a_short_name_cannot_be_taken_twice(creator, load, tmp_path):
    load()
    response = creator.do("/new/", "create", title="T", slug="spring")
    assert "Another bakeoff has the short name" in response.text
    response = creator.do("/new/", "import", archive=zipped(tmp_path))
    assert "Another bakeoff has the short name" in response.text
    assert not Job.objects.exists()


def test_a_zip_becomes_a_draft_on_the_worker(creator, stranger, clock, client, tmp_path):
    more = 'description = "Come."\nrules = "Be fair."\n[[page]]\nslug = "faq"\ntitle = "FAQ"\nbody = "Ask."\n'
    more += '[[quota]]\ntrack = "open"\nround = "evaluation"\ntotal = 1\n'
    bakeoffs.write_manifest(tmp_path, more=more, runs=[{"team": "Alder", "text": bakeoffs.run_text()}])
    waiting = creator.do("/new/", "import", archive=zipped(tmp_path))
    assert "Waiting for a worker" in waiting.text
    job_page = waiting.request["PATH_INFO"]
    assert stranger.get(job_page).status_code == 404
    work()
    assert creator.get(job_page).url == ORGANIZE
    clock.to("results_public")
    assert client.get(RESULTS_API).status_code == 404
    assert "take effect as soon as you publish" in creator.get(ORGANIZE).text
    creator.do(ORGANIZE, "publish")
    assert [row["team"] for row in table()] == ["Alder"]
    assert "Ask." in client.get("/b/spring/pages/faq/").text
    assert "Open track: 1 run in all" in client.get("/b/spring/corpora/ws/news/").text


@pytest.mark.parametrize("name", ["../outside.txt", "../../../etc/passwd", "/etc/passwd", "absent.txt"])
def test_an_uploaded_manifest_names_only_files_in_its_zip(creator, tmp_path, name):
    (tmp_path / "outside.txt").write_text(bakeoffs.TRAINING)
    bakeoffs.write_manifest(tmp_path / "in", corpus={"training": name})
    response = creator.do("/new/", "import", archive=zipped(tmp_path / "in", prefix=""))
    assert "can name only files inside its own zip" in response.text
    assert not Job.objects.exists()


def test_a_faulty_file_in_a_zip_is_explained_and_makes_no_bakeoff(creator, tmp_path):
    bakeoffs.write_manifest(tmp_path, truth="\n")
    job_page = creator.do("/new/", "import", archive=zipped(tmp_path)).request["PATH_INFO"]
    work()
    assert "truth.txt: The file has no words" in creator.get(job_page).text
    assert not Bakeoff.objects.exists()


def test_a_draft_can_be_deleted_with_all_that_it_holds(creator, tmp_path):
    bakeoffs.write_manifest(tmp_path, runs=[{"team": "Alder", "text": bakeoffs.run_text()}])
    creator.do("/new/", "import", archive=zipped(tmp_path))
    work()
    creator.do(ORGANIZE, "delete")
    assert Bakeoff.objects.count() == 0
    assert Run.objects.count() == 0


def test_organizers_may_send_larger_files_than_teams(creator, stranger, settings):
    settings.UPLOAD_BYTES = 2**20
    settings.DATA_UPLOAD_BYTES = 2**22

    def send(person, size):
        return person.do("/new/", "import", archive=upload("a.zip", b"a" * size)).status_code

    assert [send(stranger, 2**21), send(creator, 2**21), send(creator, 2**23)] == [413, 400, 413]


def test_a_co_organizer_joins_by_a_link_that_works_once_and_for_them_alone(creator, stranger, clock):
    creator.do("/new/", "create", title="Spring bakeoff", slug="spring")
    colleague = Person("colleague")
    page = creator.do(ORGANIZE + "organizers/", "invite", email="Colleague@example.org")
    [(_, link)] = page.context["invitations"]
    assert link.partition("testserver")[2] in colleague.mail[0].body
    assert "This invitation is for colleague@example.org." in stranger.do(link, "accept").text
    assert stranger.get(ORGANIZE).status_code == 404
    assert "You are an organizer now" in colleague.do(link, "accept").text
    assert colleague.get(link).status_code == 404

    colleague.do(ORGANIZE + "organizers/", "remove", creator.user.pk)
    assert creator.get(ORGANIZE).status_code == 404
    assert "needs an organizer" in colleague.do(ORGANIZE + "organizers/", "resign").text

    page = colleague.do(ORGANIZE + "organizers/", "invite", email=stranger.user.email)
    [(_, link)] = page.context["invitations"]
    clock.advance(days=7)
    assert stranger.do(link, "accept").status_code == 404
