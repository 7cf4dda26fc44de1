"""Speech recognition, OCR and other text against a reference: word and character error rates."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from scoring.arrays import Floats, Ints, Numbers, ratio
from scoring.formats.text import Text
from scoring.messages import gettext as _
from scoring.messages import gettext_noop
from scoring.refusal import Refusal
from scoring.tasks.base import Cut, Metric, TestSet, Truth, option
from scoring.tasks.parts import line_alignment, line_task
from scoring.tasks.parts.characters import are_composed
from scoring.tasks.parts.line_task import LineTask
from scoring.tasks.reviews.base import Review
from scoring.tasks.segments import inputs, scripts, utterances
from scoring.tasks.segments.corpus import Reader
from scoring.tasks.segments.inputs import Source
from scoring.tasks.texts.edits import Transcripts, collapsed

METRICS = [
    Metric(
        "wer",
        "WER",
        gettext_noop("Word error rate: the words to replace, add or drop, over all the words of the truth."),
        lower_is_better=True,
    ),
    Metric(
        "cer",
        "CER",
        gettext_noop(
            "Character error rate: the characters to replace, add or drop, over all those of the truth."
        ),
        lower_is_better=True,
    ),
    Metric(
        "exact_match",
        gettext_noop("Exact match"),
        gettext_noop("The share of segments that have no error."),
    ),
]
SAMPLE_LINES = 200
ALTERNATIVES = re.compile(r"\{ [^{}/]+ / [^{}]+ \}")


class References(Transcripts):
    def __init__(self, lines: list[str]) -> None:
        super().__init__(lines)
        self.is_unspaced = scripts.is_unspaced(scripts.sample_of(lines))


@dataclass(frozen=True, kw_only=True)
class Transcription(LineTask[References]):
    name = "transcript"
    title = gettext_noop("Transcription and correction")
    version = 1
    ranking = "wer"
    many_truths = False
    run_format = gettext_noop(
        "A run has one text for each line of the input, in order. If the input has ids, each may follow its id."
    )
    baseline_method = gettext_noop("The input, left as it is.")

    ignore_case: bool = option(False, "Ignore letter case, as sclite does.")

    @property
    def ranking_columns(self) -> int:
        return 2

    @property
    def segment_reader(self) -> Reader:
        usual_id = "1" if self.roles.separator == " " else ""  # A space parts nothing else from a text.
        roles = replace(self.roles, id=self.roles.id or usual_id, knows_utterances=True)
        return Reader(roles, self.language, takes_input_as_run=True)

    def prepare(self, test_set: TestSet) -> Truth[References]:
        [references], test_input, warnings = line_task.read_references(test_set)
        lines = list(map(collapsed, self._cased(references)))
        answers = References(lines)
        ranking = self.rank_by.casefold() or self.ranking
        if answers.is_unspaced and ranking == "wer":
            warnings = [*warnings, "The truth has few spaces, so WER counts whole phrases. Rank by cer."]
        if any(map(ALTERNATIVES.search, lines)):
            warnings = [
                *warnings,
                "The truth has sclite's alternatives, as in { a / b }. They are scored as text.",
            ]
        weights = {"cer": answers.characters, "exact_match": np.ones(len(lines))}.get(ranking, answers.words)
        return Truth(answers, test_input, weights, warnings=warnings)

    def _cased(self, lines: list[str]) -> list[str]:
        return list(map(str.lower, lines)) if self.ignore_case else lines

    def read_run(self, text: str, test_input: list[str], notices: list[str]) -> list[str]:
        return self._cased(super().read_run(text, test_input, notices))

    def check_outputs(self, run: list[str], source: Source, notices: list[str]) -> None:
        if _is_text(source) and _shares_most_words(run, source):
            line_alignment.refuse_other_order(run, source)
        if not are_composed(run):
            notices.append(
                _(
                    "The run is not in Unicode's composed form (NFC). "
                    "A letter with a separate accent does not match the composed one."
                )
            )

    def tally(self, answers: References, run: list[str], notices: list[str]) -> Numbers:
        word_edits, character_edits = answers.edits(run)
        is_exact = character_edits == 0
        by_metric = (
            (word_edits, answers.words),
            (character_edits, answers.characters),
            (is_exact, np.ones_like(is_exact)),
        )
        return np.column_stack([column for pair in by_metric for column in pair])

    def cut(self, answers: References, rows: Ints) -> Cut[References, list[str]]:
        chosen = rows.tolist()
        lines = [answers.lines[row] for row in chosen]
        return Cut(References(lines), lambda run: [run[row] for row in chosen], [lines])

    def measure_of(self, key: str, answers: References, sums: Floats) -> Floats:
        place = 2 * [metric.key for metric in METRICS].index(key)
        return ratio(sums[place], sums[place + 1], otherwise=np.nan)

    def replicates_of(self, key: str, answers: References, sums: Floats) -> Floats:
        """A resample of only silent segments has no rate, and would take the interval away."""
        rates = self.measure_of(key, answers, sums)
        return np.where(np.isnan(rates) & sums.any(axis=0), rates[0], rates)[1:]

    def compute(self, answers: References, sums: Floats) -> Mapping[str, Floats]:
        return {metric.key: self.measure_of(metric.key, answers, sums) for metric in METRICS}

    def describe(self, answers: References) -> Sequence[Metric]:
        return METRICS

    def reviewer(self, test_set: TestSet, answers: References) -> Callable[[list[str]], Review]:
        from scoring.tasks.reviews.edits import EditReviewer

        source = self.segment_reader.corpus(test_set).source
        sources = self._cased([source[row] for row in source.scored_rows or range(len(source))])
        return EditReviewer(answers.lines, test_set.kept(sources), _is_text(source), answers.is_unspaced)

    def baseline_from_input(self, test_input: list[str]) -> str | None:
        assert isinstance(test_input, Source)
        return inputs.as_run(test_input, list(map(collapsed, test_input))) if _is_text(test_input) else None

    def has_baseline(self, training: Text) -> bool:
        return False

    def baseline(self, training: Text, test_input: list[str]) -> str:
        raise Refusal(_("The input is no text that could be left as it is, so there is no baseline."))


def _is_text(source: Source) -> bool:
    """As the input of a correction is. That of speech or images names files."""
    sample = source[:SAMPLE_LINES]
    has_only_ids = sample in (Source.numbered(len(sample)), (source.ids or [])[:SAMPLE_LINES])
    return (
        source.is_one_text
        and not has_only_ids
        and 2 * sum(map(utterances.names_a_file, sample)) <= len(sample)
    )


def _shares_most_words(run: list[str], source: list[str]) -> bool:
    """Only then do its lengths follow the input's. An input may also be a prompt."""
    known = set(" ".join(source[:: 1 + len(source) // SAMPLE_LINES]).split())
    given = " ".join(run[:: 1 + len(run) // SAMPLE_LINES]).split()
    return 2 * sum(map(known.__contains__, given)) > len(given)
