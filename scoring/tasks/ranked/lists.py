"""A run's lists, checked against the queries alone, and in trec_eval's order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scoring.arrays import Bools, Ints, Numbers, bounds_of, places_in
from scoring.formats.records.cells import WORD, Cells, Words
from scoring.formats.trec import pairs
from scoring.formats.trec.pairs import Pairs
from scoring.messages import gettext as _
from scoring.messages import ngettext, paragraph
from scoring.refusal import Refusal, quote
from scoring.tasks.parts import spelling

FEWEST_SHOWING_A_HABIT = 5  # Of neighbouring lines for one query.


@dataclass(frozen=True)
class Queries:
    ids: list[str]
    is_complete: bool = True  # Without an input, only the judged queries are known.


@dataclass(frozen=True)
class Lists:
    """One element for each line."""

    queries: Ints  # Its place in the input. The queries that the input lacks follow those that it has.
    documents: Cells
    scores: Numbers  # In single precision, in which trec_eval compares them.
    hashes: Words  # Of query and document.

    @cached_property
    def _by_score(self) -> tuple[Ints, Words]:
        """The lines by query and falling score, and a key for each that is equal where they tie."""
        bits = self.scores.view(np.uint32)
        falling = np.where(self.scores < 0, bits, ~bits & np.uint32(2**31 - 1))
        keys = self.queries.astype(np.uint64) << np.uint64(32) | falling
        order = np.argsort(keys, kind="stable")
        return order, keys[order]

    def ranked(self, is_wanted: Bools | None = None) -> tuple[Ints, Ints]:
        """The wanted lines, by query and rank, and their ranks from 1. Of equal scores, the greater id leads."""
        order, keys = self._by_score
        places = np.arange(len(order)) if is_wanted is None else np.flatnonzero(is_wanted[order])
        tied = _tied_with(places, keys)
        if len(tied):
            order = order.copy()
            order[tied] = order[tied][_by_falling_text(self.documents.taken(order[tied]), keys[tied])]
            places = places if is_wanted is None else np.flatnonzero(is_wanted[order])
        lines = order[places]
        return lines, places - bounds_of(np.bincount(self.queries))[self.queries[lines]] + 1


def read(text: str, expected: Queries, notices: list[str]) -> Lists:
    run = pairs.read(text, pairs.RUN)
    places = places_among(run.query_ids, expected.ids)
    is_known = places >= 0
    if not is_known.any():
        problem = _("The id {id} is not in the input.").format(id=quote(run.query_ids[0]))
        cause = _("The file is probably for another corpus or round.")
        raise Refusal(paragraph(problem, cause), line=int(run.lines[0]))
    notices += _coverage_notices(run, places, expected)
    queries = np.where(is_known, places, len(expected.ids) + np.arange(len(places)))[run.query_numbers]
    hashes = run.documents.hashes(queries)
    for row, earlier in repeats(queries, run.documents, hashes):
        cause = _("The document {document} is listed twice for this query, first on line {line}.")
        document = quote(run.documents.text(row))
        raise Refusal(cause.format(document=document, line=run.lines[earlier]), line=int(run.lines[row]))
    with np.errstate(over="ignore"):
        scores = run.values.astype(np.float32)
    notices += _order_notices(run, scores)
    return Lists(queries, run.documents, scores, hashes)


def places_among(ids: list[str], known: list[str]) -> Ints:
    """-1 for an id that is not known. TREC's topic 051 is 51 in its judgements."""
    if ids == known:
        return np.arange(len(ids))
    places = places_in(ids, known)
    if (places < 0).any() and (unused := sorted(set(known).difference(ids))):
        places = places_in(map(spelling.respeller(unused), ids), known)
    return places


def repeats(queries: Ints, documents: Cells, hashes: Words) -> Sequence[tuple[int, int]]:
    """Each line that has the query and document of an earlier one, with that one."""
    in_order = np.sort(hashes)
    shared = in_order[1:][in_order[1:] == in_order[:-1]]
    if not len(shared):
        return []
    rows = np.flatnonzero(shared.take(np.searchsorted(shared, hashes), mode="clip") == hashes)
    keys = zip(queries[rows].tolist(), documents.taken(rows).texts(), strict=True)
    first_row: dict[tuple[int, str], int] = {}
    found = [(row, first_row.setdefault(key, row)) for row, key in zip(rows.tolist(), keys, strict=True)]
    return [(row, earlier) for row, earlier in found if row != earlier]


