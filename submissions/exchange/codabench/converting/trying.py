"""A bundle names no input and no trial run. Those that fit a task are found by loading it alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from scoring import File, Refusal
from scoring.programs.figures import NotGiven
from scoring.programs.trial import TRUTH
from scoring.refusal import quote
from submissions.domain.background.jobs import Progress
from submissions.domain.datasets.editions import Draft
from submissions.domain.datasets.programs import trials
from submissions.domain.rules.schedule import REQUIRED
from submissions.exchange import loading
from submissions.exchange.codabench.converting import columns
from submissions.exchange.codabench.converting.materials import Materials
from submissions.exchange.codabench.reading.bundle import Column
from submissions.exchange.codabench.reading.contents import Files, without_wrapper
from submissions.exchange.manifest import Manifest
from submissions.models import Split

TASK = "custom"
ANY_SCHEDULE = dict.fromkeys(REQUIRED, "2000-01-01T00:00:00Z")
STAND_IN = File("input.txt", b"The organizers hand out the input in another way.\n")
NUMBERS = "line-numbers.txt"
LONGEST_CAUSE = 400


class Shelf(dict[str, File]):
    """The files that a manifest in memory names."""

    def put(self, folder: str, file: File) -> str:
        name = f"{folder}/{len(self)}/{file.name}".strip()
        self[name] = file
        return name


@dataclass(frozen=True)
class Choice:
    truths: Files
    scorer: File
    columns: Sequence[Column]
    seconds: int
    input: File | None = None
    run: File | None = None

    @property
    def options(self) -> dict[str, str]:
        return columns.options(self.columns) | ({"items": "none"} if self.input is STAND_IN else {})

    @property
    def truth_files(self) -> list[File]:
        return [File(f"ref/{path}", data) for path, data in self.truths.items()]

    def keys(self, split: Split, shelf: Shelf) -> dict[str, Any]:
        """Those of a manifest's corpus."""
        is_test = split == Split.TEST
        keys: dict[str, Any] = {
            "truth" if is_test else "development": [shelf.put(split, file) for file in self.truth_files]
        }
        for key, file in (("input", self.input), ("trial_run", self.run)):
            if file:
                keys[key if is_test else f"development_{key}"] = shelf.put(split, file)
        if is_test:
            keys |= {"scorer": shelf.put(split, self.scorer), "options": self.options}
        return keys


@dataclass(frozen=True)
class Outcome:
    choice: Choice
    draft: Draft | None = None
    cause: str = ""  # Why there is no draft.
    notes: list[str] = field(default_factory=list)


def outcome(materials: Materials, wanted: Sequence[Column], seconds: int, progress: Progress) -> Outcome:
    plain = Choice(materials.truths, materials.scorer, wanted, seconds)
    if not materials.program:
        return Outcome(plain, cause="The bundle does not hold its scoring program.")
    if not materials.truths:
        return Outcome(plain, cause="The bundle does not hold its reference data.")
    found = _search(plain, materials, progress)
    # A folder that was zipped whole has its files one level too deep.
    if found.draft is None and (unwrapped := without_wrapper(plain.truths)) != plain.truths:
        again = _search(replace(plain, truths=unwrapped), materials, progress)
        return again if again.draft else found
    return found


def _search(plain: Choice, materials: Materials, progress: Progress) -> Outcome:
    runs: list[File | None] = [*materials.likely_runs(), None]
    notes: list[str] = []
    refusals: list[Refusal] = []
    for test_input in _inputs(materials):
        for run in list(runs):
            choice = replace(plain, input=test_input, run=run)
            while True:
                try:
                    draft = _draft(choice, progress)
                except Refusal as refusal:
                    if fewer := _without_faulty_columns(choice.columns, refusal):
                        plain = replace(plain, columns=fewer[0])
                        choice = replace(choice, columns=fewer[0])
                        notes.append(fewer[1])
                        continue
                    if isinstance(refusal, trials.Failed):  # No other input would help this run.
                        runs.remove(run)
                    refusals.append(refusal)
                    break
                return Outcome(choice, draft, notes=[*notes, *_input_notes(choice, materials, draft)])
    # A failure of the scorer says more than a file that was guessed and does not fit.
    telling = next((refusal for refusal in refusals if isinstance(refusal, trials.Failed)), refusals[-1])
    return Outcome(replace(plain, input=next(_inputs(materials))), cause=_shortly(telling), notes=notes)


