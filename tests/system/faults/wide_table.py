"""Seeds a finished bakeoff whose runs have a figure for each of many classes. It runs in a site's shell."""

from pathlib import Path

import numpy as np
from django.conf import settings
from django.db import transaction

from benchmarks.scale import entrants
from scoring import File
from submissions.models import Entry, Run, Score, Team


@transaction.atomic
def _copy_first_run(runs):
    rng = np.random.default_rng(0)
    score = Score.objects.exclude(run=None).select_related("run__entry__team").first()
    run = score.run
    corpus = run.entry.corpus
    for number in range(2, runs // 20 + 2):
        name = f"Team {number}"
        team = Team.objects.create(bakeoff=corpus.bakeoff, number=number, name=name, name_key=name)
        entry = Entry.objects.create(team=team, corpus=corpus, track="closed")
        fields = {
            "round": run.round,
            "received_at": run.received_at,
            "due_at": run.due_at,
            "state": run.state,
        }
        copies = (Run(entry=entry, label=label, **fields, **run.stored) for label in "abcdefghijklmnopqrst")
        for copy in Run.objects.bulk_create(copies):
            score.pk = None
            score.run = copy
            values = rng.integers(1000, size=len(score.metrics)) / 1000
            score.metrics = dict(zip(score.metrics, values.tolist(), strict=True))
            score.save()


def seed(runs, classes):
    folder = Path(settings.DATA_DIR).parent
    truth = folder / "classes.csv"
    rows = range(2 * classes)
    truth.write_text(
        "id,text,label\n" + "".join(f"{row},text {row},c{hash((row % classes, 1))}\n" for row in rows)
    )
    run = File(
        "run.csv", ("id,label\n" + "".join(f"{row},c{hash((row // 2, 1))}\n" for row in rows)).encode()
    )
    entrants.seed(folder, [entrants.Source("label", "wide", truth, lambda _: [run])], 1, 1)
    _copy_first_run(runs)
    entrants.release()
