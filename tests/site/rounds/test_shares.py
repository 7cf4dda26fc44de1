"""Which units are live: in a small corpus, in parallel ones, and after a correction."""

from functools import partial

import pytest
from django.utils import timezone

from scoring import File, Refusal
from scoring.tasks import find_task
from submissions.domain.corrections import preview, proposals, undoing, upgrading
from submissions.domain.datasets import parts
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import extra_rows
from submissions.models import Bakeoff, Corpus, ExtraScore, Role, Run, Split
from submissions.models.datasets.edition import IN_FORCE
from tests.site.corrections.steps import TAGGED
from tests.site.exchange.steps import refused
from tests.site.exchange.test_archive import command, empty_the_site
from tests.site.people import Person
from tests.site.rounds import manifests
from tests.site.rounds.manifests import ITEMS, LIVE, SEED, live_rows, public, run, truth
from tests.site.steps import work

TRANSLATIONS = {"sw": truth(), "yo": truth("yo")}
PARALLEL = {"slug": "all", "title": "All", "corpora": ["label/sw", "label/yo"], "parallel": True}


@pytest.fixture
def load(tmp_path, clock):
    return partial(manifests.load, tmp_path, round=[LIVE])


def organizer():
    bakeoff = Bakeoff.objects.get()
    if not bakeoff.organizers.exists():
        bakeoff.organizers.add(Person("organizer").user)
    return Viewer(bakeoff, bakeoff.organizers.get(), timezone.now())


def propose(text):
    files = {(Split.TEST, Role.TRUTH): [File("new.tsv", text.encode())]}
    proposals.propose(organizer(), Corpus.objects.get(), files, "", "", {})
    work()
    return proposals.pending(Corpus.objects.get())


def apply():
    work()
    proposals.apply(organizer(), proposals.pending(Corpus.objects.get()), "Corrected.")
    work()
    assert proposals.pending(Corpus.objects.get()) is None


def accuracies():
    scores = Run.objects.earliest("pk").scores.filter(edition__whole__is_current=True)
    return {score.edition.part: score.metrics["accuracy"] for score in scores}


def flipped(items):
    header, *lines = truth().splitlines(keepends=True)
    for item in items:
        lines[item] = lines[item][:-2] + {"a": "b\n", "b": "a\n"}[lines[item][-2]]
    return header + "".join(lines)


def test_a_seed_that_misses_badly_is_drawn_again_unless_it_is_given(load, monkeypatch):
    bakeoff = load(round=[])
    monkeypatch.setattr(parts, "BAD_MISS", -1)  # Every seed misses.
    assert load().live_seed != bakeoff.live_seed
    assert abs(len(live_rows()) / ITEMS - 0.3) <= 0.015
    assert load(live_seed=SEED, corpora=TRANSLATIONS).live_seed == SEED


def test_no_seed_is_drawn_or_taken_once_there_are_runs(load, monkeypatch):
    seed = load(runs=[run("Alder")]).live_seed
    before = live_rows(), accuracies()
    monkeypatch.setattr(parts, "BAD_MISS", -1)
    assert load(corpora=TRANSLATIONS).live_seed == seed
    assert (live_rows(), accuracies()) == before
    assert "its live_seed cannot change" in refused(load, live_seed=SEED)


def test_parallel_corpora_have_the_same_live_units(load):
    load(corpora=TRANSLATIONS)
    assert live_rows("sw") != live_rows("yo")
    load(corpora=TRANSLATIONS, board=[PARALLEL], runs=[run("Alder"), run("Alder", corpus="yo")])
    assert live_rows("sw") == live_rows("yo")
    assert public("boards/all/closed").json()["parallel"] is True


def test_parallel_is_refused_where_the_units_cannot_be_the_same(load):
    only_one = [LIVE | {"corpora": ["label/sw"]}]
    cause = refused(load, corpora=TRANSLATIONS, board=[PARALLEL], round=only_one)
    assert "label/sw has 0.3, and label/yo has none" in cause
    load(corpora=TRANSLATIONS, runs=[run("Alder")])
    assert "runs of label/sw have been scored on others" in refused(
        load, corpora=TRANSLATIONS, board=[PARALLEL]
    )


