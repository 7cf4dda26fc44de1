"""A manifest's [[question]]."""

from typing import Annotated

from pydantic import StringConstraints

from submissions.domain.organizing.questions import LONGEST_HINT
from submissions.exchange.manifest_types import Prose, Section, Slug, Title
from submissions.models import Asked, Question


class QuestionSection(Section, use_enum_values=True):
    key: Slug
    text: Title
    hint: Annotated[Prose, StringConstraints(max_length=LONGEST_HINT)] = ""
    asked: Asked
    kind: Question.Kind = Question.Kind.TEXT
    choices: list[Title] = []
    required: bool = False
    visibility: Question.Visibility = Question.Visibility.PRIVATE
    heading: Annotated[str, StringConstraints(max_length=40, pattern=r"^[^\x00-\x1f]*$")] = ""
