"""The qrels: which documents are relevant to which query, and how much."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scoring.arrays import Bools, Floats, Ints, bounds_of, ranges
from scoring.formats.records.cells import Cells, Words
from scoring.formats.records.items import Items
from scoring.formats.trec import listed, pairs
from scoring.formats.trec.pairs import Pairs
from scoring.messages import gettext as _
from scoring.refusal import Refusal, quote
from scoring.tasks.ranked import lists
from scoring.tasks.ranked.lists import Lists

HIGHEST_GRADE = 10**6
SIEVE_ROOM = 16  # Cells for each judgement, so that few of a run's other lines pass.


@dataclass(frozen=True)
class Judgements:
    """A row of the tally is a judged query. Only documents with a grade above 0 are kept: no others earn anything."""

    query_ids: list[str]  # By row.
    rows: Ints  # This and the next two are by row and falling grade, which is the ideal order.
    documents: Cells
    grades: Floats
    count: int  # Of all judgements.

    @cached_property
    def bounds(self) -> Ints:
        return bounds_of(np.bincount(self.rows, minlength=len(self.query_ids)))

    def documents_of(self, row: int) -> list[str]:
        return self.documents.taken(slice(*self.bounds[row : row + 2])).texts()


class Finder:
    """Finds the judgement of each line of a run."""

    def __init__(self, judged: Judgements, places: Ints) -> None:
        """`places` has each judged query's place in the input."""
        self._documents = judged.documents
        self._queries = places[judged.rows]
        hashes = judged.documents.hashes(self._queries)
        self._order = np.argsort(hashes)
        self._hashes: Words = hashes[self._order]
        bits = (SIEVE_ROOM * len(hashes) + 1).bit_length()
        self._shift = np.uint64(64 - bits)
        self._sieve: Bools = np.zeros(2**bits, dtype=bool)
        self._sieve[hashes >> self._shift] = True

    def __call__(self, run: Lists) -> Ints:
        """-1 for a line that earns nothing."""
        lines = np.flatnonzero(self._sieve[(run.hashes >> self._shift).view(np.int64)])
        firsts = np.searchsorted(self._hashes, run.hashes[lines])
        counts = np.searchsorted(self._hashes, run.hashes[lines], side="right") - firsts
        candidates = self._order[ranges(firsts, counts)]
        lines = np.repeat(lines, counts)
        # Equal hashes are no proof.
        is_same = self._documents.taken(candidates).equals(run.documents.taken(lines))
        is_same &= self._queries[candidates] == run.queries[lines]
        found = np.full(len(run.hashes), -1)
        found[lines[is_same]] = candidates[is_same]
        return found


def read(text: str) -> Judgements:
    table = pairs.read(text, pairs.JUDGEMENTS)
    is_grade = (np.abs(table.values) <= HIGHEST_GRADE) & (table.values == np.round(table.values))
    if not is_grade.all():
        row = is_grade.argmin()
        cause = _("The grade {grade} is not a small whole number. Is this file a run?")
        raise Refusal(cause.format(grade=f"{table.values[row]:g}"), line=int(table.lines[row]))
    is_first = _is_first(table)
    kept = np.flatnonzero(is_first & (table.values > 0))
    kept = kept[np.lexsort((-table.values[kept], table.query_numbers[kept]))]
    documents = Cells.of(table.documents.taken(kept).texts())  # A copy, so that the file can be freed.
    count = int(is_first.sum())
    return Judgements(table.query_ids, table.query_numbers[kept], documents, table.values[kept], count)


def places_in_input(judged: Judgements, input_ids: list[str]) -> Ints:
    places = lists.places_among(judged.query_ids, input_ids)
    is_faulty = (places < 0) | (np.bincount(places + 1)[places + 1] > 1)
    if is_faulty.any():
        cause = _("The query {id} is judged, but the input lacks it. The input's first id is {first}.")
        raise Refusal(cause.format(id=quote(judged.query_ids[is_faulty.argmax()]), first=quote(input_ids[0])))
    return places


def refuse_answers_in(queries: Items, judged: Judgements, places: Ints) -> None:
    """Many data sets list each query's relevant passages beside its text."""
    rows = np.flatnonzero(np.diff(judged.bounds))
    rows = rows[:: 1 + len(rows) // 1000].tolist()
    relevant = [set(judged.documents_of(row)) for row in rows]
    for place in queries.other_places:
        cells = map(queries.records.texts(place).__getitem__, places[rows].tolist())
        named = (set(listed.ids_in(cell)) for cell in cells)
        if 2 * sum(map(listed.is_answer, named, relevant)) > len(rows):
            cause = _("The field {field} holds the true answers, and teams would get it.")
            raise Refusal(cause.format(field=quote(queries.records.name(place))))


def _is_first(table: Pairs) -> Bools:
    """A judgement that is only repeated counts once."""
    is_first = np.ones(len(table.values), dtype=bool)
    hashes = table.documents.hashes(table.query_numbers)
    for row, earlier in lists.repeats(table.query_numbers, table.documents, hashes):
        if table.values[row] != table.values[earlier]:
            cause = _("The document {document} has another grade for this query on line {line}. Keep one.")
            document = quote(table.documents.text(row))
            raise Refusal(
                cause.format(document=document, line=table.lines[earlier]), line=int(table.lines[row])
            )
        is_first[row] = False
    return is_first
