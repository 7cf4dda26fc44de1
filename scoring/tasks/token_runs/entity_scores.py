"""The tally and the metrics of named entities."""

from dataclasses import dataclass, replace

import numpy as np

from scoring.arrays import Floats, Ints, compact, is_among, piece_at, places_in, ratio
from scoring.messages import gettext_noop
from scoring.stats.tallies import Tally
from scoring.tasks.base import Metric
from scoring.tasks.classes import averages
from scoring.tasks.classes.averages import Counts
from scoring.tasks.parts import overlap, prf
from scoring.tasks.parts.entities import Entities
from scoring.tasks.token_runs import tag_tallies

TOTALS = 7  # True, predicted and right entities, tokens, right tokens, and each side's credit for overlaps.


@dataclass(frozen=True)
class TrueEntities:
    entities: Entities
    types: list[str]
    sentences: Ints

    def type_numbers(self, names: Entities) -> Ints:
        """For each type of a file, its place among the true types. All others share the next place."""
        return places_in(names.type_names, self.types, otherwise=len(self.types))

    def spans(self, names: Entities) -> overlap.Spans:
        return overlap.Spans(names.starts, names.ends, self.type_numbers(names)[names.types])

    def keys(self, spans: overlap.Spans) -> Ints:
        """One number for each entity, equal where span and type are."""
        place = spans.starts * (self.sentences[-1] + 1) + spans.ends
        return np.asarray(place * (len(self.types) + 1) + spans.types)

    def tally(self, run: Entities) -> Tally:
        """The totals, and then the true, predicted and right entities of each type."""
        true, predicted = self.spans(self.entities), self.spans(run)
        true_rows = piece_at(true.starts, self.sentences)
        predicted_rows = piece_at(predicted.starts, self.sentences)
        is_right = is_among(self.keys(predicted), self.keys(true))
        blocks = [
            (true_rows, true.types),
            (predicted_rows, predicted.types),
            (predicted_rows[is_right], predicted.types[is_right]),
        ]
        rows = len(self.sentences) - 1
        totals = (
            *(np.bincount(entity_rows, minlength=rows) for entity_rows, _types in blocks),
            np.diff(self.sentences),
            self._right_tokens(run),
            np.bincount(true_rows, overlap.credits(true, predicted), rows).astype(np.float64),
            np.bincount(predicted_rows, overlap.credits(predicted, true), rows),
        )
        return tag_tallies.of(np.column_stack(totals), blocks, len(self.types), len(true_rows))

    def counts(self, sums: Floats) -> Counts:
        return Counts.leading(sums[TOTALS:], len(self.types))

    def compute(self, sums: Floats) -> dict[str, Floats]:
        true, predicted, right, tokens, right_tokens, *credits = sums[:TOTALS]
        counts = self.counts(sums)
        by_type = zip(self.types, prf.f_score(*counts), strict=True)
        return {
            **prf.compute(true, predicted, right, precision_trials=predicted),
            "accuracy": ratio(right_tokens, tokens),
            **{f"f1_{name}": values for name, values in by_type if name},
            "macro_f1": averages.macro_f1(counts),
            "overlap_f1": overlap.f_score(true, predicted, *credits),
        }

    def describe(self) -> list[Metric]:
        return [
            *prf.describe(
                recall=gettext_noop("Recall: the share of the true entities that the run found."),
                cr=gettext_noop(
                    "The bakeoff's margin of error for R: 2·√(R(1−R)/n), where n counts the true entities."
                ),
                precision=gettext_noop("Precision: the share of the run's entities that are right."),
                cp=gettext_noop(
                    "The bakeoff's margin of error for P: 2·√(P(1−P)/n), where n counts the run's entities."
                ),
            ),
            *(
                Metric(f"f1_{name}", f"F {name}", gettext_noop("F for one entity type alone."))
                for name in self.types
                if name
            ),
            Metric(
                "accuracy",
                gettext_noop("Acc"),
                gettext_noop("Token accuracy. It flatters, because most tokens are in no entity."),
            ),
            replace(
                averages.MACRO_F1,
                meaning=gettext_noop("The mean of F over the truth's entity types, each counting equally."),
                is_shown=False,
            ),
            Metric(
                "overlap_f1",
                gettext_noop("Overlap F"),
                gettext_noop(
                    "F with partial credit: an entity earns the share of its tokens "
                    "that the other side gives the same type."
                ),
                is_shown=False,
            ),
        ]

    def _right_tokens(self, run: Entities) -> Ints:
        true_types = compact(self.type_numbers(self.entities))[self.entities.token_types]
        same_type = compact(self.type_numbers(run))[run.token_types] == true_types
        same_position = run.token_positions == self.entities.token_positions
        return np.add.reduceat(same_position & same_type, self.sentences[:-1], dtype=np.intp)
