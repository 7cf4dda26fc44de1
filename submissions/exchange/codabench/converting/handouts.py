"""What teams get besides an input, less all that would give a hidden truth away or come too early."""

from collections.abc import Iterator, Sequence

from scoring import File, Refusal
from scoring.refusal import quote
from submissions.domain.background.jobs import Progress
from submissions.domain.datasets import extra_files
from submissions.domain.datasets.exposures import Findings
from submissions.domain.datasets.holdings import Holdings, Pair
from submissions.exchange import zips
from submissions.exchange.codabench.converting import materials
from submissions.exchange.codabench.converting.corpora import Planned
from submissions.exchange.codabench.reading.bundle import Phase
from submissions.exchange.codabench.reading.contents import Contents, Files
from submissions.models.stored_file import digest

MOST_NAMES = 5


class Guard:
    """Asks the site's guard about single files and texts, so that one of them does not cost the whole bundle."""

    def __init__(self, corpora: Sequence[Planned], progress: Progress) -> None:
        self._corpora = corpora
        self._progress = progress
        self._findings = Findings()
        # The guard knows only truths that have been read, and finds no very small one.
        self._truths = {
            max(task.truths.values(), key=len)
            for corpus in corpora
            for task in corpus.tasks.values()
            if task.truths
        }

    def set_aside_leaking_data(self) -> None:
        """The input of one split or corpus may hold the answers of another."""
        for truth, handout in self._leaks(self._holdings()):
            for corpus in self._corpora:
                if not corpus.cause and handout.place.endswith(f" of {corpus.name}"):
                    corpus.cause = f"The answers in {truth.place} are given away by {handout.place}."

    def leaking(self, files: Files) -> set[str]:
        holdings = self._holdings()
        holdings.set_extra_files("the bundle", [File(path, data) for path, data in files.items()])
        hashes = {handout.file.sha256 for _, handout in self._leaks(holdings)}
        return {
            path for path, data in files.items() if data in self._truths or digest(File(path, data)) in hashes
        }

    def _holdings(self) -> Holdings:
        holdings = Holdings()
        for corpus in self._corpora:
            holdings.set_data(corpus.name, corpus.drafts)
            holdings.describe(corpus.name, {"withhold_development": True})
        return holdings

    def _leaks(self, holdings: Holdings) -> list[Pair]:
        pairs = holdings.guarded_pairs()
        self._findings.search(pairs, self._progress)
        return [pair for pair in pairs if self._findings.share(pair)]


def add_extra_files(corpora: Sequence[Planned], contents: Contents, guard: Guard, notes: list[str]) -> None:
    """Teams get all extra files when the first phase opens, so those that only later phases have are left out."""
    parts = {corpus.name: list(_parts(corpus, contents)) for corpus in corpora}
    all_parts = [part for of_corpus in parts.values() for part in of_corpus]
    first_start = min(phase.start for phase, _, _ in all_parts if phase.start)
    early = {data for phase, _, files in all_parts if phase.start == first_start for data in files.values()}
    for corpus in corpora:
        inputs = {outcome.choice.input.data for outcome in corpus.outcomes.values() if outcome.choice.input}
        for path, files in {path: files for _, path, files in parts[corpus.name]}.items():
            if later := [name for name, data in files.items() if data not in early and data not in inputs]:
                notes.append(
                    f"Teams would get {quote(path, 80)} before its phase opens, so these files of it were left out: "
                    f"{_listed(later)}. Add them as extra files when it opens."
                )
            in_time = {name: data for name, data in files.items() if data in early}
            if file := _safe_file(path, in_time, guard, notes):
                _add(corpus, file, notes)


def _parts(corpus: Planned, contents: Contents) -> Iterator[tuple[Phase, str, Files]]:
    """Each by its path. The input is not repeated where it would come early, or under ids that it has lost."""
    inputs = {
        split: outcome.choice.input.data for split, outcome in corpus.outcomes.items() if outcome.choice.input
    }
    rekeyed = {inputs.get(split) for split, draft in corpus.drafts.items() if draft.scorer.release.keys}
    for task in corpus.tasks.values():
        for phase in task.phases:
            for path in (phase.public_data, phase.starting_kit, task.task.input_data):
                is_public = path in (phase.public_data, phase.starting_kit)
                left_out = rekeyed if is_public else set(inputs.values())
                yield (
                    phase,
                    path,
                    {name: data for name, data in contents.part(path).items() if data not in left_out},
                )


def _add(corpus: Planned, file: File, notes: list[str]) -> None:
    if any(known.name == file.name and known.data == file.data for known in corpus.extra_files):
        return
    try:
        extra_files.by_name([*corpus.extra_files, file])
    except Refusal as refusal:
        notes.append(f"{quote(file.name, 80)} was left out. {refusal}")
    else:
        corpus.extra_files.append(file)


def _safe_file(path: str, files: Files, guard: Guard, notes: list[str]) -> File | None:
    if leaking := guard.leaking(files):
        notes.append(
            f"These files of {quote(path, 80)} hold hidden reference data, and were left out: "
            f"{_listed(sorted(leaking))}."
        )
    kept = {name: data for name, data in files.items() if name not in leaking}
    if len(kept) <= 1:
        return next((File(name.rpartition("/")[2], data) for name, data in kept.items()), None)
    file = File(materials.zip_name(path), zips.write(kept.items()))
    if guard.leaking({file.name: file.data}):
        notes.append(
            f"The files of {quote(path, 80)} together hold hidden reference data, and were left out."
        )
        return None
    return file


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_NAMES:,} more" if len(names) > MOST_NAMES else ""
    return ", ".join(quote(name, 80) for name in names[:MOST_NAMES]) + more
