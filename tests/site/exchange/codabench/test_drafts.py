import io
import zipfile
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError

from submissions.domain.corrections import proposals
from submissions.domain.organizing import drafting, organizers
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Job, Role, Split
from tests.archives import zip_of
from tests.site.browser import texts
from tests.site.exchange.codabench import bundles
from tests.site.exchange.codabench.bundles import as_files, command, load, phase, task, truth, version2
from tests.site.forms import upload
from tests.site.people import Person
from tests.site.steps import work

pytestmark = pytest.mark.usefixtures("working_sandbox", "clock")

DASHBOARD = "/b/yes-or-no/organize/"
ONE_PHASE = [phase("Test", "2040-01-01", task=1)]


@pytest.fixture
def creator():
    person = Person("creator")
    person.user.user_permissions.add(organizers.creation_permission())
    return person


def missing(person):
    return [step.text for step in person.get(DASHBOARD).context["steps"] if not step.is_done]


def notes(bakeoff):
    return "\n".join(drafting.not_carried_over(bakeoff))


def test_an_uploaded_bundle_becomes_a_draft(creator, client):
    facts = {
        "size": {"type": "select", "title": "Size", "selection": ["", "S", "L"], "is_on_leaderboard": "true"}
    }
    files = {"kit/answers.tsv": truth("test"), "solution/answer.tsv": truth("test", wrong=6)}
    bundle = version2(files, fact_sheet=facts, solutions=[{"tasks": [1], "path": "solution"}], **{"<i>": "x"})
    waiting = creator.do("/new/", "import", archive=upload("bundle.zip", zip_of(bundle)))
    work()
    result = creator.get(waiting.request["PATH_INFO"], follow=True)
    assert Job.objects.get().error == ""
    bakeoff = Bakeoff.objects.get(is_published=False)
    assert client.get(bakeoff.get_absolute_url()).status_code == 404
    assert (bakeoff.rules, bakeoff.approve_by_hand) == ("Be *fair*.", True)
    assert bakeoff.pages.get().body == "# Hello\n\nSay **yes**."
    assert bakeoff.questions.get().choices == ["S", "L"]

    development, final = bakeoff.rounds
    assert (development.data, development.is_official, development.total) == ("development", False, None)
    assert (final.data, final.is_official, final.counts, final.daily, final.total) == (
        "test",
        True,
        "best",
        5,
        3,
    )
    assert final.opens_at == datetime(2040, 2, 1, 10, tzinfo=UTC)
    assert final.closes_at == final.scores_at == final.table_at == datetime(2040, 2, 10, tzinfo=UTC)

    corpus = bakeoff.corpora.get()
    assert (corpus.withhold_development, corpus.licence) == (True, "Be *fair*.")
    for split, prefix in ((Split.DEVELOPMENT, "d"), (Split.TEST, "test")):
        edition = corpus.edition(split)
        assert edition.file(Role.INPUT).read().data.decode() == bundles.texts(prefix)
        columns = [(metric.key, metric.label, metric.lower_is_better) for metric in edition.metrics]
        assert columns == [("right", "Accuracy", False), ("wrong", "Error rate", True)]
        assert edition.options["rank_by"] == "wrong"
    assert dict(edition.trial["attempts"][-1]["figures"])["right"] == 0.9
    kit = zipfile.ZipFile(io.BytesIO(corpus.extra_files.get().read().data))
    assert sorted(kit.namelist()) == ["README.md", "baseline.py"]

    listed = texts(result, "#not-carried-over li")
    assert "These files of “kit” hold hidden reference data, and were left out: “answers.tsv”." in listed
    assert "These settings have no counterpart here: “<i>”." in listed
    assert missing(creator) == []
    assert "The bakeoff is published." in creator.do(DASHBOARD, "publish").text
    assert "answers.tsv" in creator.get(DASHBOARD + "log/").text


def test_the_command_makes_a_draft_of_a_folder_once(tmp_path, settings):
    settings.SCORER_SECONDS = 100
    phases = [phase("Test", "2040-01-01", task=1, execution_time_limit=5000)]
    for file in as_files(version2({"final/input/texts.tsv": None}, phases=phases)):
        (tmp_path / "bundle" / file.name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / "bundle" / file.name).write_bytes(file.data)
    (tmp_path / "private.md").write_text("The operator's.")
    (tmp_path / "bundle/terms.md").unlink()
    (tmp_path / "bundle/terms.md").symlink_to(tmp_path / "private.md")

    output = command(tmp_path / "bundle")
    assert "- The time limit of 5,000 seconds was lowered to this site's, 100." in output
    assert "No file of the bundle fits as its input" in output
    assert output.endswith(f"{DASHBOARD}\n")
    assert command(tmp_path / "bundle/competition.yaml") == output
    bakeoff = Bakeoff.objects.get(is_published=False, rules="")
    corpus = bakeoff.corpora.get(time_limit=100)
    assert b"yes" not in corpus.edition(Split.TEST).file(Role.INPUT).read().data