def _coverage_notices(run: Pairs, places: Ints, expected: Queries) -> list[str]:
    notices = []
    is_answered = np.zeros(len(expected.ids), dtype=bool)
    is_answered[places[places >= 0]] = True
    if omitted := np.count_nonzero(~is_answered):
        notice = ngettext(
            "The run has no documents for {count:,} query of {total:,}, first {first}. It earns nothing there.",
            "The run has no documents for {count:,} queries of {total:,}, first {first}. It earns nothing there.",
            int(omitted),
        )
        first = quote(expected.ids[is_answered.argmin()])
        notices.append(notice.format(count=omitted, total=len(expected.ids), first=first))
    if expected.is_complete and (unknown := np.count_nonzero(places < 0)):
        notice = ngettext(
            "{count:,} query is not in the input and was left out, first {first}.",
            "{count:,} queries are not in the input and were left out, first {first}.",
            int(unknown),
        )
        notices.append(notice.format(count=unknown, first=quote(run.query_ids[places.argmin()])))
    return notices


def _order_notices(run: Pairs, scores: Numbers) -> list[str]:
    """A run whose scores do not say what its order of lines says was probably meant in that order."""
    is_same_query = run.query_numbers[1:] == run.query_numbers[:-1]
    neighbours = np.count_nonzero(is_same_query)
    rising = np.count_nonzero(is_same_query & (scores[1:] > scores[:-1]))
    falling = np.count_nonzero(is_same_query & (scores[1:] < scores[:-1]))
    if neighbours < FEWEST_SHOWING_A_HABIT:
        return []
    is_headed_rank = run.heading.lower() == "rank" and run.values.min() >= 0
    if run.width == 3 and (is_headed_rank or (rising == neighbours and _are_ranks(run, is_same_query))):
        cause = _(
            "The third column counts up like ranks, but it must hold scores, of which the highest is the best. "
            "Put a minus sign before each."
        )
        raise Refusal(cause, line=int(run.lines[0]))
    if 2 * (rising + falling) < neighbours:
        return [_("Most scores tie. Ties are ordered by document id, not by line or by the rank column.")]
    if not falling:
        return [_("The scores rise down each list. The highest counts as the best, so its last line leads.")]
    return []


def _are_ranks(run: Pairs, is_same_query: Bools) -> bool:
    firsts = run.values[np.concatenate(([True], ~is_same_query))]
    return bool(((firsts == 0) | (firsts == 1)).all() and (np.diff(run.values)[is_same_query] == 1).all())


def _tied_with(places: Ints, keys: Words) -> Ints:
    """All places of the sorted keys that share a key with one of these and with another."""
    is_new = keys[1:] != keys[:-1]
    if is_new.all():
        return places[:0]
    groups = bounds_of(is_new)
    is_wanted = np.zeros(groups[-1] + 1, dtype=bool)
    is_wanted[groups[places]] = True
    return np.flatnonzero(is_wanted[groups] & _has_equal_neighbour(is_new))


def _by_falling_text(cells: Cells, keys: Words) -> Ints:
    """The order of cells within each stretch of equal keys, by their bytes, as C's strcmp compares them."""
    order = np.arange(len(cells))
    places = np.arange(len(cells))  # Those that still tie.
    is_new = keys[1:] != keys[:-1]
    for offset in range(0, cells.lengths.max(), WORD):
        words = ~cells.taken(order[places]).words(offset).byteswap()
        within = np.lexsort((words, bounds_of(is_new)))
        order[places] = order[places][within]
        words = words[within]
        is_new |= words[1:] != words[:-1]
        is_tied = _has_equal_neighbour(is_new)
        if not is_tied.any():
            break
        places = places[is_tied]
        is_new = np.diff(bounds_of(is_new)[is_tied]) != 0
    return order


def _has_equal_neighbour(is_new: Bools) -> Bools:
    """`is_new` says of each element but the first whether it differs from the one before."""
    is_edge = np.concatenate(([True], is_new, [True]))
    return np.asarray(~(is_edge[:-1] & is_edge[1:]))
