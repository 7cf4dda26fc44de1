"""How many answers a column of another file really holds, once chance is taken out."""

import math
from collections import Counter
from collections.abc import Sequence
from operator import eq

RENAMED_AGREEMENT = 0.95  # Labels of other names are the same ones only if they agree this well.
ITEMS_A_CLASS = 5
CERTAIN_DEVIATIONS = 4
LONGEST_PATTERN = 12


def renamed(answers: Sequence[str], cells: Sequence[str]) -> Sequence[str]:
    """The cells under the truth's names, if they are certainly its labels one for one. Otherwise as they are."""
    if ITEMS_A_CLASS * len(set(cells)) > len(cells):
        return cells
    names: dict[str, str] = {}
    taken = set()
    for (cell, answer), _times in Counter(zip(cells, answers, strict=True)).most_common():
        if cell not in names and answer not in taken:
            names[cell] = answer
            taken.add(answer)
    translated = [names.get(cell, "") for cell in cells]
    agree_well = agreeing(answers, translated) >= RENAMED_AGREEMENT * len(cells)
    return (
        translated
        if agree_well and is_certain(answers, translated, by_chance(answers, translated))
        else cells
    )


def agreeing(answers: Sequence[str], cells: Sequence[str]) -> int:
    return sum(map(eq, answers, cells))


def by_chance(answers: Sequence[str], cells: Sequence[str]) -> float:
    """How often an item's answer is in the cell of another item."""
    if len(answers) < 2:
        return 0.0
    times = Counter(cells)
    pairs = sum(count * times[answer] for answer, count in Counter(answers).items())
    return (pairs - agreeing(answers, cells)) / (len(answers) * (len(answers) - 1))


def by_order(answers: Sequence[str], cells: Sequence[str]) -> float:
    """How often it is in that of a near item, as when two files are both sorted by label, or both take turns."""
    shifts = range(1, min(LONGEST_PATTERN, len(answers) // 4) + 1)
    return max((agreeing(answers, cells[shift:]) / (len(answers) - shift) for shift in shifts), default=0.0)


def beyond(answers: Sequence[str], cells: Sequence[str], chance: float) -> float:
    """The number of copied answers that would give this much agreement, if the others agreed by chance."""
    if chance >= 1:
        return 0.0
    return max(0.0, (agreeing(answers, cells) - chance * len(answers)) / (1 - chance))


def is_certain(answers: Sequence[str], cells: Sequence[str], chance: float) -> bool:
    deviation = math.sqrt(len(answers) * chance * (1 - chance))
    return agreeing(answers, cells) - chance * len(answers) > CERTAIN_DEVIATIONS * deviation
