"""How each corpus stands, for the preview of several."""

from dataclasses import dataclass
from functools import cached_property

from scoring import languages
from scoring.reading import Reading
from submissions.domain.corrections import preview, proposals
from submissions.domain.datasets import readings
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Edition, Job, Revision, Run, Split, StoredFile
from submissions.web.organizer.data import shown_reading
from submissions.web.organizer.data.files_form import FILES


@dataclass(frozen=True)
class Row:
    """It describes the proposed data if there is any, and otherwise what is in force."""

    organizer: Viewer
    corpus: Corpus

    @cached_property
    def revision(self) -> Revision | None:
        revision = proposals.pending(self.corpus)
        if revision:
            revision.corpus = self.corpus  # It has its editions loaded already.
        return revision

    @property
    def latest(self) -> Revision | Edition | None:
        return self.revision or self.corpus.edition(Split.TEST)

    @property
    def job(self) -> Job | None:
        return self.revision.job if self.revision else None

    @property
    def is_working(self) -> bool:
        return self.job is not None and not self.job.is_finished

    @property
    def is_refused(self) -> bool:
        return self.job is not None and self.job.has_failed

    @property
    def is_previewed(self) -> bool:
        return self.job is not None and self.job.is_done

    @property
    def is_ready(self) -> bool:
        return self.is_previewed and not self.irreplaceable

    @cached_property
    def irreplaceable(self) -> list[Run]:
        if self.revision is None or not self.revision.misfits:
            return []
        return proposals.irreplaceable(self.revision, self.organizer)

    @cached_property
    def editions(self) -> list[Edition]:
        """The test data comes first."""
        if self.revision is None:
            current = [self.corpus.edition(Split.TEST), self.corpus.edition(Split.DEVELOPMENT)]
            return [edition for edition in current if edition]
        return list(self.revision.editions.order_by("-split")) if self.is_previewed else []

    @property
    def shown_editions(self) -> list[shown_reading.ShownEdition]:
        return [shown_reading.of_edition(edition) for edition in self.editions]

    @property
    def leaks(self) -> list[str]:
        return [leak for edition in self.editions for leak in edition.leaks]

    @property
    def warnings(self) -> list[str]:
        return [warning for edition in self.editions for warning in edition.warnings]

    @cached_property
    def reading(self) -> Reading | None:
        if self.revision:
            return None if self.is_working else readings.of_revision(self.revision)
        return readings.of_edition(self.editions[0]) if self.editions else None

    @property
    def truth(self) -> shown_reading.ShownReading | None:
        return shown_reading.ShownReading(self.reading) if self.reading else None

    @property
    def language(self) -> str:
        return languages.name_of(self.latest.language) if self.latest else ""

    @property
    def files(self) -> list[tuple[str, StoredFile]]:
        by_slot = proposals.latest_files(self.corpus)
        return [(FILES[slot][0], file) for slot, files in by_slot.items() for file in files]

    @cached_property
    def corrections(self) -> list[preview.Preview]:
        """For each split whose data in force would be replaced."""
        if not (self.revision and self.is_previewed and self.corpus.edition(Split.TEST)):
            return []
        return [of_split for of_split in preview.by_split(self.organizer, self.revision) if of_split.old]
