"""A team cannot undo a disqualification, neither by changing the run nor by sending it again."""

from django.utils.translation import gettext

from scoring import File, Refusal
from submissions.domain.runs import run_ids
from submissions.models import Entry, Run


def refuse_change(run: Run) -> None:
    if Run.objects.filter(pk=run.pk, is_disqualified=True).exists():
        raise Refusal(gettext("This run is disqualified, so only the organizers can change it."))


def refuse_moving_along(run: Run) -> None:
    """A move takes along the earlier runs with the same id."""
    if run.entry.runs.filter(round=run.round, label=run.label, is_disqualified=True).exists():
        raise Refusal(
            gettext("An earlier run with this id is disqualified, so only the organizers can move it.")
        )


def refuse_same_id(entry: Entry, round: str, label: str) -> None:
    if entry.runs.filter(round=round, label=label, is_disqualified=True).exists():
        cause = gettext("Run %(label)s is disqualified, so nothing can replace it. Choose another id.")
        raise Refusal(cause % {"label": label})


def refuse_same_file(entry: Entry, round: str, file: File) -> None:
    """Only in the same track: a run that broke the closed track's rules may be fine in the open one."""
    runs = entry.runs.filter(round=round) | run_ids.moved_away(entry, round)
    disqualified_runs = list(runs.filter(is_disqualified=True))
    if not disqualified_runs:
        return
    edition = entry.corpus.edition(disqualified_runs[0].in_round.data)
    encoding = edition.encoding if edition else ""
    words = _words(file, encoding)
    for run in disqualified_runs:
        if _words(run.read(), encoding) == words:
            cause = gettext("This is the file of run %(label)s, which is disqualified in this track.")
            raise Refusal(cause % {"label": run.label if run.entry_id == entry.pk else run.home_label})


def _words(file: File, encoding: str) -> list[str] | bytes:
    """Saving a file with other line ends, spacing or encoding does not make it another run."""
    try:
        return file.decode(encoding or None).content.split()
    except Refusal:  # A correction has changed the corpus's encoding since the file came.
        return file.data
