import random
from datetime import UTC, datetime, timedelta

import pytest

from submissions.domain.rules import round_conflicts
from submissions.exchange.codabench.converting import materials, pairing, rounds
from submissions.exchange.manifest import Manifest
from submissions.exchange.rounds import planning
from submissions.models import Split
from tests.site.exchange.codabench.bundles import phase, read, task, version2

pytestmark = pytest.mark.no_database

NOW = datetime(2039, 1, 1, tzinfo=UTC)


def planned(phases, corpus_of=lambda phase: "custom/a"):
    notes = []
    dated = rounds.dated(read(version2(phases=phases)).bundle.phases, NOW, notes)
    of_phases = [rounds.of_phase(phase, Split.TEST, [corpus_of(phase)]) for phase in dated]
    rounds.settle(of_phases, dated, notes)
    corpora = [{"task": "custom", "slug": slug, "title": "T", "truth": "t"} for slug in "ab"]
    timetable = rounds.sections(of_phases, {"custom/a", "custom/b"}, NOW)
    manifest = Manifest.model_validate({"slug": "s", "title": "T", "corpus": corpora} | timetable)
    return {round.slug: round for round in planning.rounds_for(manifest, None)}, " ".join(notes)


def test_a_phase_on_the_truth_of_a_hidden_one_holds_its_scores_back_or_opens_later():
    by_slug, notes = planned(
        [
            phase("Practice", "2040-01-01", "2040-02-01"),
            phase("Evaluation", "2040-02-01", "2040-03-01", hide_output=True),
            phase("Post-evaluation", "2040-02-15"),
        ]
    )
    release = datetime(2040, 3, 1, tzinfo=UTC)
    assert by_slug["practice"].scores_at == by_slug["post-evaluation"].opens_at == release
    assert [slug for slug, round in by_slug.items() if round.is_official] == ["evaluation"]
    assert notes.count("would give away the scores that another phase hides") == 2


def test_missing_dates_are_made_up_and_past_ones_are_kept():
    by_slug, notes = planned([phase("One", None), phase("Two", "soon", hide_output=True)])
    assert NOW < by_slug["one"].opens_at < by_slug["two"].opens_at < by_slug["two"].closes_at
    assert "“Two” has no start" in notes
    assert "hides its scores and has no end" in notes
    by_slug, notes = planned([phase("Old", "2019-12-12 13:30:00")])
    assert by_slug["old"].opens_at == datetime(2019, 12, 12, 13, 30, tzinfo=UTC)
    assert "start in the past: “Old”" in notes


def test_any_phases_give_rounds_that_the_site_accepts():
    chance = random.Random(0)

    def date():
        return chance.choice([None, *(str(NOW + timedelta(days)) for days in range(-2, 5))])

    names = ["Practice", "Test", "Post", "评测", "Evaluation phase"]
    for _ in range(80):
        phases = [
            phase(chance.choice(names), date(), date(), hide_output=chance.random() < 0.4)
            for _ in range(chance.randint(1, 5))
        ]
        by_slug, _ = planned(phases, lambda _: chance.choice(["custom/a", "custom/a", "custom/b"]))
        assert len(by_slug) == len(phases)
        assert not list(round_conflicts.causes(list(by_slug.values()))), phases


def test_tasks_are_paired_by_their_names_and_only_under_one_scorer():
    names = ["Task A dev", "Task B dev", "Task B test", "Task A test", "Task C test"]
    tasks = [task(index, f"data{index}", name=name) for index, name in enumerate(names)]
    tasks[4]["scoring_program"] = "kit"
    phases = [phase("Development", "2040-01-01", tasks=[0, 1]), phase("Test", "2040-02-01", tasks=[2, 3, 4])]
    opened = read(version2(tasks=tasks, phases=phases))
    gathered = materials.gather(opened.contents, opened.bundle.phases)
    assert pairing.pairs(gathered, opened.bundle.phases) == {2: 1, 3: 0}
