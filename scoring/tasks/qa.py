"""Question answering: exact match and token F1, as in SQuAD 2.0, and for Chinese as in MLQA."""

import json
import re
import string
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice, zip_longest

import numpy as np

from scoring import hidden
from scoring.arrays import Bools, Floats, Ints, Numbers, ratio
from scoring.formats import squad
from scoring.formats.records.items import Items
from scoring.formats.records.new_ids import is_new_id
from scoring.formats.text import Text
from scoring.messages import gettext as _
from scoring.messages import gettext_noop, ngettext, paragraph
from scoring.reading import Reading
from scoring.refusal import Refusal, naming, quote
from scoring.tasks.base import Cut, Keys, Metric, Statistics, Task, TestSet, Truth
from scoring.tasks.items import joining, questions, truths
from scoring.tasks.items.handout import Handout, Provided
from scoring.tasks.items.joining import Expected
from scoring.tasks.items.questions import QuestionReader
from scoring.tasks.parts import counting
from scoring.tasks.parts.characters import Translation, language_of
from scoring.tasks.reviews.base import Review
from scoring.tasks.segments import scripts
from scoring.tasks.segments.ratable import RatableItems, reference_texts
from scoring.tasks.texts import tokens
from scoring.tasks.texts.token_f1 import Answers
from scoring.tasks.texts.vocabulary import Vocabulary

Given = list[str | None]  # A run's answers in the order of the items, with None where it has none.

# Each is a whole word. A pattern that opens with a letter is found several times quicker than one with \b.
ARTICLES = re.compile(r"(?:a(?<!\wa)n?|t(?<!\wt)he)\b")
PUNCTUATION = string.punctuation.encode()


def _chinese_spacing(char: str) -> str:
    if char in string.punctuation or unicodedata.category(char).startswith("P"):
        return ""
    return f" {char} " if "\u4e00" <= char <= "\u9fa5" else char


CHINESE_SPACING = Translation(_chinese_spacing)


def _normalised(answers: Sequence[str], is_chinese: bool) -> str:
    """The answers as one text, with white space between their tokens."""
    text = tokens.with_ends([answer.lower() for answer in answers])
    if is_chinese:
        return text.translate(CHINESE_SPACING)
    # Bytes are translated many times quicker than text that is not ASCII.
    text = text.encode(errors="surrogatepass").translate(None, PUNCTUATION).decode(errors="surrogatepass")
    return "".join([ARTICLES.sub(" ", chunk) for chunk in tokens.chunks(text)])


def _accepted_answers(asked: list[squad.Question], is_chinese: bool) -> list[list[str]]:
    every_answer = [answer for question in asked for answer in question.answers]
    spaced = _normalised(every_answer, is_chinese).split(tokens.END_TOKEN)
    normalised = (" ".join(answer.split()) for answer in spaced)
    accepted = []
    for question in asked:
        answers = islice(normalised, len(question.answers))
        distinct = list(dict.fromkeys(filter(None, answers)))
        accepted.append(distinct or [""])
    return accepted


@dataclass(frozen=True)
class TrueAnswers:
    is_chinese: bool
    accepted: list[list[str]]  # By question, normalised. [""] if it has no answer.
    vocabulary: Vocabulary
    layers: list[Answers]  # The first answer of every question, then the second, and so on.
    row_names: Callable[[], list[str]]


