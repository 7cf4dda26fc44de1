"""The teams' forms that have the organizers' questions."""

from typing import Any

from django import forms
from django.utils.translation import gettext

from submissions.domain.questions import answering, lacking, subjects
from submissions.domain.questions.subjects import Subject
from submissions.domain.rules.visibility import Viewer
from submissions.models import Asked, Entry, Question
from submissions.web.forms.stale import Fact
from submissions.web.participant.forms import EntriesForm, TeamForm, UploadForm
from submissions.web.questions.fields import ANSWER, KEEP, RELEASE, QuestionsForm, facts


class EnteringForm(QuestionsForm, EntriesForm):
    """The same answers go with each entry that is ticked."""

    def __init__(self, viewer: Viewer, **options: Any) -> None:
        super().__init__(viewer, **options)
        self.ask(viewer, Asked.ENTRY, "entry_answers")

    def needs_answer(self, question: Question) -> bool:
        applies = question.asked != Asked.ENTRY or bool(self.cleaned_data.get("entries"))
        return question.required and applies


class RegistrationForm(EnteringForm, TeamForm):
    def __init__(self, viewer: Viewer, **options: Any) -> None:
        super().__init__(viewer, **options)
        self.ask(viewer, Asked.REGISTRATION)

    def clean(self) -> dict[str, Any]:
        cleaned = super().clean()
        if cleaned.get("entries") == [] and any(draft.value for draft in cleaned["entry_answers"]):
            self.add_error("entries", gettext("Tick the corpora and tracks that your answers are about."))
        return cleaned


class RunForm(QuestionsForm, UploadForm):
    """It starts from the team's last answers. Those of an upload of several files go with each of them."""

    def __init__(self, member: Viewer, entry: Entry | None, *arguments: Any, **options: Any) -> None:
        super().__init__(member.bakeoff, *arguments, **options)
        assert member.team
        self.ask(member, Asked.RUN, earlier=answering.latest(member.team, entry))

    def needs_answer(self, question: Question) -> bool:
        return question.required and "check" not in self.data


def run_facts(member: Viewer, entry: Entry | None) -> list[Fact]:
    """A tick that keeps the last run's file must not come to mean another file."""
    assert member.team
    news = gettext("Your team's last answer to “%(question)s” is now %(file)s.")
    kept = [answer for answer in answering.latest(member.team, entry).values() if answer.file_id]
    return facts(member, Asked.RUN) + [
        Fact(
            ("last file", answer.question_id, answer.file_id),
            news % {"question": answer.question, "file": answer},
        )
        for answer in kept
    ]


class ChangingForm(QuestionsForm):
    """The stored answers about one team, entry or run. Its cleaned data are the arguments of `answering.change`."""

    def __init__(self, member: Viewer, subject: Subject, **options: Any) -> None:
        super().__init__(**options)
        stored = subjects.answers_about(subject)
        self.ask(member, subjects.asked_of(subject), "drafts", stored)
        is_frozen = answering.is_frozen(subject, member.now)
        for key, answer in stored.items():
            for name in self.fields.keys() & {ANSWER + key, KEEP + key}:
                self.fields[name].disabled = is_frozen
            if answer.is_held_back:
                self.fields[ANSWER + key].help_text = gettext(
                    "You answered while this was private. Your answer stays so until you change it or tick the box."
                )
                label = gettext("Show this answer with the results")
                self.fields[RELEASE + key] = forms.BooleanField(label=label, required=False)
        gaps = lacking.of_team(subjects.team_of(subject))
        if any(other != subject and type(other) is type(subject) for other, _ in gaps):
            label = gettext("Use the required answers wherever my team still lacks them")
            self.fields["fill"] = forms.BooleanField(label=label, required=False)

    def offers_former_choice(self, question: Question) -> bool:
        return True

    def needs_answer(self, question: Question) -> bool:
        """One that is still lacking keeps no other from being saved."""
        return question.required and question.key in self.earlier

    def clean(self) -> dict[str, Any]:
        cleaned = super().clean()
        cleaned["release"] = [key for key in self.earlier if cleaned.pop(RELEASE + key, False)]
        return cleaned
