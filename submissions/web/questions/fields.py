"""The organizers' questions as fields of any form."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext

from scoring import Refusal
from submissions.domain.questions import drafts, subjects
from submissions.domain.questions.drafts import Draft
from submissions.domain.rules.visibility import Viewer
from submissions.models import Answer, Asked, Question
from submissions.templatetags.answers import in_words
from submissions.web.fields import FilesField, LinkField, MultilineField
from submissions.web.forms.stale import Fact

# Before a question's key, these name its field, the tick that keeps its file, and the one that lets it be shown.
ANSWER = "answer-"
KEEP = "keep-"
RELEASE = "release-"


def facts(viewer: Viewer, *asked: Asked) -> list[Fact]:
    """A form that called a question private must not be taken once it is public."""
    news = gettext("The answer to “%(question)s” is now shown with the results.")
    public = viewer.bakeoff.questions.filter(asked__in=asked).exclude(visibility=Question.Visibility.PRIVATE)
    return [Fact(("public question", question.pk), news % {"question": question}) for question in public]


class QuestionsForm(forms.Form):
    """Its cleaned data have lists of drafts in place of the questions' fields."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self.asked: dict[str, list[Question]] = {}  # By the name that their drafts get in the cleaned data.
        self.earlier: dict[str, Answer] = {}
        super().__init__(*arguments, **options)

    def ask(
        self, sender: Viewer, asked: Asked, name: str = "answers", earlier: Mapping[str, Answer] | None = None
    ) -> None:
        """Add the fields, which start from the earlier answers."""
        self.sender = sender
        self.asked[name] = subjects.questions(sender.bakeoff, asked)
        self.earlier.update(earlier or {})
        for question in self.asked[name]:
            answer = self.earlier.get(question.key)
            self.fields[ANSWER + question.key] = _field(question, answer, self.offers_former_choice(question))
            if answer and answer.file_id:
                label = gettext("Keep %(file)s, unless I choose another file") % {"file": answer.value}
                self.fields[KEEP + question.key] = forms.BooleanField(
                    label=label, required=False, initial=True
                )

    def offers_former_choice(self, question: Question) -> bool:
        """Whether an earlier answer is taken though the organizers have dropped it from the choices."""
        return False

    def needs_answer(self, question: Question) -> bool:
        return question.required

    def question_fields(self) -> dict[str, list[forms.BoundField]]:
        """For templates, by the name of their drafts."""
        return {
            name: [self[field] for question in questions for field in self._field_names(question)]
            for name, questions in self.asked.items()
        }

    def other_fields(self) -> list[forms.BoundField]:
        return [field for field in self if not field.name.startswith((ANSWER, KEEP, RELEASE))]

    def clean(self) -> dict[str, Any]:
        super().clean()
        for name, questions in self.asked.items():
            checked = [self._checked(question) for question in questions]
            self.cleaned_data[name] = [draft for draft in checked if draft]
        return self.cleaned_data

    def _field_names(self, question: Question) -> list[str]:
        names = [prefix + question.key for prefix in (ANSWER, KEEP, RELEASE)]
        return [name for name in names if name in self.fields]

    def _checked(self, question: Question) -> Draft | None:
        name = ANSWER + question.key
        keeps_file = self.cleaned_data.pop(KEEP + question.key, False)
        if name in self.errors:
            return None
        try:
            draft = self._draft(question, self.cleaned_data.pop(name), keeps_file)
        except Refusal as refusal:
            self.add_error(name, str(refusal))
            return None
        if not draft.value and self.needs_answer(question):
            self.add_error(name, gettext("The organizers need an answer to this."))
        return draft

    def _draft(self, question: Question, typed: Any, keeps_file: bool) -> Draft:
        earlier = self.earlier.get(question.key)
        if question.kind == Question.Kind.FILE and typed:
            return drafts.check(self.sender, question, typed[0])
        if earlier and (keeps_file or typed == earlier.value):
            return replace(
                Draft.copy_of(earlier), may_be_shown=question.is_public, given_by=self.sender.user.pk
            )
        return drafts.check(self.sender, question, typed or "")


def _field(question: Question, earlier: Answer | None, offers_former_choice: bool) -> forms.Field:
    field: forms.Field
    hints = [question.hint]
    if question.options:
        former = [earlier.value] if earlier and offers_former_choice else []
        options = [
            (option, in_words(option, question)) for option in dict.fromkeys(question.options + former)
        ]
        blank = gettext("Choose…") if question.required else gettext("Not given")
        field = forms.ChoiceField(choices=[("", blank), *options], required=False)
    elif question.kind == Question.Kind.LINK:
        field = LinkField()
    elif question.kind == Question.Kind.FILE:
        field = FilesField(required=False)
        hints.append(gettext("At most %(limit)s MB.") % {"limit": drafts.FILE_MEGABYTES})
    else:
        field = MultilineField(rows=2, max_length=drafts.LONGEST_TEXT, required=False)
    hints.append(_audience(question))
    field.label = question.text
    field.help_text = " ".join(filter(None, hints))
    field.initial = earlier.value if earlier and not earlier.file_id else None
    # The browser does not insist, since a held or kept file answers too, and a check needs no answers.
    field.widget.attrs["aria-required"] = "true" if question.required else False
    field.is_needed = question.required  # type: ignore[union-attr]
    return field


def _audience(question: Question) -> str:
    if question.is_public:
        return gettext("Public with the results.")
    return gettext("Only your team and the organizers see this.")
