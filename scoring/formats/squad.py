"""SQuAD 1.1 and 2.0 files: articles hold paragraphs, which hold questions."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any

from scoring import limits
from scoring.formats import json_values
from scoring.formats.records import Records
from scoring.formats.records.table import as_text
from scoring.messages import gettext as _
from scoring.messages import gettext_noop
from scoring.refusal import Refusal, quote

ARTICLE = re.compile(r'"paragraphs"\s*+:\s*+\[\s*+[{\]]')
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


def recognises(text: str) -> bool:
    body = text.lstrip()
    # A run seldom has a second brace, which is found far quicker than a name.
    is_nested = body.startswith("{") and body.find("{", 1) > 0
    return is_nested and '"data"' in text and ARTICLE.search(text) is not None


def read(text: str, *, with_answers: bool = True) -> list[Question]:
    questions: dict[str, Question] = {}
    for number, article in enumerate(_field(json_values.read(text), "data", list)):
        for paragraph in _field(article, "paragraphs", list, article=number + 1):
            context = _field(paragraph, "context", str, article=number + 1)
            for record in _field(paragraph, "qas", list, article=number + 1):
                id = str(_field(record, "id", (str, int), article=number + 1))
                try:
                    if id in questions:
                        raise Refusal(_("The id {id} is given to two questions.").format(id=quote(id)))
                    answers = _answers(record, id) if with_answers else []
                    asked = _field(record, "question", str, id=id)
                except Refusal as refusal:
                    refusal.line = json_values.line_of(text, id)
                    raise
                questions[id] = Question(id, asked, answers, number, str(article.get("title", "")), context)
    if not questions:
        raise Refusal(_("The file has no questions."))
    return list(questions.values())


def as_records(questions: list[Question]) -> Records:
    """What teams get of each question, in the order in which they get them."""
    ordered = []
    for _paragraph, asked in groupby(questions, attrgetter("article", "context")):
        # SQuAD 2.0 lists a paragraph's unanswerable questions last.
        ordered += sorted(asked, key=attrgetter("text", "id"))
    columns = [list(map(attrgetter(name), ordered)) for name in ("id", "title", "context", "text")]
    return Records(["id", "title", "context", "question"], columns, range(1, len(ordered) + 1), None)


def write_input(questions: list[Question]) -> str:
    articles = []
    for (_article, title), in_article in groupby(questions, attrgetter("article", "title")):
        paragraphs = []
        for context, asked in groupby(in_article, attrgetter("context")):
            ordered = sorted(asked, key=attrgetter("text", "id"))
            qas = [{"id": question.id, "question": question.text} for question in ordered]
            paragraphs.append({"context": context, "qas": qas})
        articles.append({"title": title, "paragraphs": paragraphs})
    return json.dumps({"data": articles}, ensure_ascii=False) + "\n"


def write_shuffled(records: Records) -> str:
    """Articles and paragraphs come in the order of their first questions."""
    articles: dict[str, dict[str, list[dict[str, str]]]] = {}
    for id, title, context, question in zip(*records.columns, strict=True):
        articles.setdefault(title, {}).setdefault(context, []).append({"id": id, "question": question})
    data = [
        {"title": title, "paragraphs": [{"context": context, "qas": qas} for context, qas in asked.items()]}
        for title, asked in articles.items()
    ]
    return json.dumps({"data": data}, ensure_ascii=False) + "\n"


def with_new_ids(text: str, new_ids: Mapping[str, str]) -> str:
    whole = json_values.read(text)
    for article in whole["data"]:
        for paragraph in article["paragraphs"]:
            for record in paragraph["qas"]:
                record["id"] = new_ids[str(record["id"])]
    return json.dumps(whole, ensure_ascii=False) + "\n"


def _answers(record: dict[str, Any], id: str) -> list[str]:
    if record.get("is_impossible") is True:
        return []
    given = _field(record, "answers", list, id=id)
    texts = (_field(answer, "text", (str, int, float), id=id) for answer in given)
    answers = list(dict.fromkeys(map(as_text, texts)))
    if len(answers) > limits.REFERENCES:
        raise Refusal(
            _("The question {id} has more answers than the limit of {limit}.").format(
                id=quote(id), limit=limits.REFERENCES
            )
        )
    return answers


def _field(holder: Any, key: str, kind: Any, *, article: int = 0, id: str = "") -> Any:
    if not isinstance(holder, dict) or not isinstance(value := holder.get(key), kind):
        raise Refusal(_(MISSING_FIELD[key]).format(article=article, id=quote(id)))
    return value
