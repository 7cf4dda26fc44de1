"""Agreement beyond chance, where each item has one class. A label that the truth lacks is a class of its own."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.arrays import Floats, Ints, ratio
from scoring.messages import gettext as _
from scoring.refusal import Refusal, quote
from scoring.tasks.classes.averages import Counts, some_of
from scoring.tasks.parts import spelling

GRADE_COLUMNS = 4


def accuracy(counts: Counts) -> Floats:
    return ratio(counts.right.sum(axis=0), counts.true.sum(axis=0))


def kappa(counts: Counts) -> Floats:
    items = counts.true.sum(axis=0)
    by_chance = _dot(counts.true, counts.predicted)
    return ratio(items * counts.right.sum(axis=0) - by_chance, items**2 - by_chance, otherwise=np.nan)


def stray_shares(strays: Ints) -> Floats | Ints:
    """For each label outside the truth's classes, the share of all such labels that are the same as it.

    MCC needs the sum of the squares of their counts. One column of these gives that, however many kinds there are.
    """
    times = np.bincount(strays)[strays]
    return np.ones_like(strays) if (times == len(strays)).all() else times / len(strays)


def mcc(counts: Counts, shares: Floats) -> Floats:
    items = counts.true.sum(axis=0)
    strays = items - counts.predicted.sum(axis=0)
    covariance = items * counts.right.sum(axis=0) - _dot(counts.true, counts.predicted)
    true_variance = items**2 - _dot(counts.true, counts.true)
    given_variance = items**2 - _dot(counts.predicted, counts.predicted) - strays * shares
    return ratio(covariance, np.sqrt(true_variance * np.maximum(given_variance, 0)))


def _dot(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("ct,ct->t", first, second))


@dataclass(frozen=True)
class Scale:
    """Classes from the lowest to the highest. As in scikit-learn, neighbours are one step apart."""

    grades: list[str]
    is_named: (
        bool  # By the organizers. Otherwise the grades are numbers, and a run's other numbers join them.
    )

    @classmethod
    def of(cls, classes: Sequence[str], order: str) -> "Scale | None":
        """Words have no order but the one that is given. Their spelling would put high below low."""
        if order.strip():
            return cls(_named_grades(classes, order), is_named=True)
        values = [value for value in map(spelling.as_number, classes) if value is not None]
        if len(set(values)) < len(classes):
            return None
        return cls([name for _value, name in sorted(zip(values, classes, strict=True))], is_named=False)

    def columns(self, classes: Sequence[str], true: Ints, names: Sequence[str], given: Ints) -> Ints:
        """Each item's terms of `quadratic_kappa`. A label that is no grade counts as the farthest from the truth."""
        places = self._named_places(names) if self.is_named else self._numbered_places(names)
        true_places = np.array([places[name] for name in classes])[true]
        given_places = np.array([places.get(name, -1) for name in names])[given]
        highest = max(places.values())
        farthest = np.where(2 * true_places < highest, highest, 0)
        given_places = np.where(given_places < 0, farthest, given_places)
        squares = true_places**2 + given_places**2
        return np.column_stack((true_places, given_places, squares, true_places * given_places))

    def _named_places(self, names: Sequence[str]) -> dict[str, int]:
        places = {name: place for place, name in enumerate(self.grades)}
        respell = spelling.respeller(self.grades)
        return places | {name: places[respell(name)] for name in names if respell(name) in places}

    def _numbered_places(self, names: Sequence[str]) -> dict[str, int]:
        numbers = {name: spelling.as_number(name) for name in [*self.grades, *names]}
        values = {name: value for name, value in numbers.items() if value is not None}
        # Among whole grades, a run could otherwise hedge with fractions, and stretch the scale where that pays.
        if all(values[name].is_integer() for name in self.grades):
            values = {name: value for name, value in values.items() if value.is_integer()}
        places = {value: place for place, value in enumerate(sorted(set(values.values())))}
        return {name: places[value] for name, value in values.items()}


def quadratic_kappa(items: Floats, grade_sums: Floats) -> Floats:
    true, given, squares, products = grade_sums
    by_chance = true * given
    return ratio(2 * (items * products - by_chance), items * squares - 2 * by_chance, otherwise=np.nan)


def _named_grades(classes: Sequence[str], order: str) -> list[str]:
    respell = spelling.respeller(classes)
    [cells] = csv.reader([" ".join(order.splitlines())], skipinitialspace=True)
    grades = [respell(cell.strip()) for cell in cells if cell.strip()]
    if missing := sorted(set(classes) - set(grades)):
        cause = _(
            "The option order lacks {names}. List every class from the lowest up, with commas between them."
        )
        raise Refusal(cause.format(names=some_of(missing)))
    if len(set(grades)) < len(grades):
        repeated = max(grades, key=grades.count)
        raise Refusal(_("The option order has {name} twice.").format(name=quote(repeated)))
    return grades
