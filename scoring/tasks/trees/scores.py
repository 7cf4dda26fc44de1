"""Which of a run's words are right, and CoNLL 2018's metrics of that. Each is an F score."""

from dataclasses import dataclass

import numpy as np

from scoring.arrays import Bools, Floats, Ints, count_between, places_in
from scoring.formats.document import Tags
from scoring.formats.trees.treebank import ROOT, Treebank
from scoring.messages import gettext_noop
from scoring.tasks.base import Metric
from scoring.tasks.parts import prf
from scoring.tasks.trees import alignment

CONTENT_RELATIONS = frozenset(
    """acl advcl advmod amod appos ccomp compound conj csubj dep discourse dislocated expl fixed flat goeswith
    iobj list nmod nsubj nummod obj obl orphan parataxis reparandum root vocative xcomp""".split()  # noqa: SIM905
)
METRICS = [
    Metric(
        "las", "LAS", gettext_noop("Labelled attachment: F of the words with the right head and relation.")
    ),
    Metric("uas", "UAS", gettext_noop("Unlabelled attachment: F of the words with the right head.")),
    Metric(
        "clas", "CLAS", gettext_noop("LAS of content words alone, without function words and punctuation.")
    ),
    Metric("upos", "UPOS", gettext_noop("F of the words with the right universal part of speech.")),
    Metric("words", gettext_noop("F words"), gettext_noop("F of the words that pair with a true word.")),
]
# The tally's columns for each metric: the true words, the run's, and the right ones.
COLUMNS = {"las": (0, 1, 2), "uas": (0, 1, 3), "upos": (0, 1, 4), "words": (0, 1, 5), "clas": (6, 7, 8)}


@dataclass(frozen=True)
class Verdicts:
    """Every array is by pair of words, in the order of the text."""

    true_words: Ints
    run_words: Ints
    has_tag: Bools
    has_head: Bools
    has_relation: Bools

    @classmethod
    def of(cls, truth: Treebank, run: Treebank) -> "Verdicts":
        partners = alignment.align(truth, run)
        run_words = np.flatnonzero(partners >= 0)
        true_words = partners[run_words]

        def agree(true: Tags, given: Tags) -> Bools:
            return np.asarray(
                places_in(given.names, true.names)[given.ids[run_words]] == true.ids[true_words]
            )

        # ROOT indexes the last entry, and so stands for itself.
        has_head = np.append(partners, ROOT)[run.heads[run_words]] == truth.heads[true_words]
        return cls(
            true_words,
            run_words,
            agree(truth.tags, run.tags),
            has_head,
            agree(truth.relations, run.relations),
        )


def tally(truth: Treebank, run: Treebank) -> Ints:
    """By true sentence. A word of the run counts in the sentence in which its token starts."""
    verdicts = Verdicts.of(truth, run)
    is_attached = verdicts.has_head & verdicts.has_relation
    is_content = _is_content(truth.relations)
    run_bounds = run.token_words[np.searchsorted(run.tokens.offsets, truth.tokens.sentence_offsets)]

    def paired(is_right: Bools) -> Ints:
        return count_between(verdicts.true_words.compress(is_right), truth.sentences)

    columns = (
        np.diff(truth.sentences),
        np.diff(run_bounds),
        paired(is_attached),
        paired(verdicts.has_head),
        paired(verdicts.has_tag),
        count_between(verdicts.true_words, truth.sentences),
        count_between(np.flatnonzero(is_content), truth.sentences),
        count_between(np.flatnonzero(_is_content(run.relations)), run_bounds),
        paired(is_attached & is_content[verdicts.true_words]),
    )
    return np.column_stack(columns)


def measure(key: str, sums: Floats) -> Floats:
    true, predicted, right = COLUMNS[key]
    return prf.f_score(sums[true], sums[predicted], sums[right])


def _is_content(relations: Tags) -> Bools:
    return np.array([name in CONTENT_RELATIONS for name in relations.names])[relations.ids]
