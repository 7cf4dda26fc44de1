"""The files of a task, and which of them might serve as its input or as a trial run."""

import hashlib
import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from scoring import File
from scoring.formats.kinds import binary
from scoring.programs import code
from submissions.exchange.codabench.reading.bundle import Phase, Task
from submissions.exchange.codabench.reading.contents import Contents, Files

MOST_GUESSES = 2
SAMPLE_RUN = re.compile(r".*submission[^/]*\.zip", re.I)
NO_TRUTH = re.compile(r"metadata(\.yaml)?|readme(\.\w+)?", re.I)
NO_INPUT = re.compile(
    r"readme|licen[cs]e|metadata|sample|submission|predict|answer|solution|truth|gold|(?<!un)label(?!l?ed)"
    r"|\.(py|sh|md|ipynb|html)$",
    re.I,
)


@dataclass
class Materials:
    """Tasks with the same reference data and scoring program are one."""

    task: Task
    truths: Files
    program: Files
    phases: list[Phase] = field(default_factory=list)
    input_data: Files = field(default_factory=dict)
    public: Files = field(default_factory=dict)  # The public data and the starting kits of its phases.
    solutions: list[File] = field(default_factory=list)
    loose_samples: list[File] = field(default_factory=list)  # Sample submissions beside competition.yaml.

    @property
    def scorer(self) -> File:
        return code.zipped("scoring_program.zip", self.program)

    def likely_inputs(self) -> list[File]:
        """A file with a line for each of the truth's, or else the only one of the input data."""
        truth_name = max(self.truths, key=lambda name: len(self.truths[name]))
        truth_lines = _lines(self.truths[truth_name])
        fitting = []
        for path, data in (self.public | self.input_data).items():
            is_alone = list(self.input_data) == [path]
            is_named_so = is_alone or not NO_INPUT.search(posixpath.basename(path))
            is_text = data.strip() and binary.kind_of(data) is None
            is_json = path.endswith(".json") and truth_name.endswith(".json")
            if is_named_so and is_text and (is_alone or is_json or abs(_lines(data) - truth_lines) <= 1):
                fitting.append(File(path, data))
        # Where both splits' inputs lie in one folder and are equally long, only their names tell them apart.
        subject = f"{truth_name} {self.task.name}".lower()

        def likelihood(file: File) -> tuple[bool, float]:
            return file.name in self.input_data, SequenceMatcher(
                None, file.name.lower(), subject[:200]
            ).ratio()

        return sorted(fitting, key=likelihood, reverse=True)[:MOST_GUESSES]

    def likely_runs(self) -> list[File]:
        in_kits = [File(path, data) for path, data in self.public.items() if SAMPLE_RUN.fullmatch(path)]
        return [*self.solutions, *in_kits, *self.loose_samples][:MOST_GUESSES]


def gather(contents: Contents, phases: Sequence[Phase]) -> list[Materials]:
    """In the order of their first phases."""
    digests: dict[str, str] = {}

    def identity(path: str) -> str:
        if path not in digests:
            digests[path] = digest(contents.part(path).items()) if contents.part(path) else path
        return digests[path]

    samples = [file for file in contents.at_top() if SAMPLE_RUN.fullmatch(file.name)]
    found: dict[tuple[str, str], Materials] = {}
    for phase in phases:
        for task in phase.tasks:
            key = identity(task.reference_data) or task.name, identity(task.scoring_program)
            if key not in found:
                truths = _truths(contents.part(task.reference_data))
                found[key] = Materials(
                    task, truths, contents.part(task.scoring_program), loose_samples=samples
                )
            materials = found[key]
            if not any(known is phase for known in materials.phases):
                materials.phases.append(phase)
            materials.input_data |= contents.part(task.input_data)
            materials.public |= contents.part(phase.starting_kit) | contents.part(phase.public_data)
            solutions = [path for path in task.solutions[:MOST_GUESSES] if contents.part(path)]
            materials.solutions = materials.solutions or [
                _as_run(path, contents.part(path)) for path in solutions
            ]
    return list(found.values())


def digest(files: Iterable[tuple[str, bytes]]) -> str:
    hashes = sorted(f"{path} {hashlib.sha256(data).hexdigest()}" for path, data in files)
    return hashlib.sha256("\n".join(hashes).encode()).hexdigest()


def zip_name(path: str) -> str:
    return f"{posixpath.basename(posixpath.normpath(path)).removesuffix('.zip')}.zip"


def _as_run(path: str, files: Files) -> File:
    return code.zipped(zip_name(path), files)


def _truths(reference: Files) -> Files:
    return {
        path: data for path, data in reference.items() if not NO_TRUTH.fullmatch(posixpath.basename(path))
    }


def _lines(data: bytes) -> int:
    return data.strip().count(b"\n") + 1
