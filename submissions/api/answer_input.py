"""Reading the answers to the organizers' questions that come with a request."""

from typing import Annotated

from django.http import HttpRequest
from ninja import Schema
from pydantic import Base64Bytes, Field

from scoring import File
from submissions.api.common import SingleLine, read_files
from submissions.domain.questions import drafts
from submissions.domain.questions.drafts import Draft
from submissions.domain.rules.visibility import Viewer
from submissions.models import Asked
from submissions.web.questions.fields import ANSWER


class EncodedFile(Schema):
    file_name: SingleLine
    base64: Base64Bytes


Answers = Annotated[dict[str, str | bool | EncodedFile], Field(description="By the key of each question.")]


def from_json(sender: Viewer, asked: Asked, answers: Answers) -> list[Draft]:
    return drafts.check_all(sender, asked, {key: _plain(answer) for key, answer in answers.items()})


def from_form(request: HttpRequest, sender: Viewer, asked: Asked) -> list[Draft]:
    """Each is a field or a file that is named answer-KEY."""
    given: dict[str, str | File] = {}
    for name in request.POST:
        if name.startswith(ANSWER):
            given[name.removeprefix(ANSWER)] = request.POST.get(name, "")
    for name, uploads in request.FILES.lists():
        if name.startswith(ANSWER):
            [given[name.removeprefix(ANSWER)]] = read_files(uploads[-1:])
    return drafts.check_all(sender, asked, given)


def _plain(answer: str | bool | EncodedFile) -> str | File:
    if isinstance(answer, EncodedFile):
        return File(answer.file_name, answer.base64)
    if isinstance(answer, bool):
        return "yes" if answer else "no"
    return answer
