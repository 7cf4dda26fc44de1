"""Checks that a run has one line for each line of the input, in its order."""

import numpy as np

from scoring.arrays import Floats
from scoring.formats import lines as line_format
from scoring.messages import gettext as _
from scoring.messages import ngettext, paragraph
from scoring.refusal import Refusal

ENOUGH_LINES = 20  # To judge by the lengths of lines.
BLOCK_LINES = 100
LARGEST_SHIFT = 5
LEAST_DEVIATION = 0.3


def aligned(lines: list[str], test_input: list[str], notices: list[str]) -> list[str]:
    run = line_format.without_blank_end(lines, len(test_input))
    line_format.refuse_long_lines(run)
    filled = list(filter(str.strip, run))
    if not filled:
        raise Refusal(_("The run is empty."))
    blank = len(run) - len(filled)
    if len(run) > len(filled) == len(test_input):
        notices.append(
            ngettext(
                "The run has {count:,} blank line too many, which were left out.",
                "The run has {count:,} blank lines too many, which were left out.",
                blank,
            ).format(count=blank)
        )
        run = filled
    if len(run) != len(test_input):
        raise _miscount(run, test_input)
    if len(filled) < len(run):
        ending = line_format.without_blank_end(run)
        line = _first_shifted_line(ending, test_input) if len(ending) < len(run) else None
        if line:
            raise Refusal(
                _(
                    "From about here on the lines seem to belong to later lines of the input, "
                    "and the run ends in blank ones. A line was probably dropped: leave it blank instead."
                ),
                line=line,
            )
        first = next(number for number, line in enumerate(run, 1) if not line.strip())
        notices.append(
            ngettext(
                "{count:,} line of the run had no text; the first is line {first}.",
                "{count:,} lines of the run had no text; the first is line {first}.",
                blank,
            ).format(count=blank, first=first)
        )
    return run


def refuse_copy(run: list[str], test_input: list[str]) -> None:
    if run == test_input and len(run) >= ENOUGH_LINES:
        raise Refusal(_("This is the input itself. Send your system's output."), line=1)


def refuse_other_order(run: list[str], source: list[str]) -> None:
    """For translations, whose lengths follow their sources' closely however poor they are."""
    is_prose = 2 * sum(" " in line.strip() or not line.isascii() for line in source) > len(source)
    if len(run) < BLOCK_LINES or not is_prose:
        return
    given, expected = _sizes(run), _sizes(source)
    for start in range(0, len(run), BLOCK_LINES // 2):
        block = np.arange(max(start, LARGEST_SHIFT), min(start + BLOCK_LINES, len(run) - LARGEST_SHIFT))
        if len(block) < ENOUGH_LINES or not _correlation(given[block], expected[block]) < 0.6:
            continue
        for shift in range(-LARGEST_SHIFT, LARGEST_SHIFT + 1):
            if _correlation(given[block], expected[block + shift]) > 0.9:
                upto = np.arange(max(0, -shift), block[-1])
                gain = np.abs(given[upto] - expected[upto]) - np.abs(given[upto] - expected[upto + shift])
                first_shifted = upto[_sums_to_end(gain).argmax()]
                raise Refusal(_shifted(shift), line=int(first_shifted) + 1)
    if all(map(str.strip, run)) and _correlation(given, expected) < 0.2:
        raise Refusal(
            _(
                "The lengths of the lines bear no relation to the input's. The run is probably in "
                "another order, as after sorting into batches, or for another corpus."
            ),
            line=1,
        )


def _shifted(shift: int) -> str:
    if shift > 0:
        place = ngettext(
            "Judging by their lengths, the lines from about here on belong {count} line later.",
            "Judging by their lengths, the lines from about here on belong {count} lines later.",
            shift,
        )
    else:
        place = ngettext(
            "Judging by their lengths, the lines from about here on belong {count} line earlier.",
            "Judging by their lengths, the lines from about here on belong {count} lines earlier.",
            -shift,
        )
    return paragraph(place.format(count=abs(shift)), _("A line was probably dropped and another added."))


def _correlation(given: Floats, expected: Floats) -> float:
    """NaN if either side's lengths vary too little to tell."""
    centred = np.array([given, expected])
    centred -= centred.sum(axis=1, keepdims=True) / len(given)
    # On a long run, `@` would wake threads that then spin for longer than scoring takes.
    (given_square, product), (_product, expected_square) = np.einsum("an,bn->ab", centred, centred).tolist()
    is_varied = min(given_square, expected_square) > LEAST_DEVIATION**2 * len(given)
    return float(product / (given_square * expected_square) ** 0.5) if is_varied else np.nan


def _miscount(run: list[str], test_input: list[str]) -> Refusal:
    counts = ngettext(
        "The run has {count:,} line and the input has {expected:,}.",
        "The run has {count:,} lines and the input has {expected:,}.",
        len(run),
    ).format(count=len(run), expected=len(test_input))
    is_short = len(run) < len(test_input)
    if line := _first_shifted_line(run, test_input):
        if is_short:
            cause = _("Judging by their lengths, lines were dropped or joined at about this one.")
        else:
            cause = _(
                "Judging by their lengths, lines were added, or an output holds a line break, "
                "at about this one."
            )
        return Refusal(paragraph(counts, cause), line=line)
    if is_short:
        cause = _("It was probably cut short, or lines with no output were dropped: leave those blank.")
        return Refusal(paragraph(counts, cause), line=len(run) + 1)
    cause = _("It probably has a title, a log, or a line break within an output.")
    return Refusal(paragraph(counts, cause), line=len(test_input) + 1)


def _first_shifted_line(run: list[str], test_input: list[str]) -> int | None:
    """Long lines translate to long lines. Find where counting from the end starts to fit better."""
    shared = min(len(run), len(test_input))
    if shared < ENOUGH_LINES:
        return None
    given, expected = _sizes(run), _sizes(test_input)
    from_start = np.abs(given[:shared] - expected[:shared])
    from_end = np.abs(given[-shared:] - expected[-shared:])
    gain = _sums_to_end(from_start - from_end)
    best = int(gain.argmax())
    is_clear = shared - best >= ENOUGH_LINES / 2 and gain[best] > 0.5 * from_start[best:].sum()
    return best + 1 if is_clear else None


def _sums_to_end(values: Floats) -> Floats:
    return np.cumsum(values[::-1])[::-1]


def _sizes(lines: list[str]) -> Floats:
    """The logarithms of the lines' lengths less their mean, which makes two languages comparable."""
    sizes = np.log1p(np.fromiter(map(len, lines), np.float64, len(lines)))
    return np.asarray(sizes - sizes.mean())
