"""Machine translation: BLEU and chrF with sacrebleu's defaults."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from scoring.arrays import Bools, Floats, Ints, Numbers, compact, joined, ratio, to_codes
from scoring.formats.document import Stretches
from scoring.formats.fields import are_solid
from scoring.messages import gettext as _
from scoring.messages import gettext_noop, listed
from scoring.refusal import Refusal, naming, quote
from scoring.tasks.base import Cut, Metric, TestSet, Truth, option
from scoring.tasks.parts import line_alignment, line_task
from scoring.tasks.parts.characters import are_composed, language_of
from scoring.tasks.parts.line_task import LineTask
from scoring.tasks.segments import mecab, scripts
from scoring.tasks.segments.inputs import Source
from scoring.tasks.texts import ngrams, tokens
from scoring.tasks.texts.bleu_tokens import TOKENIZERS, Tokenizer
from scoring.tasks.texts.ngrams import Stream

TOKENIZER_OF_LANGUAGE = {"zh": "zh", "ja": "ja-mecab", "ko": "ko-mecab"}
WITHOUT_MECAB = "char"
# Which of these a Japanese or Korean score has depends on the machine, so its column says.
BLEU_LABELS = {WITHOUT_MECAB: "BLEU (char)", **dict.fromkeys(mecab.ANALYSERS, "BLEU (MeCab)")}
CHARACTER_ORDERS = 6  # The meaning of chrF states it too.
BETA = 2
# By order. A meaning is stored and then translated whole, so it can hold no placeholder.
BLEU_MEANINGS = {
    1: gettext_noop("The precision of word n-grams up to 1, with a penalty for short output, from 0 to 100."),
    2: gettext_noop("The precision of word n-grams up to 2, with a penalty for short output, from 0 to 100."),
    3: gettext_noop("The precision of word n-grams up to 3, with a penalty for short output, from 0 to 100."),
    4: gettext_noop("The precision of word n-grams up to 4, with a penalty for short output, from 0 to 100."),
    5: gettext_noop("The precision of word n-grams up to 5, with a penalty for short output, from 0 to 100."),
    6: gettext_noop("The precision of word n-grams up to 6, with a penalty for short output, from 0 to 100."),
    7: gettext_noop("The precision of word n-grams up to 7, with a penalty for short output, from 0 to 100."),
    8: gettext_noop("The precision of word n-grams up to 8, with a penalty for short output, from 0 to 100."),
    9: gettext_noop("The precision of word n-grams up to 9, with a penalty for short output, from 0 to 100."),
}


@dataclass(frozen=True)
class References:
    tokenizer: Tokenizer
    present: Bools  # By reference and segment. A blank reference is absent, unless there is no other.
    words: list[Stream]
    characters: list[Stream]

    @property
    def word_lengths(self) -> Ints:
        return np.array([stream.lengths for stream in self.words])


@dataclass(frozen=True, kw_only=True)
class Translation(LineTask[References]):
    name = "mt"
    title = gettext_noop("Machine translation")
    version = 3
    ranking = "bleu"
    scores_blank_end = True
    run_format = gettext_noop(
        "A run has one translation for each line of the input, in order and not tokenized."
    )

    tokenize: str = option(
        "", f"The tokenizer for BLEU: {', '.join(TOKENIZERS)}. By default the language decides."
    )
    order: int = option(4, "The longest n-gram that BLEU counts.")

    def __post_init__(self) -> None:
        if self.tokenize and self.tokenize not in TOKENIZERS:
            raise Refusal(
                _("There is no tokenizer {name}. Choose from {tokenizers}.").format(
                    name=quote(self.tokenize), tokenizers=listed(TOKENIZERS)
                )
            )
        if self.order not in BLEU_MEANINGS:
            raise Refusal(_("The option order must be from 1 to 9."))

    @property
    def ranking_columns(self) -> int:
        return 2 + 2 * self.order

    def prepare(self, test_set: TestSet) -> Truth[References]:
        references, test_input, warnings = line_task.read_references(test_set)
        with naming(test_set.truth.name):
            scripts.refuse_other_language(self.language, references[0])
        name = self.tokenize or self._usual_tokenizer(references[0])
        if not self.tokenize and name in mecab.ANALYSERS and not mecab.is_installed(name):
            extra = mecab.ANALYSERS[name].extra
            warnings = [
                *warnings,
                f"MeCab is not installed, so BLEU counts characters and differs from sacrebleu's. "
                f"For its scores, install Bakeoff with its extra [{extra}] and set the option tokenize to {name}.",
            ]
            name = WITHOUT_MECAB
        tokenizer = Tokenizer(name, references)
        words = list(map(tokenizer.stream, references))
        characters = list(map(_characters, references))
        present = np.array([stream.lengths > 0 for stream in characters])
        present[0] |= ~present.any(axis=0)
        answers = References(tokenizer, present, words, characters)
        settings = {"tokenize": name, "references": len(references)}
        return Truth(
            answers, test_input, answers.word_lengths.max(axis=0), warnings=warnings, settings=settings
        )

    def _usual_tokenizer(self, references: list[str]) -> str:
        language = language_of(self.language, "")
        # Cantonese and Classical Chinese, among others, have codes of three letters and no spaces.
        if len(language) != 2:
            language = language_of("", "\n".join(references))
        return TOKENIZER_OF_LANGUAGE.get(language, "13a")

    @classmethod
    def frozen_options(cls, options: Mapping[str, object], signed: Mapping[str, str]) -> dict[str, object]:
        name = signed.get("tokenize")
        return {"tokenize": name} if name in BLEU_LABELS and not options.get("tokenize") else {}

    def check_outputs(self, run: list[str], source: Source, notices: list[str]) -> None:
        if source.is_one_text:
            line_alignment.refuse_other_order(run, source)
        is_long = len(run) >= line_alignment.ENOUGH_LINES
        if is_long and scripts.is_other_script(self.language, scripts.sample_of(run)):
            raise Refusal(
                _(
                    "The run is not in the script of {language}, so it is probably for another language pair."
                ).format(language=self.language),
                line=1,
            )
        if 4 * sum(line.rstrip().endswith(" .") for line in run) > len(run):
            notices.append(
                _("Many lines end in “ .”, so the run seems tokenized. That can lower BLEU: send plain text.")
            )
        if not are_composed(run):
            notices.append(
                _(
                    "The run is not in Unicode's composed form (NFC). "
                    "As in sacrebleu, a letter with a separate accent does not match the composed one."
                )
            )

    def tally(self, answers: References, run: list[str], notices: list[str]) -> Numbers:
        chrf = _chrf_counts(answers, _characters(run[: answers.present.shape[1]]))
        return np.vstack((self.bleu_columns(answers, run, notices), chrf)).T

    def bleu_columns(self, answers: References, run: list[str], notices: list[str]) -> Ints:
        segments = answers.present.shape[1]
        run, against_blanks = run[:segments], run[segments:]
        bleu = self._bleu_counts(answers, answers.tokenizer.stream(run))
        if against_blanks:  # They match nothing, so they count in BLEU's totals and not in chrF.
            unmatched = answers.tokenizer.stream(against_blanks)
            bleu[0, -1] += unmatched.lengths.sum()
            bleu[-self.order :, -1] += unmatched.totals(self.order).sum(axis=1)
        if not bleu[-1].any():
            notices.append(
                _("BLEU is 0 because no line of the run has {order} tokens.").format(order=self.order)
            )
        return bleu

    def cut(self, answers: References, rows: Ints) -> Cut[References, list[str]]:
        characters = [
            stream.symbols[Stretches(stream.bounds, rows).positions] for stream in answers.characters
        ]
        return Cut(answers, signed=(*characters, answers.word_lengths[:, rows]))

    def compute(self, answers: References, sums: Floats) -> Mapping[str, Floats]:
        return {
            "bleu": self.measure(answers, sums),
            "chrf": _chrf(*np.split(sums[self.ranking_columns :], 3)),
        }

    def measure(self, answers: References, sums: Floats) -> Floats:
        return _bleu(sums[0], sums[1], *np.split(sums[2 : self.ranking_columns], 2))

    def describe(self, answers: References) -> Sequence[Metric]:
        bleu = BLEU_MEANINGS[self.order]
        chrf = gettext_noop("The F of character n-grams up to 6, with recall weighted twice, from 0 to 100.")
        label = BLEU_LABELS.get(answers.tokenizer.name, "BLEU")
        return [Metric("bleu", label, bleu, decimals=2), Metric("chrf", "chrF", chrf, decimals=2)]

    def _bleu_counts(self, answers: References, run: Stream) -> Ints:
        """The run's length, the closest reference's (the shorter of two), then matches and totals by order."""
        lengths = answers.word_lengths
        # Doubling leaves room for the tie-break: of two that are equally close, the longer gets one more.
        distance = 2 * np.abs(lengths - run.lengths) + (lengths > run.lengths)
        distance = np.where(answers.present, distance, 2**62)
        closest = np.take_along_axis(lengths, distance.argmin(axis=0)[None], axis=0)
        matches = ngrams.pooled_matches(run, answers.words, self.order)
        return np.vstack((run.lengths, closest, matches, run.totals(self.order)))


def _characters(lines: list[str]) -> Stream:
    """All but white space."""
    by_batch = (to_codes(tokens.with_ends(batch)) for _rows, batch in tokens.batches(lines))
    return Stream(joined([compact(codes.compress(are_solid(codes))) for codes in by_batch]))


def _chrf_counts(answers: References, run: Stream) -> Ints:
    """The run's, the reference's and the matching n-grams by order, for each segment's best reference."""
    true = np.stack([stream.totals(CHARACTER_ORDERS) for stream in answers.characters], axis=1)
    given = np.where(true > 0, run.totals(CHARACTER_ORDERS)[:, None], 0)
    matches = np.stack(
        [ngrams.matches(run, stream, CHARACTER_ORDERS) for stream in answers.characters], axis=1
    )
    best = np.where(answers.present, _chrf(given, true, matches), -1).argmax(axis=0)
    return np.vstack((given, true, matches))[:, best, np.arange(len(best))]


def _bleu(length: Floats, reference_length: Floats, matches: Floats, totals: Floats) -> Floats:
    # An order with no match gets half a match, the next such order a quarter, and so on.
    is_matched = matches > 0
    smoothed = (
        matches if is_matched.all() else np.where(is_matched, matches, 0.5 ** np.cumsum(~is_matched, axis=0))
    )
    precision = np.prod(ratio(smoothed, totals), axis=0) ** (1 / len(matches))
    brevity = np.exp(np.minimum(0, 1 - ratio(reference_length, length)))
    return np.where(matches[0] > 0, 100 * brevity * precision, 0)


def _chrf(given: Numbers, true: Numbers, matches: Numbers) -> Floats:
    orders = ((given > 0) & (true > 0)).sum(axis=0)
    precision, recall = (ratio(ratio(matches, total).sum(axis=0), orders) for total in (given, true))
    return 100 * ratio((1 + BETA**2) * precision * recall, BETA**2 * precision + recall)
