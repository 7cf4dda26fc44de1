"""All that can be refused quickly: the format, the limits, and participants' code."""

import re
from collections.abc import Sized
from dataclasses import dataclass

from scoring import Refusal
from scoring.programs.code import METADATA
from scoring.refusal import naming, quote
from submissions.exchange.codabench.reading import definition, version1, version2
from submissions.exchange.codabench.reading.bundle import Bundle, runs_code
from submissions.exchange.codabench.reading.contents import NAME, Contents

READERS = {"1": version1.read, "1.5": version1.read, "2": version2.read, "2.0": version2.read}
MOST = {"phases": 25, "tasks": 100, "pages": 50, "columns": 100}  # A phase may become two rounds.
COMMAND = re.compile(rb"^command\s*:", re.M)


@dataclass(frozen=True)
class Opened:
    bundle: Bundle
    contents: Contents
    notes: list[str]  # What could not be carried over so far.


def read(contents: Contents) -> Opened:
    file = contents.file(NAME)
    assert file
    notes: list[str] = []
    top = definition.parse(file, notes)
    with naming(NAME):
        version = top.text("version") or ("2" if "tasks" in top.values else "1")
        if version not in READERS:
            raise Refusal(f"The version {quote(version)} is unknown. Bakeoff reads the versions 1.5 and 2.")
        bundle = READERS[version](top)
        tasks = list(dict.fromkeys(task for phase in bundle.phases for task in phase.tasks))
        if not tasks:
            raise Refusal("The bundle has no phase with a task.")
        sizes: dict[str, Sized] = {
            "phases": bundle.phases,
            "tasks": tasks,
            "pages": bundle.pages,
            "columns": bundle.columns,
        }
        for noun, members in sizes.items():
            if len(members) > MOST[noun]:
                raise Refusal(f"The bundle has more {noun} than the limit of {MOST[noun]}.")

    for phase in bundle.phases:  # This refuses a zip that is damaged or too large.
        contents.part(phase.public_data)
        contents.part(phase.starting_kit)
    for task in tasks:
        for path in (task.scoring_program, task.reference_data, task.input_data):
            contents.part(path)
        for solution in map(contents.part, task.solutions):
            if any(COMMAND.search(solution.get(name, b"")) for name in METADATA):
                raise runs_code("task", task.name, "takes code submissions, as its solution shows")
    return Opened(bundle, contents, notes)
