"""A bakeoff from its creation to its publication."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from scoring import Refusal
from scoring.stats.shares import FEWEST_ROWS
from submissions.domain.datasets import hidden_truth
from submissions.domain.rules import audit_log, schedule, shapes
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Corpus, Job, Revision, Role, Round, Run, Split, State
from submissions.models.teams.entry import CLOSED_TRACK, OPEN_TRACK

SUGGESTED_DAYS = (7, 40, 68, 70, 72, 75)  # From today to each date, spaced as in the 2006 bakeoff.
FEW_LIVE_UNITS = 100
NOT_CARRIED_OVER = "Not carried over as it was: "  # It begins such lines of the log.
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


def create(creator: User, now: datetime, slug: str, shape: str = shapes.DEFAULT, **fields: Any) -> Bakeoff:
    fields = {"tracks": [CLOSED_TRACK, OPEN_TRACK]} | _suggested_dates(now, shape) | fields
    try:
        with transaction.atomic():
            bakeoff = Bakeoff.objects.create(slug=slug, **fields)
            Round.objects.bulk_create(shapes.rounds_of(bakeoff, shape))
            bakeoff.organizers.add(creator)
            audit_log.record(Viewer(bakeoff, creator, now), "Created the bakeoff.")
    except IntegrityError:
        require_free(slug)
        raise
    return bakeoff


def _suggested_dates(now: datetime, shape: str) -> dict[str, datetime]:
    """Without a deadline there is nothing to wait for, so such a bakeoff opens when it is published."""
    if not shapes.SHAPES[shape].has_deadline:
        return dict.fromkeys(schedule.REQUIRED, now.replace(second=0, microsecond=0))
    noon = now.replace(hour=12, minute=0, second=0, microsecond=0)
    return {
        name: noon + timedelta(days) for name, days in zip(schedule.REQUIRED, SUGGESTED_DAYS, strict=True)
    }


def note_not_carried_over(actor: Viewer, notes: Iterable[str]) -> None:
    """What an import has left out or changed. The log keeps it beyond the draft."""
    for note in notes:
        audit_log.record(actor, NOT_CARRIED_OVER + note)


def not_carried_over(bakeoff: Bakeoff) -> list[str]:
    lines = bakeoff.log.filter(text__startswith=NOT_CARRIED_OVER).order_by("pk")
    return [line.text.removeprefix(NOT_CARRIED_OVER) for line in lines]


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
        if corpus.edition(Split.TEST):
            steps += _fitting_steps(corpus)
    steps += [
        Step(f"Give the {round.name} round a corpus", "rounds", False)
        for round in bakeoff.rounds
        if round.corpora and not any(map(round.covers, organizer.corpora))
    ]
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
        return Step(f"Give “{name}” its test truth", "corpus", False, _size_advice(corpus), corpus)
    if is_revised:
        return Step(f"Apply or drop the new data of “{name}”", "corpus", False, corpus=corpus)
    if is_exposed or any(edition.leaks for edition in corpus.editions.all() if edition.is_current):
        return Step(f"Give “{name}” its test truth", "corpus", True, LEAK_ADVICE, corpus)
    for_trials = [
        round
        for round in corpus.bakeoff.rounds
        if round.data == Split.DEVELOPMENT and round.covers(corpus) and not shapes.needs_withheld_truth(round)
    ]
    optional = {
        "training data": test.file(Role.TRAINING) or corpus.data_link,
        **{
            f"development data for the {round.name} round": corpus.edition(round.data) for round in for_trials
        },
        "a licence": corpus.licence,
        "guidelines": corpus.guidelines or hasattr(corpus, "guidelines_file"),
    }
    lacking = ", ".join(what for what, given in optional.items() if not given)
    advice = f"You could also add {lacking}." if lacking else ""
    return Step(f"Give “{name}” its test truth", "corpus", True, advice, corpus)


def _fitting_steps(corpus: Corpus) -> Iterator[Step]:
    """What a corpus that has its test data still lacks for its rounds."""
    name = corpus.full_title
    rounds = [round for round in corpus.bakeoff.rounds if round.covers(corpus)]
    if not any(round.is_official for round in rounds):
        yield Step(f"Put “{name}” in an official round", "rounds", False, "It would have no results.")
    if contest := next(filter(shapes.needs_withheld_truth, rounds), None):
        if corpus.edition(Split.DEVELOPMENT) is None:
            advice = f"The {contest.name} round needs it. Or take the corpus out of that round."
            yield Step(f"Give “{name}” its development truth", "corpus", False, advice, corpus)
        elif not corpus.withhold_development and (contest.is_official or contest.table_at):
            advice = (
                f"Teams could send it to the {contest.name} round, whose table would therefore never show."
            )
            yield Step(f"Withhold the development truth of “{name}”", "edit_corpus", False, advice, corpus)
    if live_round := next((round for round in rounds if round.live_share), None):
        yield from _live_share_steps(corpus, live_round)


def _live_share_steps(corpus: Corpus, round: Round) -> Iterator[Step]:
    test = corpus.edition(Split.TEST)
    parts = [round.live_edition(test), round.final_edition(test)] if test else []
    fewest = min((part.units for part in parts if part), default=FEW_LIVE_UNITS)
    if fewest < FEW_LIVE_UNITS:
        advice = (
            f"One side has only {fewest} units, so its table will tell few teams apart. More data would help."
        )
        yield Step(f"Divide “{corpus.full_title}” for the live table", "corpus", True, advice, corpus)


def _size_advice(corpus: Corpus) -> str:
    """A test set that is too small for the live share is refused when it comes."""
    for round in corpus.bakeoff.rounds:
        if round.live_share and round.covers(corpus):
            needed = math.ceil(FEWEST_ROWS / min(round.live_share, 1 - round.live_share))
            return (
                f"The live share of the {round.name} round needs about {needed} sentences or items, or more."
            )
    return ""
