"""Putting new editions in force, and telling the teams that this concerns."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from submissions.domain.background import jobs
from submissions.domain.common.languages import deferred
from submissions.domain.corrections import misfits, rescoring
from submissions.domain.datasets import downloads
from submissions.domain.mail import notifications
from submissions.domain.results import team_runs
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Edition, Job, Run, Team


def needs_note(viewer: Viewer, corpus: Corpus) -> bool:
    """Whether teams could have had the data or a score that a change would replace."""
    bakeoff = viewer.bakeoff
    if not (bakeoff.is_published and corpus.editions.filter(is_current=True).exists()):
        return False
    return (
        viewer.has_come(min(bakeoff.training_release, bakeoff.rounds[0].opens_at)) or corpus.fetches.exists()
    )


@transaction.atomic
def put_in_force(
    actor: Viewer, corpus: Corpus, ready: list[Edition], note: str, unfit: Sequence[tuple[Run, str]] = ()
) -> None:
    """`unfit` has the runs that do not fit the new input, each with the cause."""
    current = set(corpus.editions.filter(is_current=True))
    if current == set(ready):
        return
    for run, cause in unfit:
        misfits.set_aside(run, cause)
    returning = list(misfits.fitting_again(ready))
    misfits.bring_back(returning)
    rescoring.switch(corpus, ready)
    replaced_ids = [edition.pk for edition in current - set(ready)]
    corpus.editions.filter(pk__in=replaced_ids).update(replaced_at=actor.now)
    audit_log.record(actor, f"Corrected {corpus}: {note}" if note else f"Applied the data of {corpus}.")
    if not note:
        return
    actor.bakeoff.announcements.create(title=corpus.correction_title, body=note, corrects=corpus)
    # A job writes the mail, since this transaction keeps workers from storing scores for the corpus.
    jobs.start(
        Job.Kind.TELL,
        actor.bakeoff,
        None,
        corpus=corpus.pk,
        note=note,
        changed=sorted({edition.split for edition in set(ready) - current}),
        lost=[run.pk for run, _ in unfit if not (run.is_disqualified or run.is_void)],
        regained=[run.pk for run in returning if not (run.is_disqualified or run.is_void)],
    )


def tell_teams(job: Job, progress: jobs.Progress) -> None:
    """The last team is recorded together with its mail, so a retry goes on with the next one."""
    corpus = Corpus.objects.get(pk=job.arguments["corpus"])
    last_told = job.result.get("told", 0)
    concerned = Q(fetches__corpus=corpus) | Q(entries__corpus=corpus, entries__runs__isnull=False)
    for team in corpus.bakeoff.teams.filter(concerned, pk__gt=last_told).distinct().order_by("pk"):
        with transaction.atomic():
            progress.begin(f"Writing to {team}")
            _tell(team, corpus, job.arguments)
            Job.objects.filter(pk=job.pk).update(result={"told": team.pk})


def _tell(team: Team, corpus: Corpus, correction: dict[str, Any]) -> None:
    """A team gets mail only if a file that it fetched, a run of its own, or a score that it saw has changed."""
    viewer = Viewer.of_team(team, timezone.now())
    entries = [entry for entry in viewer.entries if entry.corpus == corpus]
    histories = team_runs.of_entries(viewer, entries)
    sent_runs = chain.from_iterable(history.items for history in histories)
    is_rescored = any(sent.edition and sent.edition.split in correction["changed"] for sent in sent_runs)
    files = downloads.outdated(viewer, entries[0].corpus) if entries else []
    runs = Run.objects.filter(entry__team=team).order_by("pk")
    lost = list(runs.filter(pk__in=correction["lost"]))
    regained = list(runs.filter(pk__in=correction.get("regained", [])))
    with_scores = [history for history in histories if any(sent.score for sent in history.official)]
    if files or lost or regained or is_rescored:
        notifications.to_team(
            team,
            deferred(lambda: corpus.correction_title),
            "correction",
            note=correction["note"],
            files=files,
            lost=lost,
            regained=regained,
            is_rescored=is_rescored,
            entries=[(history.entry, history.official, None) for history in with_scores],
        )
