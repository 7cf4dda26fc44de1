"""The input of a task whose items stand alone. It is a function of the released fields."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from scoring.arrays import Ints
from scoring.formats import records as record_format
from scoring.formats.records import Records, roles
from scoring.formats.records.items import ROW, ItemReader, Items, row_numbers
from scoring.messages import gettext as _
from scoring.refusal import Refusal, Unsettled, naming
from scoring.tasks.base import Answers, Release, TestSet, Truth
from scoring.tasks.items import giveaways, joining, keys, predictors, truths
from scoring.tasks.items.joining import Expected

SUFFIXES = {None: ".jsonl", "\t": ".tsv", "\n": ".txt"}


@dataclass(frozen=True)
class Provided:
    """An input that exists already. It goes out as it is, unless it needs new ids."""

    name: str
    items: Items
    text: Callable[[], str]
    suffix: str = ""
    write: Callable[[Records], str] | None = None  # For a layout that is no plain list of records.


class Handout:
    """Nothing is worked out until the input or its ids are asked for: scoring alone seldom needs them."""

    def __init__(
        self,
        name: str,
        truth: Items,
        classes: Ints,
        reader: ItemReader,
        provided: Provided | None,
        earlier: Release | None,
        subsets: Callable[[], Sequence[Ints]] = tuple,
    ) -> None:
        """`classes` has a number for each item's answer. Where that has parts, `subsets` gives each one's rows."""
        self._name = name
        self._truth = truth
        self._classes = classes
        self._subsets = subsets
        self._reader = reader
        self._provided = provided
        self._earlier = earlier
        self._kept = earlier.keys if earlier else None
        # For each item of the truth, its row in the input before any shuffling.
        self._rows: Sequence[int] = range(len(truth))
        with naming(name):
            if truth.ids is not None:
                advice = _("If another field joins runs to the truth, or none, say so with the option id.")
                joining.refuse_repeats(truth.ids, truth.records.lines, advice)
        if provided:
            self._rows = self._join(provided)

    @classmethod
    def of(
        cls,
        test_set: TestSet,
        reader: ItemReader,
        truth: Items,
        classes: Ints,
        subsets: Callable[[], Sequence[Ints]] = tuple,
    ) -> "Handout":
        provided = None
        if text := test_set.input:
            provided = Provided(text.name, text.parse(reader.input), lambda: text.content)
        return cls(test_set.truth.name, truth, classes, reader, provided, test_set.earlier, subsets)

    def truth(self, answers: Answers, **more: Any) -> Truth[Answers]:
        weights = np.ones(len(self._truth))
        signed = truths.signed_content(self._truth)
        return Truth(
            answers, "", weights, release=self.release, parsed_input=self.expected, signed=signed, **more
        )

    @property
    def expected(self) -> Expected:
        """A run may have the truth's ids or the input's."""
        source = self._provided.items if self._provided else self._truth
        ids = self._in_truth_order(source.ids) if source.ids else self._truth.ids
        by_position = source.ids is None or self._truth.ids is None
        fields = self._known_fields() if ids is None else []
        takes_index = by_position or joining.counts_rows(source.ids or [])
        return Expected(
            len(self._truth), ids, by_position, fields, lambda: self._new_ids, takes_index, self._is_shuffled
        )

    def _known_fields(self) -> list[list[str]]:
        """Those that a check has, so that it joins a run as the scorer does. Without an input, all."""
        try:
            records, places = self._fields, list(self._fields.places)
        except Refusal:
            records, places = self._source.records, self._source.other_places
        return [
            self._in_truth_order(records.texts(place)) for place in places if records.heading(place) != ROW
        ]

    def _is_shuffled(self) -> bool:
        if self._kept is not None:
            return bool(self._kept)
        return bool(self._source.other_places) and predictors.order_predicts(self._source_classes)

    def descriptions(self) -> list[str]:
        """What teams saw of each item, in the truth's order. It is empty where that is not settled."""
        try:
            fields = self._fields
        except Refusal:
            return [""] * len(self._truth)
        columns = [fields.texts(place) for place in fields.places]
        if not columns:
            return [""] * len(self._truth)
        return self._in_truth_order(list(map(" ".join, zip(*columns, strict=True))))

    def shown_ids(self) -> list[str]:
        """The ids that teams know, in the truth's order."""
        new_ids = self._new_ids if self._kept else None
        return new_ids or self.expected.ids or self._truth_ids

    def ids_and_texts(self, test_set: TestSet) -> tuple[list[str], list[str]]:
        """For a reviewer."""
        return test_set.kept(self.shown_ids()), test_set.kept(self.descriptions())

    def row_names(self) -> list[str]:
        """The ids that teams get, or else the items' texts. The truth's own ids may follow the answers."""
        ids = self._source.ids
        return self._new_ids or (self._in_truth_order(ids) if ids else self.descriptions())

    def release(self) -> Release:
        warnings = self._checked_fields()
        if new_ids := self._new_ids:
            text, suffix = self._in_order_of(new_ids, new_ids, self._rows)
            return Release(text, suffix, dict(zip(self._truth_ids, new_ids, strict=True)), warnings)
        ids = self._source.ids
        if not self._fields.columns:
            self._require_harmless_ids()
        text, suffix = self._as_it_is()
        if ids is None:
            with naming(self._name):
                giveaways.refuse_new_order(self._earlier.input if self._earlier else "", text)
        order_predicts = predictors.order_predicts(self._source_classes, self._source_subsets)
        # An input that teams have must not change for this. A correction must not bring a telling order, though.
        if order_predicts and ids and not (self._earlier and self._earlier.input in ("", text)):
            text, suffix = self._in_order_of(list(map(keys.digest, ids)), ids, range(len(ids)))
        elif order_predicts:
            warnings.append("The order of the input gives answers away. Teams have it already, so it stays.")
        if self._ids_predict and self._earlier:
            warnings.append("The ids of the input give answers away. Teams have them already, so they stay.")
        elif self._ids_predict:
            warnings.append(
                "The ids give answers away, and they are all that teams get. "
                "Provide an input with the items' texts, and it gets new ids."
            )
        return Release(text, suffix, {}, warnings)

    @property
    def _source(self) -> Items:
        return self._provided.items if self._provided else self._truth

    @property
    def _truth_ids(self) -> list[str]:
        return self._truth.ids or row_numbers(len(self._truth))

    @cached_property
    def _fields(self) -> Records:
        """The released fields, without the id."""
        records = self._source.records
        with naming(self._name):
            places = (
                self._source.other_places if self._provided else self._reader.released_places(self._truth)
            )
        names = [records.heading(place) or f"column {place + 1}" for place in places]
        if len(places) == 1 and not records.header:
            names = ["text"]
        return replace(records, header=names, columns=[records.columns[place] for place in places])

    @cached_property
    def _source_classes(self) -> Ints:
        classes = np.empty_like(self._classes)
        classes[np.array(self._rows)] = self._classes
        return classes

    @cached_property
    def _source_subsets(self) -> list[Ints]:
        source_rows = np.array(self._rows)
        return [source_rows[rows] for rows in self._subsets()]

    @cached_property
    def _ids_predict(self) -> bool:
        ids = self._source.ids
        return ids is not None and predictors.ids_predict(ids, self._source_classes, self._source_subsets)

    @cached_property
    def _new_ids(self) -> list[str] | None:
        """In the truth's order."""
        if self._kept == {}:
            return None
        columns = [self._fields.texts(place) for place in self._fields.places]
        if not self._kept:
            is_telling = bool(columns) and (
                predictors.order_predicts(self._source_classes, self._source_subsets) or self._ids_predict
            )
            if not is_telling:
                return None
        stems = self._in_truth_order(keys.stems(columns or [self._truth_ids]))
        return keys.assign(self._truth_ids, stems, self._kept or {}, self._shown_stems())

    def _shown_stems(self) -> dict[str, str]:
        """An id no longer spells the content of an item that was corrected, so the earlier input is asked."""
        if not (self._earlier and self._earlier.input) or self._earlier.suffix == ".json":
            return {}
        shown = self._reader.input(self._earlier.input)
        stems = keys.stems(map(shown.records.texts, shown.other_places))
        return dict(zip(shown.ids or [], stems, strict=False))

    def _require_harmless_ids(self) -> None:
        """With no field to release, the ids are all that tells the items apart, so they cannot be replaced."""
        ids = self._source.ids
        with naming(self._name):
            if ids is None:
                raise Refusal(_("The truth holds nothing but its answers, so it needs an input file."))
            named = roles.require(self._truth.records, "release", self._reader.roles.release)
            is_accepted = self._earlier is not None or self._truth.id_place in named
            if not is_accepted and predictors.ids_spell_answers(ids, self._source_classes):
                name = self._truth.records.name(self._truth.id_place or 0)
                cause = _(
                    "The ids spell out the answers, and there is no other field to give teams in their place. "
                    "Provide an input with the items' texts, or release the ids all the same with release={field}."
                )
                raise Unsettled(cause.format(field=name), "release", [name])

    def _checked_fields(self) -> list[str]:
        """A warning for each released field that predicts the answers."""
        if self._kept != {} and self._truth.answer_places:
            with naming(self._provided.name if self._provided else self._name):
                giveaways.refuse_copied_answers(self._fields, self._truth.answers, self._rows)
        is_by_default = not (self._provided or self._reader.roles.release or self._earlier)
        unnamed = roles.names_of(self._truth.records, self._truth.other_places) if is_by_default else []
        with naming(self._name):
            return giveaways.field_warnings(self._fields, self._source_classes, unnamed)

    def _as_it_is(self) -> tuple[str, str]:
        if not self._provided:
            return self._written(self._truth.ids, self._fields)
        suffix = self._provided.suffix or SUFFIXES.get(self._source.records.separator, ".csv")
        return self._provided.text(), suffix

    def _in_order_of(self, sort_keys: list[str], ids: list[str], rows: Sequence[int]) -> tuple[str, str]:
        order = sorted(range(len(ids)), key=sort_keys.__getitem__)
        return self._written(
            [ids[item] for item in order], self._fields.taken([rows[item] for item in order])
        )

    def _written(self, ids: list[str] | None, fields: Records) -> tuple[str, str]:
        header = fields.header or []
        columns = fields.columns
        if ids is not None:
            header, columns = ["id", *header], [ids, *columns]
        elif not fields.is_json:
            header, columns = [ROW, *header], [row_numbers(len(fields)), *columns]
        records = Records(header, columns, separator=None if fields.is_json else ",")
        if self._provided and self._provided.write:
            return self._provided.write(records), self._provided.suffix
        return record_format.write(records), ".jsonl" if records.is_json else ".csv"

    def _join(self, provided: Provided) -> Sequence[int]:
        with naming(provided.name):
            expected = replace(Expected.of_input(provided.items), takes_index=True)
        if self._truth.ids is None:
            expected = Expected(expected.count, None, by_position=True)
        with naming(self._name):
            truth_rows = joining.rows_for(self._truth, expected, [])
            if len(truth_rows) < len(self._truth):
                cause = _(
                    "It is unclear whether this row is a header. Name the answers with the option answer."
                )
                raise Refusal(cause, line=self._truth.records.lines[0])
        rows: list[int] = np.argsort(truth_rows).tolist()
        return rows

    def _in_truth_order(self, values: list[str]) -> list[str]:
        return [values[row] for row in self._rows] if self._provided else values
