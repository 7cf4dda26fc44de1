"""Data that an earlier release accepted and this one refuses. It is kept until the organizers correct it."""

from dataclasses import asdict, dataclass

from scoring import File
from scoring.tasks.base import Metric
from submissions.domain.datasets import editions, encodings, released_ids
from submissions.domain.datasets.sources import Sources, store_in_role
from submissions.models import Corpus, Edition, Role, Split
from submissions.models.stored_file import store

NO_VERSION = 0  # No scorer has made it.


def why_waiting(cause: str, is_released: bool) -> str:
    """For the dashboard."""
    held_back = "" if is_released else "Teams do not get its input, and "
    waiting = f"{held_back}no run is scored, until you correct the data or its options on the corpus's page."
    return f"This release cannot take the data over as it is. {cause} {waiting[0].upper()}{waiting[1:]}"


@dataclass(frozen=True)
class Unread:
    """A split of an archive, which has files but no tables to keep."""

    sources: Sources
    cause: str

    def save(self, corpus: Corpus, split: Split) -> Edition:
        """Store an edition that has no figures, without making it current."""
        sources = self.sources
        task = corpus.task_class
        earlier = sources.earlier
        keys = earlier.keys if earlier else {}
        files = list(sources.files)
        if earlier and earlier.input:
            files.append((Role.INPUT, File(f"input{earlier.suffix}", earlier.input.encode())))
        # The truth that teams get would need their ids.
        offered = [(role, file) for role, file in files if not (keys and role == Role.TRUTH)]
        copies, _warnings = encodings.make_copies(offered, sources.encoding)
        if keys:
            files.append((Role.KEYS, released_ids.as_file(keys)))
        edition = corpus.editions.create(
            split=split,
            fingerprint=editions.fingerprint(sources, keys, NO_VERSION),
            language=sources.language,
            encoding=sources.encoding,
            options=sources.options,
            pins=sources.pins,
            scorer_version=NO_VERSION,
            refused_by_version=task.version,
            columns=[asdict(Metric(task.ranking, task.ranking, ""))],
            unit=task.row,
            units=0,
            effective_units=0,
            leaks=[why_waiting(self.cause, is_released=bool(earlier and earlier.input))],
            is_rekeyed=bool(keys),
        )
        for role, file in files:
            edition.files.create(role=role, **store_in_role(sources.task, role, file))
        for copy in copies:
            edition.copies.create(
                role=copy.role, number=copy.number, is_local=copy.is_local, **store(copy.file)
            )
        return edition
