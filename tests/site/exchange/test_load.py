import pytest
from django.core.management import CommandError, call_command

from scoring import Refusal
from scoring.tasks.ws import Segmentation
from submissions.domain.corrections import upgrading
from submissions.domain.datasets import editions
from submissions.domain.results.primary_run import primary_of
from submissions.domain.runs import intake, scoring_queue
from submissions.exchange import loading
from submissions.models import Bakeoff, Edition, Run, Score, State
from tests.bakeoffs import START, TRUTH, run_text, write_manifest
from tests.site.exchange.steps import RUNS, everything


def current_scores():
    scores = Score.objects.filter(edition__is_current=True).exclude(run=None)
    return list(scores.order_by("run").values_list("value", flat=True))


def test_loading_again_changes_nothing(load, clock):
    load(runs=RUNS)
    before = everything()
    clock.advance(days=100)
    again = load(runs=RUNS)
    assert again.new_editions == 0
    assert again.new_runs == 0
    assert everything() == before


@pytest.mark.parametrize(
    ("module", "step"),
    [(editions, "save"), (scoring_queue, "start_over"), (intake, "admit"), (scoring_queue, "finish")],
)
def test_a_second_load_finishes_an_interrupted_one(load, monkeypatch, module, step):
    calls = []
    original = getattr(module, step)

    def interrupted_the_second_time(*args, **kwargs):
        calls.append(step)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return original(*args, **kwargs)

    monkeypatch.setattr(module, step, interrupted_the_second_time)
    with pytest.raises(KeyboardInterrupt):
        load(runs=RUNS)
    load(runs=RUNS)
    assert [run.state for run in Run.objects.all()] == [State.DONE] * 2
    assert len(current_scores()) == Edition.objects.filter(is_current=True).count() == 2


def test_runs_are_on_time_and_the_first_is_primary_unless_the_manifest_says_otherwise(load, clock):
    clock.to("results_public")
    bakeoff = load(runs=RUNS).bakeoff
    assert {run.received_at for run in Run.objects.all()} == {bakeoff.deadline}
    assert primary_of(bakeoff.round("evaluation"), Run.objects.all(), {}).label == "a"
    load(runs=[RUNS[0], RUNS[1] | {"primary": True}])
    assert primary_of(bakeoff.round("evaluation"), Run.objects.all(), {}).label == "b"


def test_imports_pass_the_same_admission(load):
    four = [{"team": "Alder", "id": label, "text": run_text()} for label in "abcd"]
    with pytest.raises(Refusal, match=r"run3\.txt: No attempts are left"):
        load(runs=four)
    assert not Bakeoff.objects.exists()
    assert load(runs=four, more="[quotas]\nevaluation = { total = 4 }\n").new_runs == 4
    with pytest.raises(Refusal, match="round closed"):
        load(runs=[{"team": "Late", "text": run_text(), "received": START.replace(year=2031)}])


def test_a_corrected_truth_makes_a_new_edition_and_keeps_the_old_scores(load):
    load(runs=RUNS)
    assert load(runs=RUNS, truth=run_text(20)).new_editions == 1
    assert current_scores()[1] == 1
    assert Score.objects.exclude(run=None).count() == 4
    load(runs=RUNS)
    assert current_scores()[1] == pytest.approx(0.88)


def test_a_truth_that_the_runs_do_not_fit_is_not_applied(load):
    load(runs=RUNS)
    before = current_scores()
    with pytest.raises(Refusal, match="was not applied"):
        load(truth=TRUTH + "另 一 句\n")
    assert current_scores() == before


def test_a_scorer_upgrade_makes_new_editions(load, monkeypatch):
    load(runs=RUNS)
    before = current_scores()
    monkeypatch.setattr(Segmentation, "version", 9)
    upgrading.upgrade_outdated(print)
    current = Edition.objects.filter(is_current=True)
    assert [edition.signature[:12] for edition in current] == ["ws|version:9"] * 2
    assert current_scores() == before
    assert upgrading.outdated() == []


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"more": "slug = 1"}, "not valid TOML.*line 3"),
        ({"more": '[quotas]\npost = { total = "none" }'}, 'give "unlimited"'),
        ({"slug": "a/b"}, "slug: This has characters"),
        ({"corpus": {"truht": "x"}}, "corpus 1 truht: There is no such key"),
        ({"corpus": {"truth": None}}, "corpus 1 truth: This key is required"),
        ({"corpus": {"task": "parsing"}}, "There is no task “parsing”"),
        ({"corpus": {"encoding": "gb"}}, "not a known encoding"),
        ({"corpus": {"training": "absent.txt"}}, "absent.txt: The file cannot be read"),
        ({"corpus": {"development": "truth.txt"}}, "truth.txt, gives away 100% of the answers"),
        ({"truth": "\n"}, "truth.txt: The file has no words"),
        ({"schedule": {"deadline": START}}, "deadline is before test_release"),
        ({"schedule": {"truth_release": START}}, "truth_release is before scores_release"),
        ({"schedule": {"deadline": START.replace(tzinfo=None)}}, "Give the time a zone"),
        ({"runs": [RUNS[0], RUNS[0]]}, "run 2: The team Alder has another run with the id a"),
        ({"runs": [RUNS[0] | {"track": "wide"}]}, "There is no track wide"),
        ({"runs": [RUNS[0], {"team": "Cut", "text": "我们"}]}, r"run1\.txt, line 1: The run ends"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_manifest_is_explained_and_stores_nothing(tmp_path, changes, cause):
    with pytest.raises(Refusal, match=cause):
        loading.load(write_manifest(tmp_path, **changes))
    assert not Bakeoff.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_the_command_reports_a_refusal(tmp_path):
    with pytest.raises(CommandError, match="cannot be read"):
        call_command("load", tmp_path)
