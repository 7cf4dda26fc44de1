"""All answers for the organizers: a sheet each for teams, entries and runs, and the files that they name."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from submissions.domain.questions import subjects
from submissions.domain.rules import participation
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import spreadsheet
from submissions.models import Answer, AnswerFile, Asked, Bakeoff, Entry, Run, Team

Rows = Iterator[tuple[Team | Entry | Run, list[object]]]  # Each subject, with the cells that name it.
TEAM_COLUMNS = ["site", "team"]
ENTRY_COLUMNS = [*TEAM_COLUMNS, "corpus", "track"]


def files(organizer: Viewer) -> Iterator[tuple[str, bytes]]:
    bakeoff = organizer.bakeoff
    answers = subjects.by_subject(subjects.all_answers(bakeoff))
    sheets = [
        ("teams", Asked.REGISTRATION, [*TEAM_COLUMNS, "approval"], _teams(bakeoff)),
        ("entries", Asked.ENTRY, [*ENTRY_COLUMNS, "has_left"], _entries(bakeoff)),
        ("runs", Asked.RUN, [*ENTRY_COLUMNS, "round", "run", "number", "is_live"], _runs(bakeoff)),
    ]
    yield "questions.csv", _questions(bakeoff)
    for name, asked, columns, rows in sheets:
        if questions := subjects.questions(bakeoff, asked):
            lines: list[list[object]] = [
                [*columns, *(f"answer:{question.key}" for question in questions), "private"]
            ]
            for subject, cells in rows:
                given = {answer.question_id: answer for answer in answers.get(subject, [])}
                values = [_value(given.get(question.pk)) for question in questions]
                private = " ".join(answer.question.key for answer in given.values() if not answer.is_public)
                lines.append([*cells, *values, private])
            yield f"{name}.csv", _sheet(lines)

    paths = {
        answer.file_id: _path(answer) for given in answers.values() for answer in given if answer.file_id
    }
    for file_id, path in paths.items():
        if file := AnswerFile.objects.filter(pk=file_id).first():  # One at a time, since they can be large.
            yield path, file.read().data


def _questions(bakeoff: Bakeoff) -> bytes:
    columns = ["key", "text", "asked", "kind", "required", "visibility"]
    return _sheet([list(columns), *map(list, bakeoff.questions.values_list(*columns))])


def _teams(bakeoff: Bakeoff) -> Rows:
    for team in bakeoff.teams.all():
        yield team, [team.number, team.name, team.approval]


def _entries(bakeoff: Bakeoff) -> Rows:
    entries = Entry.objects.filter(team__bakeoff=bakeoff).select_related("team", "corpus")
    for entry in entries.order_by("team__number", "pk"):
        yield entry, [*_entry_cells(entry), entry.has_left]


def _runs(bakeoff: Bakeoff) -> Rows:
    runs = participation.runs_of(bakeoff)
    live = set(runs.live().values_list("pk", flat=True))
    for run in runs.select_related("entry__team", "entry__corpus").order_by("pk"):
        yield run, [*_entry_cells(run.entry), run.round, run.label, run.pk, run.pk in live]


def _entry_cells(entry: Entry) -> list[object]:
    return [entry.team.number, entry.team.name, str(entry.corpus), entry.track]


def _value(answer: Answer | None) -> str:
    if answer is None:
        return ""
    return _path(answer) if answer.file_id else answer.value


def _path(answer: Answer) -> str:
    """Of the name that the team gave the file, only a plain ending enters the path."""
    suffix = PurePosixPath(answer.value).suffix
    ending = suffix if re.fullmatch(r"\.\w{1,10}", suffix, re.ASCII) else ""
    return f"files/site-{answer.team.number}-{answer.file_id}{ending}"


def _sheet(lines: list[list[object]]) -> bytes:
    return spreadsheet.write(map(spreadsheet.cell, line) for line in lines)
