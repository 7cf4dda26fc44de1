"""What a starter kit has of an organizer's own scorer."""

from dataclasses import dataclass, field

from submissions.domain.datasets.downloads import Offer, OfferedFile
from submissions.domain.datasets.programs import packages, sharing, truth_names
from submissions.models import Corpus, Role, Split, StoredFile

FOLDER = "scorer"


@dataclass
class KitScorer:
    contents: dict[str, bytes | StoredFile] = field(default_factory=dict)  # By their paths in the kit.
    arguments: list[str] = field(default_factory=list)  # Of a command. Empty if teams do not get the scorer.
    truth_folders: dict[str, str] = field(default_factory=dict)  # By split, for a scoring program.


def of(corpus: Corpus, offers: list[Offer]) -> KitScorer:
    """Only the files that the scorer itself sees are given out, and not the rest of the zip that it came in."""
    code = sharing.shared_code(corpus)
    edition = corpus.edition(Split.TEST)
    if code is None or edition is None:
        return KitScorer()
    kit = KitScorer({f"{FOLDER}/{path}": data for path, data in code.files.items()})
    kit.arguments = ["--scorer", f"{FOLDER}/{code.script}" if list(code.files) == [code.script] else FOLDER]
    if edition.pins:
        kit.contents[packages.NAME] = edition.pins.encode()
        kit.arguments += ["--requirements", packages.NAME]
    if code.command:
        _add_named_truths(kit, offers)
    return kit


def _add_named_truths(kit: KitScorer, offers: list[Offer]) -> None:
    """A program finds its truths by the names that the organizers gave them."""
    for offer in offers:
        if isinstance(offer, OfferedFile) and offer.role == Role.TRUTH:
            edition = offer.copy.edition
            stored = edition.files.filter(role=Role.TRUTH)[offer.copy.number - 1]
            folder = kit.truth_folders.setdefault(edition.split, f"{edition.split}-ref")
            kit.contents[f"{folder}/{truth_names.in_ref(stored.file_name)}"] = offer.copy
