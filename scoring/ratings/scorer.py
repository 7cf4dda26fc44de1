"""A scorer whose metrics include the measures of some ratings. Where one ranks, its tally is the run's."""

import hashlib
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np

from scoring.analysis import Analyst
from scoring.arrays import Bools, Floats, Ints
from scoring.formats.text import File
from scoring.ratings import means
from scoring.ratings.means import RATED_ITEMS
from scoring.ratings.stored import RatedFile, Ratings
from scoring.refusal import Refusal, count, quote
from scoring.scorer import DECIMALS, Result, Scorer
from scoring.stats import tallies
from scoring.stats.shares import Share
from scoring.stats.tallies import Tally
from scoring.tasks import AnyTask
from scoring.tasks.base import Metric, TestSet, ranking_metric
from scoring.tasks.segments.ratable import RatableItems

# All intervals of a table are as wide as its least rated run needs. A run with fewer units than this gets none.
FEWEST_UNITS = 10
BYTES_PER_RATING = 16


class ItemScorer(Scorer):
    """A scorer that keeps what raters see."""

    def _prepare_more(self, test_set: TestSet) -> None:
        if not self.task.is_ratable:
            raise Refusal(
                f"The task {self.task.name} takes no ratings, since its runs have no text for each item."
            )
        super()._prepare_more(test_set)
        self.items = self.task.ratable_items(test_set, self._answers)

    def outputs(self, run: File) -> list[str]:
        return [output or "" for output in self.organizers_checker.read(run, [])]


