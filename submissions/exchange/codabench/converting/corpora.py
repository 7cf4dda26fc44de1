"""Tasks as corpora. One that does not load becomes a corpus without data, whose files wait to be mended."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings

from scoring import File
from scoring.refusal import quote
from submissions.domain.background.jobs import Progress
from submissions.domain.datasets.editions import Draft
from submissions.domain.datasets.sources import Slot
from submissions.exchange.codabench.converting import columns, materials, pairing, trying, words
from submissions.exchange.codabench.converting.materials import Materials
from submissions.exchange.codabench.converting.trying import Outcome, Shelf
from submissions.exchange.codabench.reading.bundle import Column, Phase
from submissions.exchange.codabench.reading.contents import Contents
from submissions.models import Role, Split

LONGEST_GUIDELINES = 100_000
USUAL_SECONDS = 600  # On Codabench.


@dataclass
class Planned:
    slug: str
    title: str
    tasks: dict[Split, Materials]
    outcomes: dict[Split, Outcome]
    cause: str  # Why it has no data, if it has none.
    extra_files: list[File] = field(default_factory=list)

    @property
    def name(self) -> str:
        return f"{trying.TASK}/{self.slug}"

    @property
    def phases(self) -> list[Phase]:
        return [phase for task in self.tasks.values() for phase in task.phases]

    @property
    def drafts(self) -> dict[Split, Draft]:
        found = {split: outcome.draft for split, outcome in self.outcomes.items() if outcome.draft}
        return {} if self.cause else found

    @property
    def waiting_files(self) -> dict[Slot, list[File]]:
        """For a proposal, which needs a test truth."""
        if not (self.cause and self.tasks[Split.TEST].truths):
            return {}
        files: dict[Slot, list[File]] = {}
        for split, outcome in self.outcomes.items():
            if outcome.choice.truths:
                files[split, Role.TRUTH] = outcome.choice.truth_files
                files[split, Role.SOURCE] = [outcome.choice.input] if outcome.choice.input else []
        if self.tasks[Split.TEST].program:
            files[Split.TEST, Role.SCORER] = [self.outcomes[Split.TEST].choice.scorer]
        return files

    @property
    def guidelines(self) -> str:
        described = [(task.task.name, task.task.description) for task in self.tasks.values()]
        described += [(phase.name, phase.description) for phase in self.phases]
        names = {text: name for name, text in described if text}
        return "\n\n".join(f"**{name}**: {text}" for text, name in names.items())[:LONGEST_GUIDELINES]

    def section(self, shelf: Shelf) -> dict[str, Any]:
        keys = {
            "task": trying.TASK,
            "slug": self.slug,
            "title": self.title,
            "withhold_development": Split.DEVELOPMENT in self.tasks,
            "time_limit": max(outcome.choice.seconds for outcome in self.outcomes.values()),
            "files": [shelf.put("extra", file) for file in self.extra_files],
        }
        for split in self.drafts:
            keys |= self.outcomes[split].choice.keys(split, shelf)
        return keys

    def notes(self, wanted: Sequence[Column]) -> Iterator[str]:
        name = quote(self.title, 80)
        if self.cause:
            mend = (
                "Its files wait on its page: replace the faulty one"
                if self.waiting_files
                else "Upload its files"
            )
            yield f"The corpus {name} has no data yet. {self.cause} {mend} before you publish."
            return
        for split, outcome in self.outcomes.items():
            for note in outcome.notes:
                is_of_all = all(note in other.notes for other in self.outcomes.values())
                yield f"The corpus {name}: {note}" if is_of_all else f"The {split} data of {name}: {note}"
        test = self.drafts[Split.TEST]
        primary = next((column for column in wanted if column.is_primary), None)
        if primary and primary.key != test.scorer.ranking.key:
            yield f"The corpus {name} ranks by {quote(test.scorer.ranking.key, 60)}, for lack of the primary column."


def plan(
    contents: Contents,
    phases: Sequence[Phase],
    wanted: Sequence[Column],
    title: str,
    notes: list[str],
    progress: Progress,
) -> list[Planned]:
    tasks = materials.gather(contents, phases)
    kept_columns = columns.kept(wanted, notes)
    outcomes = [trying.outcome(task, kept_columns, _seconds(task, notes), progress) for task in tasks]
    pairs = {
        test: development
        for test, development in pairing.pairs(tasks, phases).items()
        if _can_share_corpus(outcomes[test], outcomes[development])
    }
    tests = [place for place in range(len(tasks)) if place not in pairs.values()]
    planned: list[Planned] = []
    for test in tests:
        places = {Split.DEVELOPMENT: pairs[test], Split.TEST: test} if test in pairs else {Split.TEST: test}
        name = tasks[test].task.name
        if len(tests) == 1:
            name = title
        elif test in pairs:
            name = pairing.without_split(name) or name
        slug = words.free_slug(name, "corpus", [corpus.slug for corpus in planned])
        of_splits = {split: tasks[place] for split, place in places.items()}
        tried = {split: outcomes[place] for split, place in places.items()}
        planned.append(Planned(slug, words.title(name, 200), of_splits, tried, outcomes[test].cause))
    notes += _apart_notes(planned, phases)
    return planned


def _seconds(task: Materials, notes: list[str]) -> int:
    asked = max(phase.seconds for phase in task.phases)
    most = int(settings.SCORER_SECONDS)
    if asked > most:
        notes.append(f"The time limit of {asked:,} seconds was lowered to this site's, {most:,}.")
    return min(asked or USUAL_SECONDS, most)


def _can_share_corpus(test: Outcome, development: Outcome) -> bool:
    """Both splits have the same options, and come into force together."""
    if test.draft and development.draft:
        return test.choice.options == development.choice.options
    return not (test.draft or development.draft)


def _apart_notes(planned: Sequence[Planned], phases: Sequence[Phase]) -> Iterator[str]:
    by_truth: dict[str, Planned] = {}
    for corpus in planned:
        name = quote(corpus.title, 80)
        if len(planned) > 1 and all(pairing.is_for_development(phase, phases) for phase in corpus.phases):
            yield (
                f"The development task {name} is a corpus of its own, since no final task is scored in the same way."
            )
        truths = corpus.tasks[Split.TEST].truths
        first = by_truth.setdefault(materials.digest(truths.items()), corpus)
        if truths and first is not corpus:
            yield (
                f"The corpora {quote(first.title, 80)} and {name} have the same reference data. "
                "Check that the scores of one may be seen while those of the other are hidden."
            )
