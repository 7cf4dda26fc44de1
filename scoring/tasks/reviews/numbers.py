"""One number for each item."""

from dataclasses import replace

import numpy as np

from scoring.arrays import Floats
from scoring.messages import gettext_noop
from scoring.tasks.numeric.tallying import TrueNumbers
from scoring.tasks.reviews.base import RUN, TRUTH, Grouping, Items, Line, Mistake, Piece, Review, grouping

FAR_TOO_HIGH, TOO_HIGH = gettext_noop("far too high"), gettext_noop("too high")
FAR_TOO_LOW, TOO_LOW = gettext_noop("far too low"), gettext_noop("too low")
FAR = gettext_noop("On the truth's scale, off by more than the truth's standard deviation.")
NEAR = gettext_noop("Off by less than that.")
KINDS = {FAR_TOO_HIGH: FAR, TOO_HIGH: NEAR, FAR_TOO_LOW: FAR, TOO_LOW: NEAR}
BAND_NAMES = [gettext_noop("Lowest"), gettext_noop("Low"), gettext_noop("High"), gettext_noop("Highest")]
ROUNDING = 1e-9  # Of the standard deviation.


class NumberReviewer:
    def __init__(self, ids: list[str], texts: list[str], true: TrueNumbers, ranking: str) -> None:
        self.ids = ids
        self.texts = texts
        self.true = true
        self.ranking = ranking

    def __call__(self, given: Floats) -> Review:
        on_scale = self.true.on_scale(self.ranking, given)
        errors = on_scale - self.true.values
        deviation = float(self.true.values.std())
        is_wrong = np.abs(errors) > ROUNDING * deviation

        def mistake(row: int) -> Mistake:
            true = _spell(self.true.values[row])
            is_high = errors[row] > 0
            if abs(errors[row]) <= deviation:
                return Mistake(row, 0, TOO_HIGH if is_high else TOO_LOW, true, _spell(given[row]))
            # Runs seldom give the very same number, so those that are far off to one side make the same mistake.
            kind, sign = (FAR_TOO_HIGH, "≫") if is_high else (FAR_TOO_LOW, "≪")
            return Mistake(row, 0, kind, true, f"{sign} {true}")

        def show(row: int) -> list[Line]:
            differs = bool(is_wrong[row])
            description = Piece(": ".join(filter(None, (self.ids[row], self.texts[row]))))
            lines = [
                Line(gettext_noop("Item"), [description]),
                Line(TRUTH, [Piece(_spell(self.true.values[row]), differs)]),
                Line(RUN, [Piece(_spell(given[row]), differs)]),
            ]
            if on_scale is not given:
                lines.append(Line(gettext_noop("Rescaled"), [Piece(_spell(on_scale[row]), differs)]))
            return lines

        mistakes = list(map(mistake, np.flatnonzero(is_wrong).tolist()))
        lengths = np.array(list(map(len, self.texts))) if any(self.texts) else None
        title = gettext_noop("Item length, in characters")
        return Review(lengths, title, [self._by_truth(errors)], KINDS, mistakes=mistakes, show=show)

    def _by_truth(self, errors: Floats) -> Grouping:
        """The bands have names, since their bounds would quote the truth."""
        is_binary = self.true.is_binary
        groups = self.true.values.astype(np.intp) if is_binary else self.true.bands
        by_truth = grouping(
            title=gettext_noop("True number"),
            metric=gettext_noop("Mean error"),
            items=gettext_noop("items"),
            names=["0", "1"] if is_binary else BAND_NAMES,
            rows=len(errors),
            true=Items(np.arange(len(errors)), groups),
            credit=np.abs(errors),
        )
        return replace(by_truth, is_named_by_data=is_binary)


def _spell(number: float) -> str:
    return f"{number:.12g}"
