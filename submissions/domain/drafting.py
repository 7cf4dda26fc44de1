"""A bakeoff from its creation to its publication."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.urls import reverse

from scoring import Refusal
from submissions.domain import log, schedule
from submissions.domain.visibility import Viewer
from submissions.models import Bakeoff, Corpus, Job, Revision, Role, Run, Split, State

SUGGESTED_DAYS = (7, 40, 68, 70, 72, 75)  # From today. The gaps are those of 2006.


@dataclass(frozen=True)
class Step:
    """An item of the checklist."""

    text: str
    url: str
    is_done: bool
    is_required: bool = True


def require_free(slug: str) -> None:
    if Bakeoff.objects.filter(slug=slug).exists():
        raise Refusal(f"Another bakeoff has the short name “{slug}”. Choose another.")


def create(creator: User, now: datetime, slug: str, **fields: Any) -> Bakeoff:
    noon = now.replace(hour=12, minute=0, second=0, microsecond=0)
    dates = {
        name: noon + timedelta(days) for name, days in zip(schedule.REQUIRED, SUGGESTED_DAYS, strict=True)
    }
    try:
        with transaction.atomic():
            bakeoff = Bakeoff.objects.create(slug=slug, **{"tracks": ["closed", "open"], **dates, **fields})
            bakeoff.organizers.add(creator)
            log.record(Viewer(bakeoff, creator, now), "Created the bakeoff.")
    except IntegrityError:
        require_free(slug)
        raise
    return bakeoff


def checklist(organizer: Viewer) -> list[Step]:
    bakeoff = organizer.bakeoff

    def page(name: str) -> str:
        return reverse(f"organize:{name}", args=[bakeoff.slug])

    steps = [
        Step("Write the call for participation", page("settings"), bool(bakeoff.description)),
        Step("Write the rules", page("rules"), bool(bakeoff.rules)),
        Step("Set the schedule", page("schedule"), bool(bakeoff.zones)),
        Step("Add a corpus", page("corpora"), bool(organizer.corpora)),
    ]
    if bakeoff.jobs.filter(kind=Job.Kind.IMPORT, state__in=[State.RECEIVED, State.SCORING]).exists():
        steps.append(Step("Let the import finish", page("dashboard"), False))
    revised = set(Revision.objects.filter(corpus__bakeoff=bakeoff).values_list("corpus", flat=True))
    for corpus in organizer.corpora:
        steps += _corpus_steps(corpus, corpus.pk in revised)
    return steps


@transaction.atomic
def publish(organizer: Viewer) -> None:
    if missing := [step.text for step in checklist(organizer) if step.is_required and not step.is_done]:
        raise Refusal(f"The bakeoff is not ready. Still to do: {'; '.join(missing)}.")
    if Bakeoff.objects.filter(pk=organizer.bakeoff.pk, is_published=False).update(is_published=True):
        log.record(organizer, "Published the bakeoff.")


@transaction.atomic
def delete(organizer: Viewer) -> None:
    """Only a draft: what teams have sent to a published bakeoff is never deleted."""
    bakeoff = Bakeoff.objects.select_for_update().get(pk=organizer.bakeoff.pk)
    if bakeoff.is_published:
        raise Refusal("A published bakeoff cannot be deleted.")
    Run.objects.filter(entry__corpus__bakeoff=bakeoff).delete()
    bakeoff.delete()


def _corpus_steps(corpus: Corpus, is_revised: bool) -> list[Step]:
    place = [corpus.bakeoff.slug, corpus.task, corpus.slug]
    data, about = (reverse(f"organize:{name}", args=place) for name in ("corpus", "edit_corpus"))
    test, name = corpus.edition(Split.TEST), corpus.full_title
    if test is None:
        return [Step(f"Give “{name}” its test truth", data, False)]
    if is_revised:
        return [Step(f"Apply or drop the new data of “{name}”", data, False)]
    advice = [
        (
            f"Give “{name}” training data or a link to it",
            data,
            bool(test.file(Role.TRAINING) or corpus.data_link),
        ),
        (
            f"Give “{name}” development data, for a practice round",
            data,
            bool(corpus.edition(Split.DEVELOPMENT)),
        ),
        (f"Give “{name}” a licence", about, bool(corpus.licence)),
    ]
    missing = [Step(text, url, False, is_required=False) for text, url, is_done in advice if not is_done]
    return [Step(f"Give “{name}” its test truth", data, True), *missing]
