"""A bakeoff whose runs are all real files with real scores. It needs a process with a site's settings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w
from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.utils import timezone

from benchmarks.tools.corpora import DATES, varied_runs
from scoring import File
from submissions.domain.datasets import scorers
from submissions.domain.results import standings
from submissions.domain.results.analyses import analysis_queue, upkeep
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import loading
from submissions.management.database import migrate
from submissions.models import Bakeoff, Edition, Entry, RoundMail, Run, Score, Split, State, Team
from submissions.models.stored_file import FileFields, store

SLUG = "large"
ROUND = "evaluation"
CLASSES = ["anger", "fear", "joy", "neutral", "sadness"]

Scored = tuple[FileFields, dict[str, Any]]  # The fields of a run's file, and of its score.


@dataclass(frozen=True)
class Source:
    task: str
    slug: str
    truth: Path
    make_runs: Callable[[int], list[File]]


def labels(folder: Path, number: int, items: int) -> Source:
    """Texts of many lengths, so that a breakdown has all its sections."""
    rng = np.random.default_rng(number)
    true = rng.integers(len(CLASSES), size=items)
    lengths = rng.integers(3, 40, size=items)
    rows = (f"{row},{'la ' * lengths[row]}{row},{CLASSES[true[row]]}\n" for row in range(items))
    truth = folder / f"labels{number}.csv"
    truth.write_text("id,text,label\n" + "".join(rows))

    def make_run() -> File:
        is_right = rng.random(items) < rng.uniform(0.5, 0.8)
        given = np.where(is_right, true, rng.integers(len(CLASSES), size=items)).tolist()
        lines = (f"{row},{CLASSES[label]}\n" for row, label in enumerate(given))
        return File("run.csv", ("id,label\n" + "".join(lines)).encode())

    return Source("label", f"language{number}", truth, lambda runs: [make_run() for _ in range(runs)])


def words(folder: Path, segmented: Path) -> Source:
    truth = folder / "words.txt"
    truth.write_bytes(segmented.read_bytes())
    return Source("ws", "words", truth, lambda runs: list(map(File.read, varied_runs(truth, runs, folder))))


def seed_languages(folder: Path, corpora: int, teams: int, runs_a_team: int) -> None:
    """The corpora have the same files, which are then scored only once."""
    source = labels(folder, 0, 1000)
    copies = [replace(source, slug=f"language{number}") for number in range(corpora)]
    seed(folder, copies, teams, runs_a_team)


def seed_mixed(folder: Path, segmented: Path, teams: int, runs_a_team: int) -> None:
    sources = [labels(folder, number, 5000) for number in range(4)]
    seed(folder, [*sources, words(folder, segmented)], teams, runs_a_team)


def seed(folder: Path, sources: Sequence[Source], teams: int, runs_a_team: int) -> None:
    """The deadline has passed, and the results are not public yet."""
    migrate()
    now = timezone.now().replace(microsecond=0)
    manifest = {
        "slug": SLUG,
        "title": "A large bakeoff",
        "schedule": {name: now + timedelta(days=2 * place - 7) for place, name in enumerate(DATES)},
        "corpus": [
            {"task": source.task, "slug": source.slug, "title": source.slug, "truth": source.truth.name}
            for source in sources
        ],
    }
    (folder / "bakeoff.toml").write_text(tomli_w.dumps(manifest))
    bakeoff = loading.load(folder / "bakeoff.toml").bakeoff
    new_teams = Team.objects.bulk_create(
        Team(bakeoff=bakeoff, number=number, name=f"Team {number}", name_key=f"team{number}")
        for number in range(1, teams + 1)
    )
    RoundMail.objects.bulk_create(RoundMail(team=team, round=ROUND, scores_mailed=True) for team in new_teams)
    scored_by_truth: dict[Path, list[Scored]] = {}
    for source in sources:
        edition = bakeoff.corpora.get(slug=source.slug).edition(Split.TEST)
        assert edition
        if source.truth not in scored_by_truth:
            files = source.make_runs(teams * runs_a_team)
            results = scorers.scorer(edition).score(files)
            scored_by_truth[source.truth] = list(
                zip(map(store, files), map(Score.fields_of, results), strict=True)
            )
        _add_runs(edition, new_teams, scored_by_truth[source.truth])


def release() -> None:
    """The times move, as they would if they passed."""
    now = timezone.now()
    Bakeoff.objects.update(scores_release=now, results_public=now)


def foresee() -> int:
    """What the scheduler does within a minute. Returns how many analyses are not made yet."""
    upkeep.foresee_breakdowns()
    upkeep.foresee_comparisons()
    return analysis_queue.current().exclude(state=State.DONE).count()


def ranked_numbers() -> list[list[int]]:
    """The runs of each table, the best first."""
    viewer = Viewer(Bakeoff.objects.get(), AnonymousUser(), timezone.now())
    tables = []
    for corpus in viewer.corpora:
        edition = corpus.edition(Split.TEST)
        assert edition
        table = standings.under_edition(viewer, edition, "closed", viewer.bakeoff.round(ROUND))
        tables.append([run.pk for run in table.ranked])
    return tables


@transaction.atomic
def _add_runs(edition: Edition, teams: list[Team], scored: list[Scored]) -> None:
    corpus = edition.corpus
    entries = Entry.objects.bulk_create(Entry(team=team, corpus=corpus, track="closed") for team in teams)
    received_at = corpus.bakeoff.deadline
    runs = Run.objects.bulk_create(
        Run(
            entry=entries[place % len(entries)],
            round=ROUND,
            label=chr(ord("a") + place // len(entries)),
            received_at=received_at,
            due_at=received_at,
            state=State.DONE,
            **file,
        )
        for place, (file, _) in enumerate(scored)
    )
    Score.objects.bulk_create(
        Score(edition=edition, run=run, **score) for run, (_, score) in zip(runs, scored, strict=True)
    )
