"""Retrieval: a ranked list of documents for each query, scored as trec_eval scores it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from scoring import hidden, limits
from scoring.arrays import Floats, Ints, ranges, ratio
from scoring.formats.records.items import Items
from scoring.formats.text import Text
from scoring.formats.trec import queries as query_format
from scoring.messages import gettext as _
from scoring.messages import gettext_noop
from scoring.reading import ROWS, Field, Reading
from scoring.refusal import Refusal, count, naming
from scoring.tasks.base import Cut, InputFile, Metric, Statistics, Task, TestSet, Truth, option
from scoring.tasks.items import joining
from scoring.tasks.items.handout import SUFFIXES
from scoring.tasks.ranked import judgements, lists, measures
from scoring.tasks.ranked.judgements import Finder, Judgements
from scoring.tasks.ranked.lists import Lists, Queries
from scoring.tasks.ranked.measures import Hits, Measures
from scoring.tasks.reviews.base import Review

BASELINE_DOCUMENTS = 10


@dataclass(frozen=True)
class Qrels:
    judged: Judgements
    places: Ints  # Of each judged query in the input.
    find: Finder
    measures: Measures


@dataclass(frozen=True, kw_only=True)
class Retrieval(Task[Queries, Qrels, Lists]):
    name = "retrieval"
    title = gettext_noop("Retrieval")
    version = 1
    ranking = "ndcg@10"
    ranking_columns = 2
    bytes_per_character = 14
    row = "topic"  # TREC's word for a judged query.
    input_file = InputFile.REQUIRED
    run_format = gettext_noop(
        "A run is in TREC's format, with a line for each document found: the query's id, Q0, the document's id, "
        "its rank, its score and the run's name. The highest score comes first, and the rank is ignored."
    )
    baseline_method = gettext_noop(
        "For every query, the ten documents that are most often relevant in the training data."
    )

    relevant_from: int = option(
        1, "The lowest grade that counts as relevant. nDCG uses the grades themselves."
    )

    def __post_init__(self) -> None:
        if self.relevant_from < 1:
            raise Refusal(_("The option relevant_from must be 1 or more."))

    def prepare(self, test_set: TestSet) -> Truth[Qrels]:
        judged = test_set.truth.parse_once(judgements.read)
        expected = None if test_set.input else Queries(judged.query_ids, is_complete=False)
        places = np.arange(len(judged.query_ids))
        test_input, suffix = "".join(f"{id}\tquery\n" for id in judged.query_ids), ".tsv"
        if test_set.input:
            queries = test_set.input.parse_once(self.read_queries)
            with naming(test_set.truth.name):
                places = judgements.places_in_input(judged, queries.ids or [])
            with naming(test_set.input.name):
                judgements.refuse_answers_in(queries, judged, places)
            test_input, suffix = test_set.input.content, SUFFIXES.get(queries.records.separator, ".csv")
        answers = Qrels(judged, places, Finder(judged, places), Measures(judged, self.relevant_from))
        warnings = []
        if hopeless := np.count_nonzero(answers.measures.relevant == 0):
            warnings.append(
                f"No document is relevant to {count(int(hopeless), 'judged query', 'judged queries')}. "
                "They count in every mean, as in trec_eval."
            )
        weights = np.ones(len(places))
        return Truth(
            answers, test_input, weights, warnings=warnings, input_suffix=suffix, parsed_input=expected
        )

    def read_queries(self, text: str) -> Items:
        queries = query_format.read(text, self.roles)
        joining.refuse_repeats(queries.ids or [], queries.records.lines)
        return queries

    def read_input(self, text: str) -> Queries:
        return Queries(self.read_queries(text).ids or [])

    def more_run_lines(self, test_input: Queries) -> int:
        return limits.RANKED_DOCUMENTS * len(test_input.ids) if test_input.is_complete else limits.FILE_BYTES

    def read_run(self, text: str, test_input: Queries, notices: list[str]) -> Lists:
        return lists.read(text, test_input, notices)

    def tally(self, answers: Qrels, run: Lists, notices: list[str]) -> Floats:
        return answers.measures.tally(_hits(answers, run))

    def row_names(self, answers: Qrels, test_input: Queries) -> list[str]:
        """As the input spells them."""
        return [test_input.ids[place] for place in answers.places.tolist()]

    def cut(self, answers: Qrels, rows: Ints) -> Cut[Qrels, Lists]:
        judged = answers.judged
        sizes = np.diff(judged.bounds)[rows]
        kept = ranges(judged.bounds[rows], sizes)
        return Cut(answers, signed=(sizes, judged.grades[kept], judged.documents.taken(kept).texts()))

    def measure_of(self, key: str, answers: Qrels, sums: Floats) -> Floats:
        return ratio(sums[measures.COLUMNS[key]], sums[0])

    def compute(self, answers: Qrels, sums: Floats) -> Mapping[str, Floats]:
        return dict(zip(measures.COLUMNS, ratio(sums[1:], sums[0]), strict=True))

    def describe(self, answers: Qrels) -> Sequence[Metric]:
        return measures.METRICS

    def reviewer(self, test_set: TestSet, answers: Qrels) -> Callable[[Lists], Review]:
        from scoring.tasks.reviews.rankings import ListReviewer

        texts = []
        if test_set.input:
            texts = query_format.texts_of(test_set.input.parse_once(self.read_queries))
        review = ListReviewer(answers.judged, answers.places, texts, self.relevant_from)
        return lambda run: review(run, answers.find(run), self.tally(answers, run, []))

    def hides(self, test_set: TestSet) -> list[hidden.Hidden]:
        judged = test_set.truth.parse_once(judgements.read)
        keys = [judged.query_ids]
        if test_set.input:
            queries = test_set.input.parse_once(self.read_queries)
            places = judgements.places_in_input(judged, queries.ids or [])
            for column in (queries.ids or [], query_format.texts_of(queries)):
                keys.append([column[place] for place in places])
        return [hidden.Sets(list(map(judged.documents_of, range(len(judged.query_ids)))), keys)]

    def has_baseline(self, training: Text) -> bool:
        """Training data may be anything, such as triples of texts."""
        with suppress(Refusal):
            return bool(self._often_relevant(training))
        return False

    def baseline(self, training: Text, test_input: Queries) -> str:
        return _same_for_all(self._often_relevant(training) or ["unknown"], test_input, "baseline")

    def sample(self, test_input: Queries) -> str:
        return _same_for_all(["first-document", "second-document"], test_input, "sample")

    def statistics(self, corpus: Text, training: Text | None) -> Statistics:
        judged = corpus.parse_once(judgements.read)
        return {
            "judged_queries": len(judged.query_ids),
            "judgements": judged.count,
            "relevant_documents": int(np.count_nonzero(judged.grades >= self.relevant_from)),
        }

    def reading(self, test_set: TestSet) -> Reading:
        judged = test_set.truth.parse_once(judgements.read)
        first = zip(judged.rows, judged.documents.taken(slice(ROWS)).texts(), judged.grades, strict=False)
        rows = [(judged.query_ids[row], document, f"{grade:.0f}") for row, document, grade in first]
        fields = [Field("query", ["id"]), Field("document", ["answer"]), Field("grade", ["answer"])]
        return Reading.of_rows("Relevance judgements (qrels), here only those above 0", fields, rows)

    def _often_relevant(self, training: Text) -> list[str]:
        judged = training.parse_once(judgements.read)
        times = Counter(judged.documents.taken(judged.grades >= self.relevant_from).texts())
        writable = [document for document in times if " " not in document]
        return sorted(writable, key=lambda document: (-times[document], document))[:BASELINE_DOCUMENTS]


def _hits(answers: Qrels, run: Lists) -> Hits:
    judgement_of_line = answers.find(run)
    lines, ranks = run.ranked(judgement_of_line >= 0)
    found = judgement_of_line[lines]
    return Hits(answers.judged.rows[found], ranks, answers.judged.grades[found])


def _same_for_all(documents: list[str], queries: Queries, name: str) -> str:
    return "".join(
        f"{query} Q0 {document} {rank} {len(documents) + 1 - rank} {name}\n"
        for query in queries.ids
        for rank, document in enumerate(documents, 1)
    )
