"""Checking answers before they are stored."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.utils.translation import gettext

from scoring import File, Refusal
from submissions.domain.questions import subjects
from submissions.domain.rules.visibility import Viewer
from submissions.models import Answer, Asked, Bakeoff, Question
from submissions.models.stored_file import short_name

Kind = Question.Kind

LONGEST_TEXT = 2000
LONGEST_LINK = 500
FILE_MEGABYTES = 10
YES_OR_NO = {"yes": "yes", "true": "yes", "no": "no", "false": "no"}


@dataclass(frozen=True)
class Draft:
    """An answer that has been checked. An empty one stands for none."""

    question: Question
    value: str
    may_be_shown: bool
    given_by: int | None
    new_file: File | None = None
    file_id: int | None = None  # Of a file that the team has sent before.

    @classmethod
    def copy_of(cls, answer: Answer) -> Self:
        return cls(
            answer.question, answer.value, answer.may_be_shown, answer.given_by_id, None, answer.file_id
        )


Drafts = Sequence[Draft]


def check(sender: Viewer, question: Question, given: str | File) -> Draft:
    if not isinstance(given, File):
        return Draft(question, clean_text(question, given), question.is_public, sender.user.pk)
    if question.kind != Kind.FILE:
        raise Refusal(gettext("This question takes no file."))
    require_fit(given)
    return Draft(question, short_name(given) or "file", question.is_public, sender.user.pk, given)


def check_all(sender: Viewer, asked: Asked, given: Mapping[str, str | File]) -> list[Draft]:
    """For programs, which name a question by its key."""
    by_key = {question.key: question for question in subjects.questions(sender.bakeoff, asked)}
    drafts = []
    for key, answer in given.items():
        if key not in by_key:
            cause = gettext("There is no question “%(key)s” here.") % {"key": key[:50]}
            raise Refusal(" ".join([cause, _listing(by_key.values())]).strip())
        try:
            drafts.append(check(sender, by_key[key], answer))
        except Refusal as refusal:
            raise Refusal(f"{key}: {refusal}") from None
    return drafts


def require(bakeoff: Bakeoff, asked: Asked, drafts: Drafts, answered: Iterable[str] = ()) -> None:
    """Refuse unless each required question has a draft, or is among the keys that are answered already."""
    questions = subjects.questions(bakeoff, asked)
    keys = {*answered, *(draft.question.key for draft in drafts if draft.value)}
    if missing := [question.key for question in questions if question.required and question.key not in keys]:
        cause = gettext("A required answer is missing: %(keys)s.") % {"keys": ", ".join(missing)}
        raise Refusal(f"{cause} {_listing(questions)}")


def require_fit(file: File) -> None:
    if not file.data:
        raise Refusal(gettext("The file is empty."))
    if len(file.data) > FILE_MEGABYTES * 2**20:
        raise Refusal(
            gettext("The upload is larger than the limit of %(limit)s MB.") % {"limit": FILE_MEGABYTES}
        )


def clean_text(question: Question, text: str) -> str:
    text = text.replace("\r\n", "\n").strip()
    if not text:
        return ""
    if question.kind == Kind.FILE:
        raise Refusal(gettext("This question takes a file."))
    if len(text) > LONGEST_TEXT:
        raise Refusal(gettext("An answer can have at most %(limit)s characters.") % {"limit": LONGEST_TEXT})
    if any(char == "\0" or "\ud800" <= char <= "\udfff" for char in text):
        raise Refusal(gettext("The answer has a character that is no text."))
    if question.kind == Kind.LINK:
        require_link(text)
    return _option(question, text) if question.options else text


def require_link(text: str) -> None:
    validator = URLValidator(schemes=["http", "https"])
    validator.max_length = LONGEST_LINK
    try:
        validator(text)
    except ValidationError:
        cause = gettext("Give a link that starts with https:// or http://, of at most %(limit)s characters.")
        raise Refusal(cause % {"limit": LONGEST_LINK}) from None


def _option(question: Question, text: str) -> str:
    by_spelling = {option.casefold(): option for option in question.options}
    if question.kind == Kind.YES_NO:
        by_spelling = YES_OR_NO
    if text.casefold() not in by_spelling:
        raise Refusal(gettext("Answer with one of: %(options)s.") % {"options": " | ".join(question.options)})
    return by_spelling[text.casefold()]


def _listing(questions: Iterable[Question]) -> str:
    lines = []
    for question in questions:
        form = " | ".join(question.options) or question.kind.upper()
        optional = "" if question.required else " " + gettext("(optional)")
        lines.append(f"{question.key} = {form}{optional}: {question.text}")
    return "\n".join([gettext("The organizers ask:"), *lines]) if lines else ""
