"""Putting new editions in force, and telling the teams that this concerns."""

from collections.abc import Sequence
from itertools import chain

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from submissions.domain.background import jobs
from submissions.domain.common.languages import deferred
from submissions.domain.corrections import rescoring
from submissions.domain.datasets import downloads
from submissions.domain.mail import notifications
from submissions.domain.results import team_runs
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import notes
from submissions.models import Corpus, Edition, Job, Run, Split, State, Team

MISFIT = gettext_noop("It does not fit the corrected data, so it no longer counts and uses no attempt.")


def needs_note(viewer: Viewer, corpus: Corpus) -> bool:
    """Whether teams could have had the data or a score that a change would replace."""
    bakeoff = viewer.bakeoff
    if not (bakeoff.is_published and corpus.editions.filter(is_current=True).exists()):
        return False
    return viewer.has_come(bakeoff.training_release) or corpus.fetches.exists()


@transaction.atomic
def put_in_force(
    actor: Viewer, corpus: Corpus, ready: list[Edition], note: str, misfits: Sequence[tuple[Run, str]] = ()
) -> None:
    """`misfits` are the runs that do not fit the new input. They fail, which gives their attempts back."""
    current = set(corpus.editions.filter(is_current=True))
    if current == set(ready):
        return
    for run, cause in misfits:
        Run.objects.filter(pk=run.pk).update(state=State.FAILED, error=cause)
        notes.add(run, deferred(lambda: gettext(MISFIT)))
    rescoring.switch(corpus, ready)
    audit_log.record(actor, f"Corrected {corpus}: {note}" if note else f"Applied the data of {corpus}.")
    if note:
        actor.bakeoff.announcements.create(title=corpus.correction_title, body=note, corrects=corpus)
        changed_splits = sorted({edition.split for edition in set(ready) - current})
        lost = [run.pk for run, _ in misfits]
        # A job writes the mail, since this transaction keeps workers from storing scores for the corpus.
        jobs.start(
            Job.Kind.TELL, actor.bakeoff, None, corpus=corpus.pk, note=note, changed=changed_splits, lost=lost
        )


def tell_teams(job: Job, progress: jobs.Progress) -> None:
    """The last team is recorded together with its mail, so a retry goes on with the next one."""
    corpus = Corpus.objects.get(pk=job.arguments["corpus"])
    last_told = job.result.get("told", 0)
    concerned = Q(fetches__corpus=corpus) | Q(entries__corpus=corpus, entries__runs__isnull=False)
    teams = corpus.bakeoff.teams.filter(concerned, pk__gt=last_told).distinct().order_by("pk")
    for team in teams:
        lost = list(Run.objects.filter(pk__in=job.arguments["lost"], entry__team=team))
        with transaction.atomic():
            progress.begin(f"Writing to {team}")
            _tell(team, corpus, job.arguments["note"], job.arguments["changed"], lost)
            Job.objects.filter(pk=job.pk).update(result={"told": team.pk})


def _tell(team: Team, corpus: Corpus, note: str, changed_splits: list[str], lost: list[Run]) -> None:
    """A team gets mail only if it fetched a file that changed, lost a run, or saw a score that was replaced."""
    viewer = Viewer.of_team(team, timezone.now())
    entries = [entry for entry in viewer.entries if entry.corpus == corpus]
    histories = team_runs.of_entries(viewer, entries)
    sent_runs = chain.from_iterable(history.items for history in histories)
    is_rescored = any(sent.edition and sent.edition.split in changed_splits for sent in sent_runs)
    files = downloads.outdated(viewer, entries[0].corpus) if entries else []
    if files or lost or is_rescored:
        notifications.to_team(
            team,
            deferred(lambda: corpus.correction_title),
            "correction",
            note=note,
            files=files,
            lost=lost,
            is_rescored=is_rescored,
            histories=histories if viewer.may_see_team_scores(Split.TEST) else [],
        )
