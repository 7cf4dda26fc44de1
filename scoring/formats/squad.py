"""SQuAD 1.1 and 2.0 files, and the answers that systems give to them."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any

from scoring import limits
from scoring.formats import json_values
from scoring.messages import gettext as _
from scoring.messages import gettext_noop
from scoring.refusal import Refusal, quote

ANSWER_KEYS = ("prediction_text", "answer", "prediction")
SEVERAL_OBJECTS = re.compile(r"\s*+\{[^\n]*\}[ \t\r]*+\n\s*+\{")
MISSING_FIELD = {
    "data": gettext_noop('The file needs a list under "data", as in a SQuAD file.'),
    "paragraphs": gettext_noop('Article {article} needs a list under "paragraphs", as in a SQuAD file.'),
    "context": gettext_noop(
        'A paragraph of article {article} needs a string under "context", as in a SQuAD file.'
    ),
    "qas": gettext_noop('A paragraph of article {article} needs a list under "qas", as in a SQuAD file.'),
    "id": gettext_noop('A question of article {article} needs a string under "id", as in a SQuAD file.'),
    "question": gettext_noop('The question {id} needs a string under "question", as in a SQuAD file.'),
    "answers": gettext_noop('The question {id} needs a list under "answers", as in a SQuAD file.'),
    "text": gettext_noop('An answer to {id} needs a string under "text", as in a SQuAD file.'),
}


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    answers: list[str]  # Empty if there is none.
    article: int
    title: str
    context: str


def read(text: str, *, with_answers: bool = True) -> list[Question]:
    questions: dict[str, Question] = {}
    for number, article in enumerate(_field(json_values.read(text), "data", list)):
        for paragraph in _field(article, "paragraphs", list, article=number + 1):
            context = _field(paragraph, "context", str, article=number + 1)
            for record in _field(paragraph, "qas", list, article=number + 1):
                id = str(_field(record, "id", str | int, article=number + 1))
                try:
                    if id in questions:
                        raise Refusal(_("The id {id} is given to two questions.").format(id=quote(id)))
                    answers = _answers(record, id) if with_answers else []
                    asked = _field(record, "question", str, id=quote(id))
                except Refusal as refusal:
                    refusal.line = json_values.line_of(text, id)
                    raise
                questions[id] = Question(id, asked, answers, number, str(article.get("title", "")), context)
    if not questions:
        raise Refusal(_("The file has no questions."))
    return list(questions.values())


def write_input(questions: list[Question]) -> str:
    articles = []
    for (_article, title), in_article in groupby(questions, attrgetter("article", "title")):
        by_context = groupby(in_article, attrgetter("context"))
        paragraphs = [_paragraph(context, asked) for context, asked in by_context]
        articles.append({"title": title, "paragraphs": paragraphs})
    return json.dumps({"data": articles}, ensure_ascii=False) + "\n"


def _paragraph(context: str, questions: Iterable[Question]) -> dict[str, Any]:
    """Questions are sorted, because SQuAD 2.0 lists a paragraph's unanswerable ones last."""
    ordered = sorted(questions, key=attrgetter("text", "id"))
    return {
        "context": context,
        "qas": [{"id": question.id, "question": question.text} for question in ordered],
    }


def read_answers(text: str) -> dict[str, str]:
    """One object from ids to answers, or records with an id and an answer, as a list or a line each."""
    if not text.strip():
        raise Refusal(_("The run is empty."))
    is_lines = SEVERAL_OBJECTS.match(text)
    value = [record for _, record in json_values.read_lines(text)] if is_lines else json_values.read(text)
    if isinstance(value, dict) and isinstance(value.get("data"), list):
        raise Refusal(
            _('This is a SQuAD data file. A run is one object from ids to answers: {"id": "answer"}.'), line=1
        )
    if isinstance(value, dict) and "id" in value and any(key in value for key in ANSWER_KEYS):
        value = [value]
    if isinstance(value, dict) and set(map(type, value.values())) <= {str}:
        return value

    answers: dict[str, str] = {}
    pairs = value.items() if isinstance(value, dict) else _records(value)
    for id, answer in pairs:
        if answer is not None and type(answer) not in (str, int):
            cause = _('The answer to {id} is not a string. Give one text, or "" for no answer.').format(
                id=quote(id)
            )
            raise Refusal(cause, line=json_values.line_of(text, id))
        answer = "" if answer is None else str(answer)
        if answers.setdefault(id, answer) != answer:
            raise Refusal(
                _("The id {id} has two different answers.").format(id=quote(id)),
                line=json_values.line_of(text, id),
            )
    return answers


def _records(value: Any) -> Iterator[tuple[str, Any]]:
    if not isinstance(value, list):
        raise Refusal(_('A run is one object from ids to answers: {"id": "answer"}.'), line=1)
    for number, record in enumerate(value, 1):
        if not isinstance(record, dict) or not isinstance(record.get("id"), str | int):
            raise Refusal(
                _('Record {number} needs a string under "id", as in a SQuAD file.').format(number=number)
            )
        key = next((key for key in ANSWER_KEYS if key in record), None)
        if key is None:
            raise Refusal(_('Record {number} has no "prediction_text" or "answer".').format(number=number))
        yield str(record["id"]), record[key]


def _answers(record: dict[str, Any], id: str) -> list[str]:
    if record.get("is_impossible") is True:
        return []
    given = _field(record, "answers", list, id=quote(id))
    answers = list(dict.fromkeys(_field(answer, "text", str, id=quote(id)) for answer in given))
    if len(answers) > limits.REFERENCES:
        raise Refusal(
            _("The question {id} has more answers than the limit of {limit}.").format(
                id=quote(id), limit=limits.REFERENCES
            )
        )
    return answers


def _field(holder: Any, key: str, kind: Any, **place: object) -> Any:
    if not isinstance(holder, dict) or not isinstance(holder.get(key), kind):
        raise Refusal(_(MISSING_FIELD[key]).format(**place))
    return holder[key]
