"""Question answering: exact match and token F1, as in SQuAD 2.0, and for Chinese as in MLQA."""

import json
import re
import string
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np

from scoring.arrays import Bools, Floats, Numbers, ratio
from scoring.formats import squad
from scoring.formats.text import Text
from scoring.messages import gettext as _
from scoring.messages import gettext_noop, ngettext, paragraph
from scoring.refusal import Refusal, quote
from scoring.tasks.base import Metric, Statistics, Task, TestSet, Truth
from scoring.tasks.parts import counting, ngrams
from scoring.tasks.parts.characters import Translation, language_of
from scoring.tasks.parts.ngrams import END_TOKEN, Stream, Vocabulary, tokens_of
from scoring.tasks.reviews.base import Review

ARTICLES = re.compile(r"\b(?:a|an|the)\b")
NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def _chinese_spacing(char: str) -> str:
    if char in string.punctuation or unicodedata.category(char).startswith("P"):
        return ""
    return f" {char} " if "\u4e00" <= char <= "\u9fa5" else char


CHINESE_SPACING = Translation(_chinese_spacing)


def normalise(answers: Sequence[str], is_chinese: bool) -> list[str]:
    """Each answer as its tokens, with one space between them."""
    table = CHINESE_SPACING if is_chinese else NO_PUNCTUATION
    text = END_TOKEN.join([answer.lower().translate(table) for answer in answers])
    if not is_chinese:
        text = ARTICLES.sub(" ", text)
    return [" ".join(answer.split()) for answer in text.split(END_TOKEN)]


def _accepted_answers(questions: list[squad.Question], is_chinese: bool) -> list[list[str]]:
    every_answer = [answer for question in questions for answer in question.answers]
    normalised = iter(normalise(every_answer, is_chinese))
    accepted = []
    for question in questions:
        answers = islice(normalised, len(question.answers))
        distinct = list(dict.fromkeys(filter(None, answers)))
        accepted.append(distinct or [""])
    return accepted


@dataclass(frozen=True)
class TrueAnswers:
    is_chinese: bool
    ids: list[str]
    accepted: list[list[str]]  # By question, normalised. [""] if it has no answer.
    vocabulary: Vocabulary
    layers: list[Stream]  # The first answer of every question, then the second, and so on.


@dataclass(frozen=True, kw_only=True)
class QuestionAnswering(Task[list[str], TrueAnswers, dict[str, str]]):
    name = "qa"
    title = gettext_noop("Question answering")
    version = 2
    ranking = "f1"
    bytes_per_character = 4
    ranking_columns = 2
    row = "question"
    run_format = gettext_noop('A run is one JSON object from question ids to answers, with "" for no answer.')

    def prepare(self, test_set: TestSet) -> Truth[TrueAnswers]:
        questions = test_set.truth.parse_once(squad.read)
        sample = " ".join(question.context for question in questions[:50])
        is_chinese = language_of(self.language, sample) == "zh"
        accepted = _accepted_answers(questions, is_chinese)
        layers = [tokens_of(layer) for layer in zip_longest(*accepted, fillvalue="")]
        vocabulary = Vocabulary()
        vocabulary.learn(token for layer in layers for token in layer)
        streams = [Stream(vocabulary.numbers(layer)) for layer in layers]
        ids = [question.id for question in questions]
        answers = TrueAnswers(is_chinese, ids, accepted, vocabulary, streams)
        return Truth(
            answers,
            squad.write_input(questions),
            np.ones(len(questions)),
            np.array([question.article for question in questions]),
            settings={"normalize": "mlqa-zh" if is_chinese else "squad"},
            input_suffix=".json",
        )

    def read_input(self, text: str) -> list[str]:
        return [question.id for question in squad.read(text, with_answers=False)]

    def read_run(self, text: str, test_input: list[str], notices: list[str]) -> dict[str, str]:
        run = squad.read_answers(text)
        missing = [id for id in test_input if id not in run]
        if len(missing) == len(test_input):
            if run:
                ids = _("The run's first id is {given}, and the input's first id is {expected}.").format(
                    given=quote(next(iter(run))), expected=quote(test_input[0])
                )
            else:
                ids = _("The run has no answers, and the input's first id is {expected}.").format(
                    expected=quote(test_input[0])
                )
            cause = _("It is probably for another corpus or round.")
            raise Refusal(paragraph(_("No id of the run is in the input."), ids, cause), line=1)
        if missing:
            notices.append(
                ngettext(
                    "The run has no answer to {count:,} question, first {id}. Each scores 0.",
                    "The run has no answer to {count:,} questions, first {id}. Each scores 0.",
                    len(missing),
                ).format(count=len(missing), id=quote(missing[0]))
            )
        if unknown := len(run) - len(test_input) + len(missing):
            notices.append(
                ngettext(
                    "The run has {count:,} id that the input lacks. They were left out.",
                    "The run has {count:,} ids that the input lacks. They were left out.",
                    unknown,
                ).format(count=unknown)
            )
        return run

    def tally(self, answers: TrueAnswers, run: dict[str, str], notices: list[str]) -> Numbers:
        is_answered: Bools = np.array([id in run for id in answers.ids])
        given = normalise([run.get(id, "") for id in answers.ids], answers.is_chinese)
        is_exact = is_answered & [
            answer in accepted for answer, accepted in zip(given, answers.accepted, strict=True)
        ]
        stream = Stream(answers.vocabulary.numbers(tokens_of(given)))
        [shared] = ngrams.matches(stream, answers.layers, orders=1)
        lengths = np.array([layer.lengths for layer in answers.layers])
        # Two empty answers share no token, but agree.
        f1 = np.maximum(ratio(2 * shared, lengths + stream.lengths).max(axis=0), is_exact)
        return np.column_stack((np.ones(len(given)), f1, is_exact))

    def compute(self, answers: TrueAnswers, sums: Floats) -> Mapping[str, Floats]:
        questions, f1, exact = sums
        return {"f1": f1 / questions, "exact_match": exact / questions}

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

    def reviewer(self, test_set: TestSet, answers: TrueAnswers) -> Callable[[dict[str, str]], Review]:
        from scoring.tasks.reviews.texts import review_answers

        questions = test_set.truth.parse_once(squad.read)

        def review(run: dict[str, str]) -> Review:
            _, f1, exact = self.tally(answers, run, []).T
            given = [run.get(id, "") for id in answers.ids]
            return review_answers(questions, answers.accepted, given, f1, exact)

        return review

    def sample(self, test_input: list[str]) -> str:
        return json.dumps(dict.fromkeys(test_input, ""), ensure_ascii=False, indent=0) + "\n"

    def statistics(self, corpus: Text, training: Text | None) -> Statistics:
        questions = corpus.parse_once(squad.read)
        contexts = {question.context for question in questions}
        statistics: Statistics = {
            "articles": len({question.article for question in questions}),
            "paragraphs": len(contexts),
            "questions": len(questions),
            "unanswerable_questions": sum(not question.answers for question in questions),
            **counting.of_lines(list(contexts), None),
        }
        del statistics["segments"]  # They are the paragraphs.
        if training:
            seen = {(question.context, question.text) for question in training.parse_once(squad.read)}
            repeated = sum((question.context, question.text) in seen for question in questions)
            statistics["questions_in_training"] = repeated
        return statistics
