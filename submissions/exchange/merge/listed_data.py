"""The files that a manifest lists for a corpus, as its editions will have them."""

from collections.abc import Iterator

from scoring import File, limits
from scoring.formats.kinds import packed
from scoring.tasks import find_task
from submissions.domain.datasets.sources import Slot, as_named
from submissions.exchange.manifest import CorpusSection, Manifest, Read
from submissions.exchange.rounds import planning
from submissions.models import Bakeoff, Role, Split

MOST_TRUTHS = 1000  # In one zip. The task refuses far fewer, with its own message.


def by_slot(section: CorpusSection, read: Read) -> dict[Slot, list[File]]:
    """Only the slots that it gives. The truths of an organizer's own scorer may come as a zip or a folder."""
    files = {}
    for (split, role), names in section.data_files().items():
        of_slot = [read(name) for name in names]
        if role == Role.TRUTH and find_task(section.task).takes_scorer:
            budget = packed.Budget(4 * limits.FILE_BYTES, MOST_TRUTHS, limits.FILE_BYTES)
            of_slot = packed.unpack(of_slot, budget)
        files[split, role] = as_named(section.task, role, of_slot)
    return files


def first_runs(
    bakeoff: Bakeoff | None, manifest: Manifest, section: CorpusSection
) -> Iterator[tuple[Slot, str]]:
    """The file of the corpus's first listed run on each split. It stands in for a trial run that is not given."""
    if not find_task(section.task).takes_scorer:
        return
    split_of_round = {round.slug: round.data for round in planning.rounds_for(manifest, bakeoff)}
    runs = [run for run in manifest.runs if run.corpus_name == section.name]
    for split in Split:
        if first := next((run for run in runs if split_of_round[run.round] == split), None):
            yield (split, Role.TRIAL), first.file
