"""A bakeoff from its creation to its publication."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from scoring import Refusal
from submissions.domain.datasets import hidden_truth
from submissions.domain.rules import audit_log, schedule, shapes
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Corpus, Job, Revision, Role, Round, Run, Split, State
from submissions.models.teams.entry import CLOSED_TRACK, OPEN_TRACK

SUGGESTED_DAYS = (7, 40, 68, 70, 72, 75)  # From today to each date, spaced as in the 2006 bakeoff.
LEAK_ADVICE = (
    "Some of its answers would be given away. Read “Answers that are given away” before you publish."
)


@dataclass(frozen=True)
class Step:
    """An item of the checklist."""

    text: str
    page: str  # The name of the organizers' page on which it is done.
    is_done: bool
    advice: str = ""
    corpus: Corpus | None = None  # If the page is a corpus's.


def require_free(slug: str) -> None:
    if Bakeoff.objects.filter(slug=slug).exists():
        raise Refusal(f"Another bakeoff has the short name “{slug}”. Choose another.")


def create(creator: User, now: datetime, slug: str, **fields: Any) -> Bakeoff:
    noon = now.replace(hour=12, minute=0, second=0, microsecond=0)
    dates = {
        name: noon + timedelta(days) for name, days in zip(schedule.REQUIRED, SUGGESTED_DAYS, strict=True)
    }
    fields = {"tracks": [CLOSED_TRACK, OPEN_TRACK]} | dates | fields
    try:
        with transaction.atomic():
            bakeoff = Bakeoff.objects.create(slug=slug, **fields)
            Round.objects.bulk_create(shapes.rounds_of(bakeoff))
            bakeoff.organizers.add(creator)
            audit_log.record(Viewer(bakeoff, creator, now), "Created the bakeoff.")
    except IntegrityError:
        require_free(slug)
        raise
    return bakeoff


def checklist(organizer: Viewer) -> list[Step]:
    bakeoff = organizer.bakeoff

    steps = [
        Step("Write the call for participation", "settings", bool(bakeoff.description)),
        Step("Write the rules", "rules", bool(bakeoff.rules)),
        Step("Set the schedule", "schedule", bool(bakeoff.zones)),
        Step("Add a corpus", "corpora", bool(organizer.corpora)),
    ]
    if bakeoff.jobs.filter(kind=Job.Kind.IMPORT, state__in=[State.WAITING, State.RUNNING]).exists():
        steps.append(Step("Let the import finish", "dashboard", False))
    revised = set(Revision.objects.filter(corpus__bakeoff=bakeoff).values_list("corpus", flat=True))
    exposed = {leak.pair.truth.corpus for leak in hidden_truth.leaks_in_force(bakeoff)}
    for corpus in organizer.corpora:
        steps.append(_corpus_step(corpus, corpus.pk in revised, str(corpus) in exposed))
    return steps


@transaction.atomic
def publish(organizer: Viewer) -> None:
    if missing := [step.text for step in checklist(organizer) if not step.is_done]:
        raise Refusal(f"The bakeoff is not ready. Still to do: {'; '.join(missing)}.")
    if Bakeoff.objects.filter(pk=organizer.bakeoff.pk, is_published=False).update(is_published=True):
        audit_log.record(organizer, "Published the bakeoff.")


@transaction.atomic
def delete(organizer: Viewer) -> None:
    """Only a draft can be deleted: what teams have sent to a published bakeoff is kept for good."""
    bakeoff = Bakeoff.objects.select_for_update().get(pk=organizer.bakeoff.pk)
    if bakeoff.is_published:
        raise Refusal("A published bakeoff cannot be deleted.")
    Run.objects.filter(entry__corpus__bakeoff=bakeoff).delete()
    bakeoff.delete()


def _corpus_step(corpus: Corpus, is_revised: bool, is_exposed: bool) -> Step:
    test = corpus.edition(Split.TEST)
    name = corpus.full_title
    if test is None:
        return Step(f"Give “{name}” its test truth", "corpus", False, corpus=corpus)
    if is_revised:
        return Step(f"Apply or drop the new data of “{name}”", "corpus", False, corpus=corpus)
    if is_exposed or any(edition.leaks for edition in corpus.editions.all() if edition.is_current):
        return Step(f"Give “{name}” its test truth", "corpus", True, LEAK_ADVICE, corpus)
    optional = {
        "training data": test.file(Role.TRAINING) or corpus.data_link,
        "development data for a practice round": corpus.edition(Split.DEVELOPMENT),
        "a licence": corpus.licence,
        "guidelines": corpus.guidelines or hasattr(corpus, "guidelines_file"),
    }
    lacking = ", ".join(what for what, given in optional.items() if not given)
    advice = f"You could also add {lacking}." if lacking else ""
    return Step(f"Give “{name}” its test truth", "corpus", True, advice, corpus)