@dataclass(frozen=True, kw_only=True)
class QuestionAnswering(Task[Expected, TrueAnswers, Given]):
    name = "qa"
    title = gettext_noop("Question answering")
    version = 3
    ranking = "f1"
    bytes_per_character = 8
    ranking_columns = 2
    row = "question"
    is_ratable = True
    run_format = gettext_noop(
        'A run is one JSON object from question ids to answers, with "" for no answer. '
        "If the input has no ids, give a JSON list of the answers, in its order."
    )

    @property
    def reader(self) -> QuestionReader:
        return QuestionReader(self.roles)

    def prepare(self, test_set: TestSet) -> Truth[TrueAnswers]:
        asked, items = test_set.truth.parse_once(self.reader.truth)
        sample = " ".join(question.context or question.text for question in asked[:50])
        with naming(test_set.truth.name):
            shown = list(dict.fromkeys(question.context or question.text for question in asked))
            scripts.refuse_other_language(self.language, shown)
        is_chinese = language_of(self.language, sample) == "zh"
        accepted = _accepted_answers(asked, is_chinese)
        vocabulary = Vocabulary.of(dict.fromkeys(" ".join(chain.from_iterable(accepted)).split()))
        texts = zip_longest(*accepted, fillvalue="")
        layers = [Answers(vocabulary.stream_of_text(tokens.with_ends(layer))) for layer in texts]
        provided = None
        if squad.recognises(test_set.truth.content):
            in_order = Items(squad.as_records(asked), 0, [])
            as_it_is = partial(squad.write_input, asked)
            provided = Provided(test_set.truth.name, in_order, as_it_is, ".json", squad.write_shuffled)
        classes = questions.classes_of(accepted)
        handout = Handout(
            test_set.truth.name, items, classes, self.reader.records, provided, test_set.earlier
        )
        return handout.truth(
            TrueAnswers(is_chinese, accepted, vocabulary, layers, handout.row_names),
            documents=np.array([question.article for question in asked]),
            settings={"normalize": "mlqa-zh" if is_chinese else "squad"},
        )

    def hides(self, test_set: TestSet) -> list[hidden.Hidden]:
        asked, items = test_set.truth.parse_once(self.reader.truth)
        return [hidden.Items(items, accepted=[question.answers for question in asked])]

    def read_input(self, text: str) -> Expected:
        return self.reader.input(text)

    def read_run(self, text: str, test_input: Expected, notices: list[str]) -> Given:
        run = self.reader.run(text)
        run_ids = questions.ids_of(run)
        ids = test_input.as_known_to(run_ids or []).ids
        if run_ids is None or ids is None:
            items = questions.as_items(run)
            return [items.answers[row] for row in joining.rows_for(items, test_input, notices)]
        by_id = questions.answers_by_id(run, text)
        given = list(map(by_id.get, ids))
        _note_other_ids(given, ids, by_id, notices)
        return given

    def tally(self, answers: TrueAnswers, run: Given, notices: list[str]) -> Numbers:
        is_answered: Bools = np.array([answer is not None for answer in run])
        given = answers.vocabulary.stream_of_text(
            _normalised([answer or "" for answer in run], answers.is_chinese)
        )
        f1 = np.zeros(len(run))
        is_exact = np.zeros(len(run), dtype=bool)
        for place, layer in enumerate(answers.layers):
            f1 = np.maximum(f1, ratio(2 * layer.shared(given), layer.lengths + given.lengths))
            # After the first layer, an empty answer only shows that the question has no more.
            is_exact |= layer.are_given(given) & is_answered & ((layer.lengths > 0) | (place == 0))
        # Two empty answers share no token, but agree.
        return np.column_stack((np.ones(len(run)), np.maximum(f1, is_exact), is_exact))

    def row_names(self, answers: TrueAnswers, test_input: Expected) -> list[str]:
        return answers.row_names()

    def cut(self, answers: TrueAnswers, rows: Ints) -> Cut[TrueAnswers, Given]:
        return Cut(answers, signed=[[answers.accepted[row] for row in rows.tolist()]])

    def compute(self, answers: TrueAnswers, sums: Floats) -> Mapping[str, Floats]:
        count, f1, exact = sums
        return {"f1": ratio(f1, count, np.nan), "exact_match": ratio(exact, count, np.nan)}

    def describe(self, answers: TrueAnswers) -> Sequence[Metric]:
        return [
            Metric(
                "f1",
                "F1",
                gettext_noop("The overlap in tokens with the closest true answer, averaged over questions."),
            ),
            Metric(
                "exact_match",
                "EM",
                gettext_noop("Exact match: the share of answers that equal a true one once normalised."),
            ),
        ]

    def reviewer(self, test_set: TestSet, answers: TrueAnswers) -> Callable[[Given], Review]:
        from scoring.tasks.reviews.texts import review_answers

        asked, _items = test_set.truth.parse_once(self.reader.truth)

        def review(run: Given) -> Review:
            _count, f1, exact = self.tally(answers, run, []).T
            return review_answers(asked, answers.accepted, [answer or "" for answer in run], f1, exact)

        return review

    def ratable_items(self, test_set: TestSet, answers: TrueAnswers) -> RatableItems:
        asked, items = test_set.truth.parse_once(self.reader.truth)
        contexts = [question.context for question in asked]
        texts: dict[str, Sequence[str]] = {"context": contexts} if any(contexts) else {}
        texts["source"] = [question.text for question in asked]
        texts |= reference_texts([list(dict.fromkeys(question.answers)) for question in asked])
        names = answers.row_names()
        has_ids = items.ids is not None or all(map(is_new_id, names))
        return RatableItems(range(1, len(asked) + 1), names if has_ids else None, texts, items.ids)

    def sample(self, test_input: Expected) -> str:
        blank = [""] * test_input.count if test_input.ids is None else dict.fromkeys(test_input.ids, "")
        return json.dumps(blank, ensure_ascii=False, indent=0) + "\n"

    def statistics(self, corpus: Text, training: Text | None) -> Statistics:
        asked, _items = corpus.parse_once(self.reader.truth)
        contexts = {question.context for question in asked} - {""}
        statistics: Statistics = {
            "articles": len({question.article for question in asked}),
            "paragraphs": len(contexts),
            "questions": len(asked),
            "unanswerable_questions": sum(not question.answers for question in asked),
            **counting.of_lines(list(contexts) or [question.text for question in asked], None),
        }
        del statistics["segments"]  # They are the paragraphs.
        if not contexts:
            del statistics["articles"], statistics["paragraphs"]
        if training:
            seen = {(known.context, known.text) for known in training.parse_once(self.reader.training)}
            repeated = sum((question.context, question.text) in seen for question in asked)
            statistics["questions_in_training"] = repeated
        return statistics

    def reading(self, test_set: TestSet) -> Reading:
        if not squad.recognises(test_set.truth.content):
            return truths.reading(test_set, self.reader.records)
        _asked, items = test_set.truth.parse_once(self.reader.truth)
        shown = Reading.of_records(items.records, {"id": [0], "release": [1, 2], "answer": [3]})
        return replace(shown, layout="SQuAD", options=[])

    def truth_with_keys(self, truth: Text, keys: Keys) -> str:
        if squad.recognises(truth.content):
            return squad.with_new_ids(truth.content, keys)
        _asked, items = truth.parse_once(self.reader.truth)
        return truths.with_new_ids(items, keys, "answer")


def _note_other_ids(given: Given, ids: list[str], run_ids: Collection[str], notices: list[str]) -> None:
    missing = [id for id, answer in zip(ids, given, strict=True) if answer is None]
    if len(missing) == len(ids):
        if run_ids:
            firsts = _("The run's first id is {given}, and the input's first id is {expected}.")
        else:
            firsts = _("The run has no answers, and the input's first id is {expected}.")
        firsts = firsts.format(given=quote(next(iter(run_ids), "")), expected=quote(ids[0]))
        raise Refusal(
            paragraph(_("No id of the run is in the input."), firsts, joining.other_ids(ids[0])), line=1
        )
    if missing:
        notices.append(
            ngettext(
                "The run has no answer to {count:,} question, first {id}. Each scores 0.",
                "The run has no answer to {count:,} questions, first {id}. Each scores 0.",
                len(missing),
            ).format(count=len(missing), id=quote(missing[0]))
        )
    if unknown := len(run_ids) - len(ids) + len(missing):
        notices.append(
            ngettext(
                "The run has {count:,} id that the input lacks. They were left out.",
                "The run has {count:,} ids that the input lacks. They were left out.",
                unknown,
            ).format(count=unknown)
        )
