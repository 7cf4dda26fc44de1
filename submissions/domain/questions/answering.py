"""Storing a team's answers, and changing them."""

from collections.abc import Collection, Iterable
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext

from scoring import Refusal
from submissions.domain.questions import lacking, subjects
from submissions.domain.questions.drafts import Draft, Drafts
from submissions.domain.questions.subjects import Subject
from submissions.domain.results.primary_run import can_change
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.models import Answer, AnswerFile, Entry, Question, Run, Team, Upload
from submissions.models.stored_file import digest


def store(subject: Subject, drafts: Drafts, now: datetime) -> None:
    """The answers that come with a registration, an entry or a run. An empty draft changes nothing."""
    if given := [draft for draft in drafts if draft.value]:
        with transaction.atomic():
            _lock_questions(given)
            stored = subjects.answers_about(subject)
            for draft in given:
                _put(subject, draft, stored.get(draft.question.key), now)
            if stored:
                drop_unused_files(subjects.team_of(subject).answer_files.all())


@transaction.atomic
def change(
    member: Viewer, subject: Subject, drafts: Drafts, *, release: Collection[str] = (), fill: bool = False
) -> None:
    """An empty draft takes an answer back, and a question with no draft keeps its answer.

    `release` has the keys of answers that were given as private and may now be shown. With `fill`, the team's other
    entries or runs get these answers to the required questions that they lack.
    """
    team = subjects.team_of(subject)
    _lock_questions(drafts)
    stored = subjects.answers_about(subject)
    for draft in drafts:
        answer = stored.get(draft.question.key)
        if is_same(draft, answer):
            continue
        if answer and is_frozen(subject, member.now):
            raise Refusal(gettext("This run's answers can no longer be changed."))
        if not draft.value and draft.question.required:
            raise Refusal(gettext("“%(question)s” needs an answer.") % {"question": draft.question})
        _put(subject, draft, answer, member.now)
        action = (
            "Answered"
            if answer is None
            else "Changed its answer to"
            if draft.value
            else "Took back its answer to"
        )
        audit_log.record(member, f"{action} “{draft.question}” for {subject}.", team=team)
    for key in release:
        if (answer := stored.get(key)) and answer.is_held_back:
            Answer.objects.filter(pk=answer.pk).update(may_be_shown=True)
            audit_log.record(
                member, f"Let its answer to “{answer.question}” for {subject} be shown.", team=team
            )
    if fill:
        _fill_others(member, subject)
    drop_unused_files(team.answer_files.all())


def is_frozen(subject: Subject, now: datetime) -> bool:
    """A run's answers freeze when the run does, as its declaration does. One that it lacks can still be given."""
    return isinstance(subject, Run) and (subject.is_disqualified or not can_change(subject, now))


def is_same(draft: Draft, answer: Answer | None) -> bool:
    if answer is None or draft.value != answer.value:
        return answer is None and not draft.value
    if draft.new_file:
        return AnswerFile.objects.filter(pk=answer.file_id or 0, sha256=digest(draft.new_file)).exists()
    return draft.file_id == answer.file_id


def answered_alike(runs: QuerySet[Run], drafts: Drafts) -> QuerySet[Run]:
    """Those of the runs that have all these answers."""
    for draft in drafts:
        if draft.value:
            alike = Answer.objects.filter(question=draft.question, value=draft.value)
            if draft.new_file:
                alike = alike.filter(file__sha256=digest(draft.new_file))
            runs = runs.filter(answers__in=alike)
    return runs


def kept_by(upload: Upload) -> list[Draft]:
    return [Draft.copy_of(answer) for answer in subjects.answers_about(upload).values()]


def release_kept(upload: Upload) -> None:
    """Once none of its files waits, its runs have the answers, and it needs them no more."""
    if upload.answers.exists() and not upload.parts.filter(waiting_bytes__gt=0).exists():
        upload.answers.all().delete()
        drop_unused_files(upload.team.answer_files.all())


def latest(team: Team, entry: Entry | None = None) -> dict[str, Answer]:
    """What the next run's form starts from: the answers of the entry's last run that has any, or else the team's.

    One that was given as private is left out if the question is public now, so that no click publishes it unread.
    """
    of_runs = team.answers.exclude(run=None).order_by("-run_id").select_related("run__entry__team")
    last = (of_runs.filter(run__entry=entry).first() if entry else None) or of_runs.first()
    if last is None or last.run is None:
        return {}
    return {
        key: answer for key, answer in subjects.answers_about(last.run).items() if not answer.is_held_back
    }


def drop_unused_files(files: QuerySet[AnswerFile]) -> None:
    files.filter(answers=None).only("pk").delete()


def _fill_others(member: Viewer, subject: Subject) -> None:
    team = subjects.team_of(subject)
    answers = subjects.answers_about(subject)
    for other, questions in lacking.of_team(team):
        copies = [Draft.copy_of(answers[question.key]) for question in questions if question.key in answers]
        for copy in copies:
            _put(other, copy, None, member.now)
            audit_log.record(member, f"Answered “{copy.question}” for {other}.", team=team)


def _lock_questions(drafts: Iterable[Draft]) -> None:
    """A change to a question then comes wholly before or after, and so does a teammate's answer."""
    as_checked = {(draft.question.pk, draft.question.asked, draft.question.kind) for draft in drafts}
    locked = Question.objects.select_for_update(no_key=True).filter(pk__in=[pk for pk, _, _ in as_checked])
    if set(locked.order_by("pk").values_list("pk", "asked", "kind")) != as_checked:
        raise Refusal(gettext("The organizers have just changed their questions. Send it again."))


def _put(subject: Subject, draft: Draft, stored: Answer | None, now: datetime) -> None:
    if is_same(draft, stored):
        return
    if stored and not draft.value:
        stored.delete()
        return
    answer = stored or Answer(question=draft.question, **subjects.links_to(subject))
    answer.value = draft.value
    answer.file_id = _file_id(subjects.team_of(subject), draft)
    answer.may_be_shown = draft.may_be_shown
    answer.given_by_id = draft.given_by
    answer.given_at = now
    answer.save()


def _file_id(team: Team, draft: Draft) -> int | None:
    """A file that goes with many runs is stored once."""
    if draft.new_file is None:
        if draft.file_id and not team.answer_files.filter(pk=draft.file_id).exists():
            raise Refusal(gettext("The site no longer holds the file that you chose."))
        return draft.file_id
    about = {"sent_by_id": draft.given_by, "file_name": draft.value, "sha256": digest(draft.new_file)}
    known = team.answer_files.filter(**about).values_list("pk", flat=True).first()
    return known or team.answer_files.create(data=draft.new_file.data, **about).pk
