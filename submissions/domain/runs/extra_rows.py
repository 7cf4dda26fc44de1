"""A run's second row: its score when some types are read as others, as GPE was read as LOC in 2006."""

from dataclasses import replace

from django.contrib.auth.models import User
from django.db.models import QuerySet

from scoring import Refusal, make_task
from submissions.domain.background import jobs
from submissions.domain.datasets import parts, scorers
from submissions.domain.datasets.sources import Sources
from submissions.models import Edition, ExtraRow, Job, Run, State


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
    runs = Run.objects.on(edition.split).filter(entry__corpus=edition.corpus).exclude(state=State.FAILED)
    rows = ExtraRow.objects.filter(run__in=runs)
    return rows.exclude(scores__edition=edition).exclude(scores__edition__whole=edition)


def score(row: ExtraRow, edition: Edition) -> None:
    sources = Sources.of(edition)
    option = edition.corpus.task_class.mapping_option
    assert option
    # A type goes through the corpus's own mapping first, and then through the row's.
    corpus_mapping = sources.options.get(option, {})
    chained = {old: row.mapping.get(new, new) for old, new in corpus_mapping.items()}
    options = {**sources.options, option: row.mapping | chained}
    scorer = replace(sources, options=options).make_scorer()
    for under in parts.scored_under(edition, row.run.in_round):
        of_units = scorer.part(scorers.share_of(under)) if under.part else scorer
        [result] = of_units.score([row.run.read()])
        row.scores.get_or_create(
            edition=under, defaults={"metrics": result.metrics, "intervals": result.intervals}
        )


def work(job: Job, progress: jobs.Progress) -> None:
    for row in ExtraRow.objects.filter(job=job):
        progress.begin(f"Scoring the run with {row}")
        split = row.run.in_round.data
        edition = row.run.entry.corpus.editions.get(split=split, is_current=True)
        if not edition.is_outdated:  # Otherwise its successor scores the row.
            score(row, edition)
