"""Which phases are for development, and which two tasks are the splits of one corpus."""

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

from submissions.exchange.codabench.converting.materials import Materials, digest
from submissions.exchange.codabench.reading.bundle import Phase

# A bundle does not say what a phase is for, so its name must.
DEVELOPMENT = re.compile(r"\b(dev(elop\w*)?|practice|trial|valid\w*|train\w*|feed-?back|warm\w*|dry)\b", re.I)
FINAL = re.compile(r"\b(final|test\w*|eval\w*)\b", re.I)
AFTERWARDS = re.compile(r"\b(post|after)", re.I)
SPLIT_WORDS = re.compile(rf"{DEVELOPMENT.pattern}|{FINAL.pattern}|\b(phase|task|data|set)\b(?!\W*\w\b)", re.I)


def is_for_development(phase: Phase, phases: Sequence[Phase]) -> bool:
    """Where no name says so, the first of two phases is, if it shows scores."""
    if any(DEVELOPMENT.search(_spaced(other.name)) for other in phases):
        return bool(DEVELOPMENT.search(_spaced(phase.name))) and not is_afterwards(phase)
    main = [other for other in phases if not is_afterwards(other)]
    is_first_of_two = len(main) == 2 and phase is main[0] and main[0].start != main[1].start
    return is_first_of_two and not phase.hides_scores


def is_afterwards(phase: Phase) -> bool:
    return bool(AFTERWARDS.search(phase.name) or phase.description.lower().startswith("post-"))


def pairs(tasks: Sequence[Materials], phases: Sequence[Phase]) -> dict[int, int]:
    """For the place of a final task, that of its development task. A corpus has one scorer for both."""
    by_program = defaultdict(list)
    for place, task in enumerate(tasks):
        if task.program:
            by_program[digest(task.program.items())].append(place)
    paired: dict[int, int] = {}
    for places in by_program.values():
        early = [
            place
            for place in places
            if all(is_for_development(phase, phases) for phase in tasks[place].phases)
        ]
        final = [place for place in places if place not in early]
        names = {place: without_split(tasks[place].task.name).lower()[:100] for place in places}
        # The most alike go first, and those that are equally alike go by their order.
        candidates = [(test, development) for test in final for development in early]
        candidates.sort(key=lambda pair: -SequenceMatcher(None, names[pair[0]], names[pair[1]]).ratio())
        is_one_for_one = len(early) == len(final) or len(final) == 1
        for test, development in candidates:
            is_free = test not in paired and development not in paired.values()
            if is_free and (is_one_for_one or names[test] == names[development]):
                paired[test] = development
    return paired


def without_split(name: str) -> str:
    """As "Sentiment" of "Sentiment (final task)"."""
    rest = SPLIT_WORDS.sub("", _spaced(name)[:200])
    return " ".join(re.sub(r"\(\W*on\W*\)|[()]", " ", rest).split()).strip(" -–:,")


def _spaced(name: str) -> str:
    return name.replace("_", " ")
