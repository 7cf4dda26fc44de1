"""The organizers' list of questions with the form for a new one, and each question's own form."""

from functools import partial
from typing import Any

from django import forms
from django.db.models import Count, Max, Q
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_safe

from submissions.domain.organizing import questions as question_changes
from submissions.domain.questions import drafts
from submissions.domain.rules.visibility import Viewer
from submissions.models import Asked, Question
from submissions.web import files, lookup, pages
from submissions.web.fields import MultilineField, ShortNameField, SingleLineField
from submissions.web.forms import stale
from submissions.web.forms.stale import Fact
from submissions.web.pages import Button, Panel


class LinesField(MultilineField):
    """Cleans to a list of the lines that are not blank."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [" ".join(line.split()) for line in super().clean(value).splitlines() if line.strip()]


class QuestionForm(forms.Form):
    text = SingleLineField(
        label="Question", max_length=200, help_text="Such as “Does it use a language model?”"
    )
    hint = MultilineField(rows=2, max_length=question_changes.LONGEST_HINT, required=False)
    asked = forms.ChoiceField(choices=Asked.choices)
    kind = forms.ChoiceField(
        label="Kind of answer",
        choices=Question.Kind.choices,
        help_text=f"A file, such as a signed agreement, can have up to {drafts.FILE_MEGABYTES} MB.",
    )
    choices = LinesField(required=False, help_text="Only for a choice. One on each line.")
    required = forms.BooleanField(label="An answer is required", required=False)
    visibility = forms.ChoiceField(
        label="Who sees the answers",
        choices=Question.Visibility.choices,
        help_text="A column is for a question that is asked with each run. A choice, or yes or no, also filters "
        "the tables.",
    )
    heading = SingleLineField(
        label="Column heading",
        max_length=40,
        required=False,
        help_text="Such as “LM”. By default the question.",
    )


class NewQuestionForm(QuestionForm):
    key = ShortNameField(
        label="Short name", help_text="For programs and sheets, such as language-model. It cannot be changed."
    )
    field_order = ["text", "key"]


@lookup.for_organizers
def questions(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    add = Panel(
        "add",
        NewQuestionForm,
        partial(question_changes.add, viewer),
        button="Add the question",
        done="The question is added.",
        title="Add a question",
        hint="Teams, entries and runs that are there already stay as they are. If the question is required, their "
        "teams are asked for the answer on their pages.",
    )
    counted = viewer.bakeoff.questions.annotate(answer_count=Count("answers", filter=Q(answers__upload=None)))
    listed = list(counted.order_by("position", "pk"))
    order = Fact(
        ("questions", [question.pk for question in listed]), "The questions or their order have changed."
    )

    def move_up(key: str) -> None:
        question = get_object_or_404(viewer.bakeoff.questions, key=key)
        stale.require(request, [order])
        question_changes.move_up(viewer, question)

    rows = [(question, question_changes.summary(question)) for question in listed]
    groups = [(asked.label, [row for row in rows if row[0].asked == asked]) for asked in Asked]
    context = {"groups": groups, "has_questions": bool(listed)}
    template = "organizer/questions/questions.html"
    return pages.respond(request, viewer, template, context, add, Button("move_up", move_up), facts=[order])


@lookup.for_organizers
def question(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    question = get_object_or_404(viewer.bakeoff.questions, key=key)
    settings = pages.values(question, question_changes.SETTINGS)
    listing = reverse("organize:questions", args=[viewer.bakeoff.slug])
    save = Panel(
        "save",
        QuestionForm,
        partial(question_changes.change, viewer, question),
        button="Save",
        done="The question is saved.",
        initial=settings,
        then=listing,
        edits=True,
    )
    answers = question.answers.aggregate(Count("pk"), Max("given_at"))
    delete = Button(
        "delete",
        lambda _: question_changes.remove(viewer, question),
        "The question is removed.",
        listing,
        relies_on=[
            Fact(("question", question.pk, settings), "The question was edited."),
            Fact(("answers", question.pk, answers), "Its answers have changed."),
        ],
    )
    context = {
        "key": key,
        "answer_count": question_changes.answer_count(question),
        "private_count": question.answers.filter(upload=None, may_be_shown=False).count(),
    }
    return pages.respond(request, viewer, "organizer/questions/question.html", context, save, delete)


@require_safe
@lookup.for_organizers
def sheets(request: HttpRequest, viewer: Viewer) -> StreamingHttpResponse:
    return files.answers_attachment(viewer)
