"""A run's second row: its score when some types are read as others, as GPE was read as LOC in 2006."""

from dataclasses import replace

from django.contrib.auth.models import User
from django.db.models import QuerySet

from scoring import Refusal
from submissions.domain.background import jobs
from submissions.domain.datasets.sources import Sources
from submissions.models import Edition, ExtraRow, Job, Round, Run


def create(run: Run, mapping: dict[str, str], reason: str, user: User) -> ExtraRow:
    corpus = run.entry.corpus
    option = corpus.task_class.mapping_option
    if option is None or not mapping:
        raise Refusal("Give a mapping, such as GPE=LOC." if option else "This task has no types to map.")
    if not Run.objects.live().filter(pk=run.pk).exists():
        raise Refusal("This run is withdrawn, superseded or failed.")
    Sources(corpus.task, "", "", {option: mapping}, []).make_task()
    ExtraRow.objects.filter(run=run).delete()
    job = jobs.start(Job.Kind.MAP, corpus.bakeoff, user)
    return ExtraRow.objects.create(run=run, mapping=mapping, reason=reason, job=job)


def without_score(edition: Edition) -> QuerySet[ExtraRow]:
    runs = Run.objects.counted().filter(entry__corpus=edition.corpus, round__in=Round.on(edition.split))
    return ExtraRow.objects.filter(run__in=runs).exclude(scores__edition=edition)


def score(row: ExtraRow, edition: Edition) -> None:
    sources, option = Sources.of(edition), edition.corpus.task_class.mapping_option
    assert option
    # The row's mapping comes after the corpus's own.
    own = {old: row.mapping.get(new, new) for old, new in sources.options.get(option, {}).items()}
    scorer = replace(sources, options={**sources.options, option: row.mapping | own}).make_scorer()
    [result] = scorer.score([row.run.read()])
    row.scores.get_or_create(
        edition=edition, defaults={"metrics": result.metrics, "intervals": result.intervals}
    )


def work(job: Job, progress: jobs.Progress) -> None:
    for row in ExtraRow.objects.filter(job=job):
        progress.begin(f"Scoring the run with {row}")
        split = Round(row.run.round).data_split
        score(row, row.run.entry.corpus.editions.get(split=split, is_current=True))
