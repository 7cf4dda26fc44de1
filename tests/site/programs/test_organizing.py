"""The data page of a corpus with its own scorer, its packages, and the starter kit."""

import io
import shlex
import shutil
import zipfile

import pytest
from django.core.management import call_command

from submissions.exchange import importing
from submissions.models import Bakeoff, Corpus, Edition, Revision, Run
from tests.archives import zip_of
from tests.library.exposure.leaks import phrases
from tests.library.helpers import bakeoff as command
from tests.library.sandbox.test_packages import shelf  # noqa: F401
from tests.site.corrections.steps import apply, propose
from tests.site.mishaps import forget_figures
from tests.site.people import Participant
from tests.site.programs.steps import DATA, ITEMS, SCORER, SECRET, TRUTH, run_text, table
from tests.site.programs.test_manifests import write_program
from tests.site.steps import work

WITH_PACKAGE = "import metric\ndef score(truth, run): return {'version': float(metric.VERSION)}"


def kit(person):
    archive = zipfile.ZipFile(io.BytesIO(person.get("/b/spring/data/custom/news/kit.zip").getvalue()))
    return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def test_the_page_shows_a_failed_trial_with_its_traceback(organizer):
    page = propose(organizer, DATA, {}, test_trial=run_text(crash=1)).text
    assert "new.txt: The scorer failed." in page
    assert SECRET in page and "Traceback" in page
    assert "Apply it all" not in page


def test_replacing_the_scorer_is_a_previewed_correction(ann, organizer, clock):
    ann.submit(run_text(wrong=3))
    page = propose(organizer, DATA, {}, test_scorer=SCORER.replace("+ 1e-9", "/ 1.7"), test_trial=run_text(6))
    assert "right 0.294118" in " ".join(page.text.split())
    assert "The scorer changes" in page.text
    clock.to("results_public")
    assert table()[0]["metrics"]["right"] == pytest.approx(0.75)
    apply(organizer, page=DATA)
    assert table()[0]["metrics"]["right"] == pytest.approx(0.75 / 1.7)
    assert table()[0]["intervals"]
    assert not Revision.objects.exists()


def test_the_time_limit_can_be_raised_up_to_the_operators(organizer, settings):
    settings.SCORER_SECONDS = 100
    assert "100 seconds at most" in organizer.do(DATA, "scorer", time_limit=101).text
    organizer.do(DATA, "scorer", time_limit=100)
    assert Corpus.objects.get().time_limit == 100


@pytest.mark.slow
def test_the_kit_has_the_scorer_only_if_that_is_allowed_and_it_holds_no_truth(ann, organizer):
    assert not [name for name in kit(ann) if "scorer" in name]
    organizer.do(DATA, "scorer", time_limit=60, share_scorer="on")
    assert kit(ann)["scorer/scorer.py"] == SCORER.encode()

    propose(organizer, DATA, {}, test_scorer=zip_of({"score.py": SCORER, "cache/answers.tsv": TRUTH}))
    page = apply(organizer, page=DATA)
    assert not [name for name in kit(ann) if "scorer" in name]
    assert "cache/answers.tsv gives away 100%" in organizer.get(DATA).text
    organizer.do(DATA, "scorer", time_limit=60)
    page = organizer.do(DATA, "scorer", time_limit=60, share_scorer="on")
    assert "Teams cannot have this scorer" in page.text


@pytest.mark.slow
def test_the_kits_command_scores_with_a_program_as_the_site_does(load_custom, tmp_path, monkeypatch, clock):
    corpus = write_program(tmp_path) | {"share_scorer": True}
    bakeoff = load_custom(corpus=corpus).bakeoff
    ann = Participant("ann", bakeoff)
    run = ann.submit(run_text(wrong=3))
    clock.to("results_public")
    Bakeoff.objects.update(truth_release=clock.now)
    files = kit(ann) | {"YOUR-RUN": run_text(wrong=3).encode()}
    for name, data in files.items():
        (tmp_path / "kit" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "kit" / name).write_bytes(data)
    monkeypatch.chdir(tmp_path / "kit")
    [line] = [line for line in files["README.txt"].decode().splitlines() if "bakeoff score" in line]
    result = command(*shlex.split(line)[1:])
    assert f"{run.scores.get().metrics['right']:.4f}" in result.output
    assert Edition.objects.get().signature in result.output


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_packages_keep_their_versions_on_another_machine_and_through_the_archive(
    load_custom,
    shelf,  # noqa: F811
    tmp_path,
    settings,
):
    def start_on_another_machine():
        shutil.rmtree(settings.DATA_DIR / "packages")
        forget_figures()

    shelf.add("metric", "1.5")
    (tmp_path / "needs.txt").write_text("metric\n")
    corpus = {"requirements": "needs.txt"}
    ann = Participant("ann", load_custom(WITH_PACKAGE, corpus=corpus).bakeoff)
    ann.submit(run_text())
    assert shelf.fetched == ["metric"]

    shelf.add("metric", "2.5")
    load_custom(WITH_PACKAGE + "\n# Corrected.", corpus=corpus)
    start_on_another_machine()
    assert ann.submit(run_text(wrong=1)).scores.get().metrics == {"version": 1.5}

    call_command("archive", "spring", tmp_path / "archive.zip", stdout=io.StringIO())
    Run.objects.all().delete()
    Bakeoff.objects.all().delete()
    start_on_another_machine()
    importing.load(tmp_path / "archive.zip")
    work()
    assert Edition.objects.get().pins == "metric==1.5\n"
    assert [run.scores.get().metrics for run in Run.objects.all()] == [{"version": 1.5}] * 2


def test_teams_get_no_sample_run_that_would_crash_the_scorer(ann, organizer):
    assert [name for name in kit(ann) if "sample" in name]
    page = propose(organizer, DATA, {}, test_scorer=SCORER.replace('"crash"', '"0"'))
    assert "Teams get no sample run" in page.text
    apply(organizer, page=DATA)
    assert not [name for name in kit(ann) if "sample" in name]


def test_an_input_can_be_made_from_a_truth_that_only_splits_its_words(ann, organizer):
    words = phrases(ITEMS, words=2)
    rows = [f"{number}\t{word.replace(' ', '')}\t{word}\n" for number, word in enumerate(words, 1)]
    truth = "id\ttext\tanswer\n" + "".join(rows)
    assert "Apply it all" in propose(organizer, DATA, {}, test_truth=truth).text
    page = propose(organizer, DATA, {}, test_truth=truth, test_training=truth + "99\tab\ta b\n")
    assert "gives away 100%" in page.text