def _inputs(materials: Materials) -> Iterator[File | None]:
    """The best first. With none, the site makes one of the truth."""
    yield from materials.likely_inputs()
    yield None
    lines = max(materials.truths.values(), key=len).strip().count(b"\n") + 1
    yield File(NUMBERS, "".join(f"Line {number}\n" for number in range(1, lines + 1)).encode())
    yield STAND_IN


def _draft(choice: Choice, progress: Progress) -> Draft:
    shelf = Shelf()
    corpus = {"task": TASK, "slug": "bundle", "title": "Bundle", "time_limit": choice.seconds}
    manifest = Manifest.model_validate(
        {
            "slug": "bundle",
            "title": "Bundle",
            "schedule": ANY_SCHEDULE,
            "corpus": [corpus | choice.keys(Split.TEST, shelf)],
        }
    )
    [plan] = loading.prepare(manifest, shelf.__getitem__, None, progress).plans.values()
    return plan.drafts[Split.TEST]


def _without_faulty_columns(wanted: Sequence[Column], refusal: Refusal) -> tuple[list[Column], str] | None:
    """The columns that are left, and the note. A figure such as a duration differs from one scoring to the next."""
    if isinstance(refusal, NotGiven):
        faulty = {column.key for column in wanted} - set(refusal.given)
        cause = "the scoring program does not write them"
    elif isinstance(refusal, trials.Failed):
        figures = [dict(attempt["figures"]) for attempt in refusal.attempts if not attempt["problem"]]
        twice = zip(figures[::2], figures[1::2], strict=False)
        faulty = {key for first, second in twice for key in first if first[key] != second.get(key)}
        cause = "they differ between two scorings of the same files"
    else:
        return None
    left = [column for column in wanted if column.key not in faulty]
    if len(left) == len(wanted) or (not left and isinstance(refusal, trials.Failed)):
        return None
    names = ", ".join(quote(column.title or column.key, 60) for column in wanted if column.key in faulty)
    return left, f"These columns were left out, since {cause}: {names}."


def _input_notes(choice: Choice, materials: Materials, draft: Draft) -> Iterator[str]:
    if draft.scorer.release.keys:
        yield "Its ids or its order would give answers away, so teams get the input shuffled and under new ids."
    advice = "Upload the right one on the corpus's page."
    if choice.input is None:
        yield (
            "No file of the bundle fits as its input, so teams get its reference data without the answers. "
            "Check on the corpus's page that they may see the rest."
        )
    elif choice.input is STAND_IN or choice.input.name == NUMBERS:
        yield f"No file of the bundle fits as its input, so a placeholder stands for one. {advice}"
    elif list(materials.input_data) != [choice.input.name]:
        yield f"The bundle does not say which file is its input, and {quote(choice.input.name, 80)} was taken."


def _shortly(refusal: Refusal) -> str:
    """The last line of a traceback says the most. The corpus's page has it all."""
    lines = str(refusal).removeprefix(f"corpus {TASK}/bundle: ").strip().splitlines()
    cause = " ".join(line[:LONGEST_CAUSE] for line in dict.fromkeys([lines[0], lines[-1]]))
    if not cause.endswith((".", "?")):
        cause += "."
    if "ModuleNotFoundError" in cause:
        return f"{cause} Name the package in a requirements.txt."
    if cause.startswith(TRUTH) and "SyntaxError" not in cause:
        return f"{cause} If a run has another layout than the truth, give a trial run."
    return cause
