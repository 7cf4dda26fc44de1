"""Questions and answers, from a SQuAD file or from records."""

import ast
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from scoring import limits
from scoring.arrays import Ints, intern, places_in
from scoring.formats import json_values, squad
from scoring.formats.records import Records, roles
from scoring.formats.records.items import ItemReader, Items
from scoring.formats.records.roles import Roles
from scoring.formats.records.table import as_text
from scoring.formats.squad import Question
from scoring.messages import gettext as _
from scoring.refusal import Refusal, quote
from scoring.tasks.items.joining import Expected

ById = dict[str, Any]  # The usual run: one object from ids to answers.

ANSWER_NAME = re.compile(r"answers?(?:[._]text)?|prediction(?:_text)?|predicted_answer", re.I)
RUN_NAMES = ("prediction_text", "prediction", "predicted_answer", "answer")
RELEASED_NAME = re.compile(r"title|context|passage|question", re.I)
# A longer list stays text, since Python's parser takes nearly a KB of memory for each member.
PYTHON_LIST = re.compile(r"""\[(?:\s*+(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")\s*+,?){0,20000}+\]""")
COMMON_SHARE = (
    0.05  # An answer that is this common, such as "yes" or none, is a class that an order can give away.
)


@dataclass(frozen=True)
class QuestionReader:
    roles: Roles

    @property
    def records(self) -> ItemReader:
        return ItemReader(self.roles, ANSWER_NAME, ("answer", "answers", "prediction_text"), RELEASED_NAME)

    def truth(self, text: str) -> tuple[list[Question], Items]:
        if squad.recognises(text):
            questions = squad.read(text)
            return questions, _items_of_questions(questions)
        items = self.records.truth(text)
        return _questions(items, self.roles.text), items

    def training(self, text: str) -> list[Question]:
        try:
            return self.truth(text)[0]
        except Refusal:
            if squad.recognises(text):
                raise
            return _questions(self.records.other(text), "")

    def input(self, text: str) -> Expected:
        if squad.recognises(text):
            ids = [question.id for question in squad.read(text, with_answers=False)]
            return Expected(len(ids), ids)
        return Expected.of_input(self.records.input(text))

    def run(self, text: str) -> ById | Items:
        if not text or text.isspace():
            raise Refusal(_("The run is empty."))
        if squad.recognises(text):
            cause = _('This is a SQuAD data file. A run is one object from ids to answers: {"id": "answer"}.')
            raise Refusal(cause, line=1)
        if text.lstrip().startswith("{") and (by_id := _object_of_answers(text)) is not None:
            return by_id
        return self.records.with_fitting_roles(_with_one_answer(self.records.records(text, is_truth=False)))


def ids_of(run: ById | Items) -> list[str] | None:
    return run.ids if isinstance(run, Items) else list(run)


def as_items(run: ById | Items) -> Items:
    if isinstance(run, Items):
        return run
    return Items(Records(["id", "answer"], [list(run), list(run.values())], [1] * len(run), None), 0, [1])


def answers_by_id(run: ById | Items, text: str) -> dict[str, str]:
    if isinstance(run, dict) and set(map(type, run.values())) == {str}:
        return run
    run = as_items(run)
    assert run.ids is not None
    values = run.records.columns[run.answer_places[0]]
    if set(map(type, values)) == {str}:
        answers = dict(zip(run.ids, values, strict=True))
        if len(answers) == len(run):
            return answers
    answers = {}
    for id, value, answer in zip(run.ids, values, run.answers, strict=True):
        if isinstance(value, list | dict):
            cause = _('The answer to {id} is not a string. Give one text, or "" for no answer.')
            raise Refusal(cause.format(id=quote(id)), line=json_values.line_of(text, id))
        if answers.setdefault(id, answer) != answer:
            cause = _("The id {id} has two different answers.")
            raise Refusal(cause.format(id=quote(id)), line=json_values.line_of(text, id))
    return answers


def classes_of(accepted: list[list[str]]) -> Ints:
    """A number for each common answer, and one for all the others."""
    firsts = [answers[0] for answers in accepted]
    least = max(3, COMMON_SHARE * len(firsts))
    common = [answer for answer, times in Counter(firsts).items() if times >= least or not answer]
    return places_in(firsts, common) + 1


def _object_of_answers(text: str) -> ById | None:
    """The usual run. Its ids may be any words, so they must not be taken for the names of fields."""
    try:
        value = json_values.read(text)
    except Refusal:
        if re.search(r"\}\s*\n\s*\{", text):
            return None
        raise
    holds_records = len(value) <= 3 and any(
        isinstance(member, list) and member and isinstance(member[0], dict) for member in value.values()
    )
    is_record = "id" in value and any(map(ANSWER_NAME.fullmatch, value))
    by_id: ById | None = None if is_record or holds_records else value
    return by_id


def _with_one_answer(records: Records) -> Records:
    """A run may keep an `answer` beside its `prediction_text`. The first of RUN_NAMES that it has counts."""
    places = [
        place for name in RUN_NAMES for place in records.places if records.heading(place).lower() == name
    ]
    if not places:
        return records
    alternatives = zip(*(records.columns[place] for place in places), strict=True)
    answers = [next((value for value in values if value is not None), None) for values in alternatives]
    others = [place for place in records.places if not ANSWER_NAME.fullmatch(records.heading(place))]
    header = [*map(records.heading, others), "prediction"]
    return replace(records, header=header, columns=[*(records.columns[place] for place in others), answers])


def _items_of_questions(questions: list[Question]) -> Items:
    fields = [(question.id, question.text, question.context, question.answers) for question in questions]
    columns = list(map(list, zip(*fields, strict=True)))
    return Items(
        Records(["id", "question", "context", "answers"], columns, range(1, len(questions) + 1), None), 0, [3]
    )


def _questions(items: Items, text_field: str) -> list[Question]:
    records = items.records

    def field(*names: str) -> list[str]:
        places = [
            place for name in names for place in roles.find(records, name) if place in items.other_places
        ]
        return records.texts(places[0]) if places else [""] * len(items)

    ids = items.ids or list(map(str, range(1, len(items) + 1)))
    titles = field("title")
    contexts = field(text_field, "context", "passage")
    asked = field("question", "query", *roles.names_of(records, items.other_places))
    # Questions about one article or one passage are resampled together.
    groups = [title or context or id for title, context, id in zip(titles, contexts, ids, strict=True)]
    articles = intern(groups)[0].tolist()
    values = records.columns[items.answer_places[0]]
    answers = [
        _answers(value, line, records.is_json) for value, line in zip(values, records.lines, strict=True)
    ]
    return list(map(Question, ids, asked, answers, articles, titles, contexts))


def _answers(value: Any, line: int, is_json: bool) -> list[str]:
    if not is_json and PYTHON_LIST.fullmatch(value):  # As pandas writes a list into a cell.
        with suppress(ValueError, SyntaxError):
            value = ast.literal_eval(value)
    members = value if isinstance(value, list) else [value]
    texts = [member.get("text", member) if isinstance(member, dict) else member for member in members]
    if any(isinstance(text, list | dict) or str(text).startswith(("{'text':", '{"text":')) for text in texts):
        cause = _("The answers here are {value}, which is neither a text nor a list of texts.")
        raise Refusal(cause.format(value=quote(as_text(value))), line=line)
    answers = list(dict.fromkeys(filter(None, map(as_text, texts))))
    if len(answers) > limits.REFERENCES:
        cause = _("This question has more answers than the limit of {limit}.")
        raise Refusal(cause.format(limit=limits.REFERENCES), line=line)
    return answers
