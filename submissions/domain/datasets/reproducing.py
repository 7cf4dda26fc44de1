"""Reading files that another release accepted, so that teams keep the input that it gave them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from scoring import File, Refusal, languages
from scoring.formats import records
from scoring.formats.records import roles
from scoring.reading import shortened
from scoring.refusal import Unsettled
from scoring.tasks import find_task
from submissions.domain.background.jobs import Progress
from submissions.domain.datasets import editions, released_ids
from submissions.domain.datasets.editions import Draft
from submissions.domain.datasets.sources import Sources
from submissions.models import Role

Pins = dict[str, Any]  # Role options that are added to the organizers' own.
Runs = Callable[[], Iterable[tuple[str, File]]]  # Reads each run, and gives it with its name.

# The ways to read a file as if it had no layout. With them, its markup or its tags count as text.
PLAIN_READINGS: list[Pins] = [{"text": "1"}, {"separator": roles.NONE}]
OTHER_INPUT = "The files now give another input than the one that teams have."


def role_names(task: str) -> list[str]:
    """A task's own option of the same name comes before a role."""
    return [role for role in roles.MEANINGS if role not in find_task(task).option_meanings()]


def known_language(typed: str) -> str:
    try:
        return languages.code_of(typed)
    except Refusal:
        return ""


def draft(sources: Sources, runs: Runs, is_as_before: Callable[[Draft], bool], progress: Progress) -> Draft:
    """A draft with the input of `sources.earlier`, if there is one, and which all the runs fit.

    The usual reading comes first, and its refusal is raised if no other will do. Where several fields could be
    the answers, `is_as_before` tells which of them was.
    """
    refusals: list[Refusal] = []
    for language in dict.fromkeys([known_language(sources.language), ""]):
        start = replace(sources, language=language)
        first_guess = None
        for pins in _readings(start):
            for candidate in _drafts(start, pins, runs, refusals, progress):
                is_guess = candidate.sources.options.get("answer") != sources.options.get("answer")
                if not is_guess or is_as_before(candidate):
                    return _with_notes(candidate, sources, refusals)
                first_guess = first_guess or candidate
        if first_guess:
            return _with_notes(first_guess, sources, refusals)
    raise refusals[0]


def _readings(sources: Sources) -> Iterator[Pins]:
    yield {}
    if (
        sources.earlier is None
    ):  # Nobody has the input yet, so only the organizers can choose another reading.
        return
    if fields := _released_fields(sources):
        yield fields
        for name in _possible_ids(sources):
            yield fields | {"id": name}
    yield from PLAIN_READINGS


def _drafts(
    sources: Sources, pins: Pins, runs: Runs, refusals: list[Refusal], progress: Progress
) -> Iterator[Draft]:
    """There are several where the reader asks for a choice. The last field used to be taken, so it comes first."""
    if not _free_roles(sources) >= pins.keys():
        return
    pinned = replace(sources, options={**sources.options, **pins})
    try:
        candidate = _fitting_draft(pinned, runs, progress)
    except Refusal as refusal:
        refusals.append(refusal.with_traceback(None))  # A traceback would keep the parsed files in memory.
    else:
        yield candidate
        return
    last = refusals[-1]
    if sources.earlier and isinstance(last, Unsettled) and last.option not in ("release", *pins):
        for choice in reversed(last.choices):
            yield from _drafts(sources, pins | {last.option: choice}, runs, refusals, progress)


def _free_roles(sources: Sources) -> set[str]:
    return set(role_names(sources.task)) - sources.options.keys()


def _fitting_draft(sources: Sources, runs: Runs, progress: Progress) -> Draft:
    candidate = editions.draft(sources, progress)
    earlier = sources.earlier
    if earlier and earlier.input and not released_ids.is_same_input(earlier.input, candidate.scorer.input):
        raise Refusal(OTHER_INPUT)
    for name, file in runs():
        progress.begin(f"Checking the {name}")
        try:
            candidate.scorer.organizers_checker.check(file)
        except Refusal as refusal:
            raise Refusal(f"The {name} no longer fits. {refusal}") from None
    return candidate


def _released_records(sources: Sources) -> records.Records | None:
    with suppress(Refusal):
        if sources.earlier and sources.earlier.input:
            return records.read(sources.earlier.input)
    return None


def _released_fields(sources: Sources) -> Pins:
    released = _released_records(sources)
    if released is None or not released.header:
        return {}
    if sources.file(Role.SOURCE):
        return {"id": released.header[0]}
    return {"release": released.header[1:] or roles.NONE}


def _possible_ids(sources: Sources) -> list[str]:
    """The truth's fields whose first value is among those of the input's first field."""
    released = _released_records(sources)
    try:
        reading = sources.reading(sources.texts())
    except Refusal:
        return []
    ids = set(map(shortened, released.texts(0))) if released else set()
    return [field.name for field, cell in zip(reading.fields, reading.rows[0], strict=False) if cell in ids]


def _with_notes(found: Draft, before: Sources, refusals: list[Refusal]) -> Draft:
    """Tell the organizers what was decided for them."""
    options = found.sources.options
    pins = {option: value for option, value in options.items() if option not in before.options}
    warnings = []
    leaks = []
    if found.sources.language != before.language:
        language = found.sources.language or "left to be recognised"
        warnings.append(f"The language was “{before.language}”, and is now {language}.")
    if pins:
        note = f"The upgrade set {_spelled(pins)}, so that teams keep their input and their runs."
        if pins.keys() <= {"id", "release"}:
            warnings.append(f"{note} Check that these fields are meant for teams.")
        else:
            leaks.append(
                f"{note} The data was probably misread, so the input may give answers away, and the scores "
                f"may be wrong. The reason: {refusals[0]}"
            )
    return replace(found, warnings=found.warnings + warnings, leaks=found.leaks + leaks)


def _spelled(pins: Mapping[str, Any]) -> str:
    values = {option: value if isinstance(value, str) else ",".join(value) for option, value in pins.items()}
    return " and ".join(f"{option}={value}" for option, value in values.items())