class RatedScorer(ItemScorer):
    """It gives ratings to the runs that come as a `RatedFile`."""

    def __init__(self, task: AnyTask, truth: Any, *, ratings: Ratings, **files: Any) -> None:
        self._measures = ratings.measures
        self._rank_by = task.rank_by or task.ranking
        self._ranking_place: int | None = None  # Among the measures, if one ranks.
        super().__init__(replace(task, rank_by=""), truth, **files)
        self._by_run = self._fitted(ratings, self.items)
        self._add_measures()

    def _fitted(self, ratings: Ratings, items: RatableItems) -> dict[str, tuple[Ints, Floats]]:
        """Each run's rated rows and their values. The test set may have been corrected since it was rated."""
        names = (items.ids or ()) if ratings.has_ids else map(str, items.lines)
        row_of_name = {name: row for row, name in enumerate(names)}
        by_run = {}
        lost: set[str] = set()
        for key, run in ratings.runs.items():
            rows = np.array([row_of_name.get(name, -1) for name in run.items], np.intp)
            lost.update(name for name in run.items if name not in row_of_name)
            if (is_kept := rows >= 0).any():
                by_run[key] = rows[is_kept], run.values[is_kept]
        if not by_run:
            raise Refusal("The new data has none of the items that were rated. Remove the ratings first.")
        if lost:
            self.warnings.append(
                f"The test set has lost {count(len(lost), 'rated item')}, such as {quote(min(lost), 60)}. "
                "Those ratings are left out."
            )
        elif ratings.items_digest != items.digest:
            self.warnings.append(
                "The sources or references have changed since the ratings were uploaded. "
                "Each rating stays with its output. If they depend on what changed, upload new ones."
            )
        return by_run

    def _add_measures(self) -> None:
        """A part's metrics, signature and statistics follow from the ratings of its own rows alone."""
        digest = hashlib.sha256(repr(self._measures).encode())
        largest = np.zeros(len(self._measures))
        for key in sorted(self._by_run):
            values = self._values_of(key)
            if not np.isnan(values).all():
                digest.update(key.encode() + np.nan_to_num(values, nan=np.inf).astype("<f8").tobytes())
                largest = np.maximum(largest, np.abs(np.nan_to_num(values)).max(axis=0))
        rated = [
            Metric(name, name, means.MEANING, 4 if top < 20 else 2, lower_is_better=is_lower, is_rating=True)
            for (name, is_lower), top in zip(self._measures, largest, strict=True)
        ]
        task_keys = {metric.key.casefold() for metric in self.metrics}
        if clash := next((metric for metric in rated if metric.key.casefold() in task_keys), None):
            raise Refusal(f"The ratings have a measure {quote(clash.key)}, and so has the task.")
        self.metrics = [*self.metrics, *rated, RATED_ITEMS]
        self.ranking = ranking_metric(self.metrics, self._rank_by)

        settings = [
            part for part in self.signature.split("|") if not part.startswith(("rank_by:", "ratings:"))
        ]
        if self.ranking.key != self.task.ranking:
            self.ranking_columns = None
            settings.append(f"rank_by:{self.ranking.key}")
        self.signature = "|".join([*settings, f"ratings:{digest.hexdigest()[:12]}"])
        if self.ranking.is_rating:
            self._ranking_place = rated.index(self.ranking)
            self._count_rated_units()

    def _count_rated_units(self) -> None:
        by_run = [self._rated_units(self._ranking_tally(self._values_of(key))) for key in self._by_run]
        self._fewest_units = min(FEWEST_UNITS, max(by_run))
        self.effective_units = min(units for units in by_run if units >= self._fewest_units) or self.units

    def _rated_units(self, tally: Floats) -> float:
        return self.bootstrap.effective_units(tally[:, 1]) if tally[:, 1].any() else 0

    def _new_part(self, share: Share) -> Self:
        unrated = copy(self)
        unrated.ranking = ranking_metric(self.metrics, self.task.ranking)
        unrated._ranking_place = None
        part = super(RatedScorer, unrated)._new_part(share)
        part._add_measures()
        return part

    def _values_of(self, key: str) -> Floats:
        """By row and measure."""
        values = np.full((len(self.items.lines), len(self._measures)), np.nan)
        if key in self._by_run:
            rows, rated = self._by_run[key]
            values[rows] = rated
        return values if self.chosen_rows is None else values[self.chosen_rows]

    def _ranking_tally(self, values: Floats) -> Floats:
        return means.tally_of(values[:, self._ranking_place])

    def footprint(self) -> int:
        ratings = sum(values.size for _rows, values in self._by_run.values())
        characters = sum(sum(map(len, texts)) for texts in self.items.texts.values())
        return super().footprint() + ratings * BYTES_PER_RATING + 2 * characters

    def measure(self, sums: Floats) -> Floats:
        return means.mean(sums) if self.ranking.is_rating else super().measure(sums)

    def replicates(self, sums: Floats) -> Floats:
        if not self.ranking.is_rating:
            return super().replicates(sums)
        values = np.round(means.mean(sums), DECIMALS)
        # Now and then a resample draws none of a few rated items.
        return np.where(np.isnan(values[1:]), values[0], values[1:])

    def leads(self, first: Tally, second: Tally) -> Floats | None:
        if not self.ranking.is_rating:
            return super().leads(first, second)
        return self.ranking.sign * means.leads(np.asarray(first), np.asarray(second))

    def special_p_value(self, first: Tally, second: Tally) -> float | None:
        if not self.ranking.is_rating:
            return None
        return means.p_value(*(self.bootstrap.by_unit(np.asarray(tally)) for tally in (first, second)))

    def _computed(self, sums: Floats) -> dict[str, Floats]:
        return {self.ranking.key: means.mean(sums)} if self.ranking.is_rating else super()._computed(sums)

    def _results(self, runs: Sequence[File], notices: list[list[str]], by_row: list[Tally]) -> list[Result]:
        keys = [run.key if isinstance(run, RatedFile) else "" for run in runs]
        ratings = list(map(self._values_of, keys))
        ranked: list[Tally] = list(map(self._ranking_tally, ratings)) if self.ranking.is_rating else by_row
        results = []
        for result, key, values, tally in zip(
            super()._results(runs, notices, ranked), keys, ratings, by_row, strict=True
        ):
            if self.ranking.is_rating:
                of_task = self.figures(super()._computed(tallies.totals(tally)[:, None]))
                result = self._without_unsound_interval(replace(result, metrics=of_task))
            result = replace(result, metrics=result.metrics | self._figures_of_ratings(values))
            if not np.isnan(values).all():
                result = replace(result, rated_sha256=hashlib.sha256(key.encode()).hexdigest())
            results.append(result)
        return results

    def _figures_of_ratings(self, values: Floats) -> dict[str, float | None]:
        computed = {
            measure.name: means.mean(means.tally_of(column).sum(axis=0)[:, None])
            for measure, column in zip(self._measures, values.T, strict=True)
        }
        rated_items = int(np.count_nonzero(~np.isnan(values).all(axis=1)))
        return self.figures(computed) | {RATED_ITEMS.key: rated_items or None}

    def _without_unsound_interval(self, result: Result) -> Result:
        """Undefined replicates also keep a run from being separated from any other."""
        evidence = result.evidence
        if evidence is None or self._rated_units(np.asarray(result.tally)) >= max(2, self._fewest_units):
            return result
        undefined = np.full_like(evidence.replicates, np.nan)
        return replace(result, intervals={}, evidence=evidence._replace(replicates=undefined))


class RatedAnalyst(RatedScorer, Analyst):
    def _counted_rows(self, tally: Tally) -> Bools:
        return np.asarray(tally)[:, 1] > 0 if self.ranking.is_rating else super()._counted_rows(tally)