def test_a_correction_and_its_undoing_rescore_both_parts(load):
    load(runs=[run("Alder")])
    live = live_rows()
    hidden = [item for item in range(ITEMS) if item not in live]
    revision = propose(flipped([live[0], *hidden[:2]]))
    [shown] = preview.by_split(organizer(), revision)
    assert {table.title: table.changed for table in shown.tables if "track" in table.title} == {
        "Closed track, evaluation round, final table": 1,
        "Closed track, evaluation round, live table": 1,
    }
    assert accuracies() == {"live": 1, "final": 1}
    apply()
    assert live_rows() == live
    assert accuracies() == pytest.approx({"live": 1 - 1 / len(live), "final": 1 - 2 / len(hidden)})
    undoing.propose(organizer(), Corpus.objects.get())
    apply()
    assert (live_rows(), accuracies()) == (live, {"live": 1, "final": 1})


def test_units_keep_their_sides_through_new_ids_and_a_restore(load, tmp_path):
    load(runs=[run("Alder")])
    live = live_rows()
    revision = propose(truth(renamed=range(0, ITEMS, 2)))
    assert len(proposals.unfit_runs(revision)) == 1
    apply()
    assert (live_rows(), accuracies(), Run.objects.get().is_misfit) == (live, {}, True)
    command("archive", "spring", tmp_path / "spring.zip")

    undoing.propose(organizer(), Corpus.objects.get())
    apply()
    assert (live_rows(), accuracies(), Run.objects.get().is_misfit) == (live, {"live": 1, "final": 1}, False)

    empty_the_site()
    assert "Every figure equals the archive's" in command("load", tmp_path / "spring.zip")
    assert live_rows() == live


def test_data_too_small_for_the_share_is_not_applied(load):
    load()
    revision = propose(truth(items=range(30)))
    assert "each need at least 20" in revision.job.error
    with pytest.raises(Refusal, match="not ready"):
        proposals.apply(organizer(), revision, "Shorter.")


def test_an_upgrade_keeps_the_sides(load, monkeypatch):
    load(runs=[run("Alder", 30)])
    before = live_rows(), accuracies()
    old = Corpus.objects.get().edition("test")
    monkeypatch.setattr(find_task("label"), "version", old.scorer_version + 1)
    upgrading.upgrade_outdated(print)
    assert Corpus.objects.get().edition("test") != old
    assert (live_rows(), accuracies()) == before


def test_an_extra_row_has_both_scores_after_a_correction_and_a_restore(tmp_path, clock):
    def load(kind):
        corpus = {"task": "ner", "slug": "news", "title": "News", "truth": "truth.txt"}
        (tmp_path / "truth.txt").write_text(TAGGED.format("LOC") * 59 + TAGGED.format(kind))
        runs = [run("Alder", task="ner", corpus="news", text=TAGGED.format("GPE") * 60)]
        return manifests.load(tmp_path, corpus=[corpus], runs=runs, round=[LIVE])

    def extra_scores():
        work()
        in_force = ExtraScore.objects.filter(edition__in=Corpus.objects.get().editions.filter(IN_FORCE))
        return {score.edition.part: score.metrics["f1"] for score in in_force}

    load("GPE")
    extra_rows.create(Run.objects.get(), {"GPE": "LOC"}, "As in 2006.", organizer().user)
    assert extra_scores().keys() == {"live", "final"}
    live = live_rows("news")
    load("ORG")
    corrected = extra_scores()
    assert (live_rows("news"), sum(score < 1 for score in corrected.values())) == (live, 1)
    command("archive", "spring", tmp_path / "spring.zip")
    empty_the_site()
    assert "Every figure equals the archive's" in command("load", tmp_path / "spring.zip")
    assert extra_scores() == corrected
