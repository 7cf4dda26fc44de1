"""A run's second row: its score when some types are read as others, as GPE was read as LOC in 2006."""

from dataclasses import replace

from django.contrib.auth.models import User
from django.db.models import QuerySet

from scoring import Refusal, make_task
from submissions.domain.background import jobs
from submissions.domain.datasets.sources import Sources
from submissions.models import Edition, ExtraRow, Job, Round, Run, State


def create(run: Run, mapping: dict[str, str], reason: str, user: User) -> ExtraRow:
    corpus = run.entry.corpus
    option = corpus.task_class.mapping_option
    if option is None:
        raise Refusal("This task has no types to map.")
    if not mapping:
        raise Refusal("Give a mapping, such as GPE=LOC.")
    if run.has_failed or not run.is_live_now():
        raise Refusal("This run is withdrawn, superseded or failed.")
    make_task(corpus.task, "", {option: mapping})  # It refuses a faulty mapping.
    ExtraRow.objects.filter(run=run).delete()
    job = jobs.start(Job.Kind.MAP, corpus.bakeoff, user)
    return ExtraRow.objects.create(run=run, mapping=mapping, reason=reason, job=job)


def without_score(edition: Edition) -> QuerySet[ExtraRow]:
    runs = Run.objects.filter(entry__corpus=edition.corpus, round__in=Round.on(edition.split)).exclude(
        state=State.FAILED
    )
    return ExtraRow.objects.filter(run__in=runs).exclude(scores__edition=edition)


def score(row: ExtraRow, edition: Edition) -> None:
    sources = Sources.of(edition)
    option = edition.corpus.task_class.mapping_option
    assert option
    # A type goes through the corpus's own mapping first, and then through the row's.
    corpus_mapping = sources.options.get(option, {})
    chained = {old: row.mapping.get(new, new) for old, new in corpus_mapping.items()}
    options = {**sources.options, option: row.mapping | chained}
    scorer = replace(sources, options=options).make_scorer()
    [result] = scorer.score([row.run.read()])
    row.scores.get_or_create(
        edition=edition, defaults={"metrics": result.metrics, "intervals": result.intervals}
    )


def work(job: Job, progress: jobs.Progress) -> None:
    for row in ExtraRow.objects.filter(job=job):
        progress.begin(f"Scoring the run with {row}")
        split = Round(row.run.round).data_split
        edition = row.run.entry.corpus.editions.get(split=split, is_current=True)
        score(row, edition)
