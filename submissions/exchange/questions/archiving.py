"""Teams' answers in an archive: writing, checking and restoring them. The questions are in its manifest."""

from collections.abc import Iterator
from typing import Any

from scoring import File, Refusal
from scoring.refusal import naming
from submissions.domain.questions import answering, drafts, subjects
from submissions.domain.questions.drafts import Draft
from submissions.exchange.archive import records
from submissions.exchange.manifest import Manifest, Read
from submissions.models import AnswerFile, Asked, Bakeoff, Entry, Question, Run, Team
from submissions.models.stored_file import digest

FOLDER = "answers"


def describe(bakeoff: Bakeoff) -> list[dict[str, Any]]:
    hashes = dict(AnswerFile.objects.filter(team__bakeoff=bakeoff).values_list("pk", "sha256"))
    return [
        {
            "question": answer.question.key,
            "team": answer.team.number,
            "entry": _address(answer.entry) if answer.entry else None,
            "run": answer.run_id,
            "value": answer.value,
            "file": f"{FOLDER}/{hashes[answer.file_id]}" if answer.file_id else None,
            "may_be_shown": answer.may_be_shown,
            "given_at": answer.given_at,
        }
        for answer in subjects.all_answers(bakeoff).select_related("team", "entry__corpus").order_by("pk")
    ]


def files(bakeoff: Bakeoff, answers: list[records.Answer]) -> Iterator[tuple[str, bytes]]:
    for path in dict.fromkeys(answer.file for answer in answers if answer.file):
        file = AnswerFile.objects.filter(
            team__bakeoff=bakeoff, sha256=path.removeprefix(f"{FOLDER}/")
        ).first()
        if file is None:
            raise Refusal("A team replaced a file while the archive was written. Write it again.")
        yield path, file.read().data


def check(archive: records.Archive, manifest: Manifest, read: Read) -> None:
    questions = {section.key: section for section in manifest.questions}
    places = set(_places(archive))
    for number, answer in enumerate(archive.answers, 1):
        with naming(f"{records.NAME}, answer {number}"):
            question = questions.get(answer.question)
            if question is None or (question.asked, answer.team, answer.entry, answer.run) not in places:
                raise Refusal(
                    "The archive lacks its question, or the team, entry or run that this is asked of."
                )
            if (question.kind == Question.Kind.FILE) != bool(answer.file):
                raise Refusal("An answer has a file if its question asks for one, and not otherwise.")
            if question.kind == Question.Kind.LINK:
                drafts.require_link(answer.value)
            if answer.file and answer.file != f"{FOLDER}/{digest(read(answer.file))}":
                raise Refusal(f"{answer.file} is not the file that the team sent.")


def restore(bakeoff: Bakeoff, answers: list[records.Answer], runs: dict[int, Run], read: Read) -> None:
    """`runs` are by their numbers in the archive."""
    questions = {question.key: question for question in bakeoff.questions.all()}
    teams = {team.number: team for team in bakeoff.teams.all()}
    all_entries = Entry.objects.filter(team__bakeoff=bakeoff).select_related("team", "corpus")
    entries = {(entry.team.number, _address(entry)): entry for entry in all_entries}
    for answer in answers:
        subject: Team | Entry | Run = teams[answer.team]
        if answer.run:
            subject = runs[answer.run]
        elif answer.entry:
            subject = entries[answer.team, answer.entry]
        file = File(answer.value, read(answer.file).data) if answer.file else None
        draft = Draft(questions[answer.question], answer.value, answer.may_be_shown, None, file)
        answering.store(subject, [draft], answer.given_at)


def _address(entry: Entry) -> str:
    return f"{entry.corpus}/{entry.track}"


def _places(archive: records.Archive) -> Iterator[tuple[str, int, str | None, int | None]]:
    """Each subject, as an answer names it, after where its questions are asked."""
    for team in archive.teams:
        yield Asked.REGISTRATION, team.fields.number, None, None
        for entry in team.entries:
            yield Asked.ENTRY, team.fields.number, f"{entry.corpus}/{entry.fields.track}", None
            for run in entry.runs:
                yield Asked.RUN, team.fields.number, None, run.number
