"""Named entities: one is right when it has the span and the type of a true one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from scoring import hidden
from scoring.arrays import Floats, Ints, piece_at
from scoring.formats import columns, span_lines, tagged
from scoring.formats.document import Document, Span, Stretches
from scoring.formats.tagged import Layout, Reader, not_empty
from scoring.formats.text import Text
from scoring.formats.tokens.choice import Wanted
from scoring.messages import english_ngettext, gettext_noop, ngettext
from scoring.messages import gettext as _
from scoring.reading import Reading
from scoring.refusal import Refusal, naming
from scoring.stats.tallies import Tally
from scoring.tasks.base import Cut, Metric, Statistics, Task, TestSet, Truth, option
from scoring.tasks.classes import averages
from scoring.tasks.parts import counting, entities, preview, prf, spelling
from scoring.tasks.parts.entities import Entities
from scoring.tasks.parts.name_matching import matched_names
from scoring.tasks.reviews.base import Review
from scoring.tasks.token_runs import span_alignment
from scoring.tasks.token_runs.entity_scores import TrueEntities


@dataclass(frozen=True)
class Run:
    document: Document  # In the input's tokens.
    entities: Entities


@dataclass(frozen=True, kw_only=True)
class NamedEntities(Task[Document, TrueEntities, Run]):
    name = "ner"
    title = gettext_noop("Named entities")
    version = 3
    ranking = "f1"
    ranking_columns = 3
    margins = prf.MARGINS
    difficulty = (counting.OOV_RATE,)
    run_format = gettext_noop(
        "A run is the input with a tab or a space and a tag after each token, such as B-PER, I-PER or O. "
        "Keep every token, in order. If the input is JSON Lines, "
        "add a list of spans to each line instead."
    )
    baseline_method = gettext_noop(
        "Tags, from left to right, the longest string that has exactly one entity type in the training data."
    )
    topline_method = gettext_noop("The baseline's method with the entities of the truth itself.")
    mapping_option = "map"
    answer_kind = "types"

    strict: bool = option(False, "Leave out entities that lack an opening or closing tag.")
    map: dict[str, str] = option({}, "Entity types to read as others, in the truth and in runs.")

    def __post_init__(self) -> None:
        types = [*self.map, *self.map.values()]
        if not all(isinstance(name, str) and name.strip() and "=" not in name for name in types):
            raise Refusal(_("The option map must pair entity types, as in GPE=LOC."))

    @property
    def reader(self) -> Reader:
        return Reader(Wanted.ENTITIES, self.roles)

    def prepare(self, test_set: TestSet) -> Truth[TrueEntities]:
        document, true = self.read_truth(test_set.truth)
        answers = TrueEntities(true, true.used_types, document.sentences)
        warnings = true.ill_formed_notice(document, self.strict, english_ngettext)  # Warnings stay English.
        if not len(true.starts):
            warnings.append("The truth has no entities, so every run scores 0.")
        weights = np.bincount(
            piece_at(true.starts, document.sentences), minlength=len(document.sentences) - 1
        )
        if self.reader.layout(test_set.truth.content) is Layout.SPANS:
            return Truth(
                answers, span_lines.write(document, None), weights, None, warnings, input_suffix=".jsonl"
            )
        return Truth(answers, columns.write_tokens(document), weights, document.documents, warnings)

    def read_corpus(self, text: Text) -> tuple[Document, Entities]:
        with naming(text.name):
            document = not_empty(self.reader.any_corpus(text)).by_tagged_token()
            return document, entities.find(document, document.sentences, self.mapped)

    def read_truth(self, text: Text) -> tuple[Document, Entities]:
        with naming(text.name):
            document = not_empty(self.reader.truth(text)).by_tagged_token()
            entities.refuse_title(document)
            true = entities.find(document, document.sentences, self.mapped, self.strict)
            if self.strict and true.begins_only_between_neighbours:
                raise Refusal(
                    _(
                        "Entities open with I here, as in IO or IOB1 tagging, "
                        "so strict scoring would drop them. Score without the strict option."
                    ),
                    line=int(document.lines[true.ill_formed[0]]),
                )
        return document, true

    def reading(self, test_set: TestSet) -> Reading:
        return preview.reading(test_set.truth, self.reader)

    def answers_in(self, corpus: Text) -> set[str]:
        with naming(corpus.name):
            return entities.types_in(self.reader.any_corpus(corpus), self.mapped)

    def answers_given(self, run: Run) -> dict[str, int]:
        return run.entities.counts()

    def hides(self, test_set: TestSet) -> list[hidden.Hidden]:
        document, names = self.read_truth(test_set.truth)
        return [hidden.Names(document, names.spans())]

    def read_input(self, text: str) -> Document:
        return tagged.read_input(text, self.roles)

    def read_run(self, text: str, test_input: Document, notices: list[str]) -> Run:
        find = partial(entities.find, rename=self.mapped, strict=self.strict)
        run = span_alignment.read_aligned(text, self.reader, test_input, find, notices)
        predicted = find(run, test_input.sentences)
        notices += predicted.ill_formed_notice(run, self.strict, ngettext)
        if not len(predicted.starts):
            notices.append(_("The run tags no entities."))
        return Run(run, predicted)

    def entities_of(self, answers: TrueEntities, run: Run) -> Entities:
        predicted = run.entities
        if not set(predicted.used_types) <= set(answers.types):
            # Found again, since tags whose types are spelled two ways may now form one entity.
            respelled = spelling.respeller(answers.types)
            predicted = entities.find(
                run.document, answers.sentences, lambda name: respelled(self.mapped(name)), self.strict
            )
        return predicted

    def tally(self, answers: TrueEntities, run: Run, notices: list[str]) -> Tally:
        return answers.tally(self.entities_of(answers, run))

    def cut(self, answers: TrueEntities, rows: Ints) -> Cut[TrueEntities, Run]:
        sentences = Stretches(answers.sentences, rows)
        true = answers.entities.taken(sentences)

        def cut_run(run: Run) -> Run:
            document = replace(run.document, sentences=answers.sentences)
            return Run(document.taken(rows), run.entities.taken(sentences))

        part = TrueEntities(true, true.used_types, sentences.bounds)
        return Cut(part, cut_run, (*part.spans(true), part.types, true.token_positions))

    def compute(self, answers: TrueEntities, sums: Floats) -> Mapping[str, Floats]:
        return answers.compute(sums)

    def describe(self, answers: TrueEntities) -> Sequence[Metric]:
        return answers.describe()

    def replicates_of(self, key: str, answers: TrueEntities, sums: Floats) -> Floats:
        if key == "macro_f1":
            return averages.REPLICATES[key](answers.counts(sums))
        return super().replicates_of(key, answers, sums)

    def measure(self, answers: TrueEntities, sums: Floats) -> Floats:
        return prf.f_score(*sums[:3])

    def reviewer(self, test_set: TestSet, answers: TrueEntities) -> Callable[[Run], Review]:
        from scoring.tasks.reviews.names import NameReviewer, spellings

        seen = None
        if test_set.training:
            training, known = self.read_corpus(test_set.training)
            seen = set(spellings(training, known.starts, known.ends))
        tokens = test_set.kept_sentences(self.reader.truth(test_set.truth).by_tagged_token())
        review = NameReviewer(tokens, answers.entities.spans(), seen)
        return lambda run: review(self.entities_of(answers, run).spans())

    def baseline(self, training: Text, test_input: Document) -> str:
        return _write_run(test_input, matched_names(*self.read_corpus(training), test_input))

    def sample(self, test_input: Document) -> str:
        return _write_run(test_input, [])

    def statistics(self, corpus: Text, training: Text | None) -> Statistics:
        _document, true = self.read_truth(corpus)
        known = self.reader.any_corpus(training) if training else None
        of_words = counting.of_words(self.reader.truth(corpus), known)
        return of_words | counting.by_kind("entities", (span.label for span in true.spans()))

    def mapped(self, name: str) -> str:
        if name in self.map:
            return self.map[name]
        return next((new for old, new in self.map.items() if old.casefold() == name.casefold()), name)


def _write_run(test_input: Document, names: list[Span]) -> str:
    if test_input.spans is not None:  # The input is JSON Lines.
        return span_lines.write(test_input, names)
    return columns.write(test_input, entities.bio_tags(names, len(test_input)))