def test_a_bundle_for_code_is_refused_at_once(creator, tmp_path):
    data = zip_of(version2(tasks=[task(0, "dev", ingestion_program="kit"), task(1, "final")]))
    assert "never runs their code" in creator.do("/new/", "import", archive=upload("b.zip", data)).text
    (tmp_path / "b.zip").write_bytes(data)
    with pytest.raises(CommandError, match="has an ingestion program"):
        command(tmp_path / "b.zip")
    assert not Job.objects.exists()
    assert not Bakeoff.objects.exists()


def test_the_files_of_a_scorer_that_fails_wait_for_a_better_one(creator, clock):
    broken = zip_of({"metadata": bundles.METADATA, "score.py": "import no_such_package"})
    bakeoff = load(version2({"program.zip": broken}, phases=ONE_PHASE))
    assert "No module named 'no_such_package'" in notes(bakeoff)
    bakeoff.organizers.add(creator.user)
    assert "The bakeoff is not ready" in creator.do(DASHBOARD, "publish").text

    corpus = bakeoff.corpora.get()
    [mended] = as_files({"program.zip": version2()["program.zip"]})
    organizer = Viewer(bakeoff, creator.user, clock.now)
    options = proposals.pending(corpus).options
    proposals.propose(organizer, corpus, {(Split.TEST, Role.SCORER): [mended]}, "", "", options)
    work()
    assert missing(creator) == []
    assert "The bakeoff is published." in creator.do(DASHBOARD, "publish").text


def test_a_sample_submission_is_the_trial_run_and_a_zipped_folder_is_unwrapped():
    files = {
        "final/reference/truth.tsv": None,
        "final/reference.zip": zip_of({"reference/truth.tsv": truth("test")}),
        "sample_submission.zip": zip_of({"answer.tsv": truth("test", wrong=30)}),
    }
    tasks = [task(1, "final", reference_data="final/reference.zip")]
    edition = load(version2(files, tasks=tasks, phases=ONE_PHASE)).corpora.get().edition(Split.TEST)
    assert dict(edition.trial["attempts"][-1]["figures"])["right"] == 0.5


def test_columns_that_cannot_be_had_are_left_out():
    columns = [{"key": "mean", "computation": "avg"}, {"key": "absent"}, {"key": "clock"}, {"key": "right"}]
    bakeoff = load(version2(phases=ONE_PHASE, leaderboards=[{"columns": columns, "hidden": True}]))
    assert [metric.key for metric in bakeoff.corpora.get().edition(Split.TEST).metrics] == ["right"]
    assert bakeoff.rounds[0].table_at is None
    for words in (
        "“mean” is computed",
        "not write them: “absent”",
        "same files: “clock”",
        "ranks by “right”",
    ):
        assert words in notes(bakeoff)


def test_nothing_is_handed_out_early_or_with_answers():
    files = {
        "final/input/texts.tsv": truth("test"),
        "late/hints.txt": "For the final phase.",
        "pages/overview.html": f"<pre>{truth('test')}</pre>",
    }
    phases = [phase("Practice", "2040-01-01"), phase("Test", "2040-02-01", task=1, public_data="late")]
    bakeoff = load(version2(files, phases=phases))
    corpus = bakeoff.corpora.get()
    assert b"yes" not in corpus.edition(Split.TEST).file(Role.INPUT).read().data
    assert not corpus.extra_files.exists()
    assert not bakeoff.pages.exists()
    assert "Teams would get “late” before its phase opens" in notes(bakeoff)
    assert "The page “pages/overview.html” holds hidden reference data" in notes(bakeoff)


def test_a_bundle_without_its_data_gives_a_draft_under_a_free_name():
    load({"competition.yaml": "title: 评测\nphases: {1: {label: One}}"})
    bakeoff = load({"competition.yaml": "title: 评测\nphases: {1: {label: One, reference_data: gone.zip}}"})
    assert (bakeoff.slug, bakeoff.title) == ("bakeoff-2", "评测")
    assert "The bundle names “gone.zip”, and does not hold it." in notes(bakeoff)
    assert "has no data yet" in notes(bakeoff)
