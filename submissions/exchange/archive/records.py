"""archive.json: what an archive holds beside its manifest. A record's fields have the names of its model's."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, PlainSerializer, StringConstraints

from submissions import models
from submissions.exchange.manifest_types import FilePath, Link, Prose, Slug
from submissions.exchange.merge.history import History
from submissions.exchange.rounds.section import RoundSlug
from submissions.models import Approval, Failure
from submissions.models.runs import run_id

NAME = "archive.json"
FORMAT = 2


def _line(longest: int) -> StringConstraints:
    return StringConstraints(max_length=longest, pattern=r"^[^\x00]*$")


def edition_key(edition: models.Edition) -> str:
    """TASK/SLUG/SPLIT, and then the part if it is one."""
    return "/".join(filter(None, [str(edition.corpus), edition.split, edition.part]))


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", from_attributes=True)


class Figures(Record):
    metrics: dict[str, float | None]
    intervals: dict[str, list[float]]


class Note(Record):
    text: Prose
    translations: dict[str, Prose]


class ExtraRow(Record):
    mapping: dict[str, str]
    reason: Prose


class RunFields(Record):
    round: RoundSlug
    label: Annotated[str, StringConstraints(pattern=f"^{run_id.STORED.pattern}$")]
    file_name: Annotated[str, _line(200)]
    sha256: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
    received_at: AwareDatetime
    declaration: Prose
    notices: list[Prose]
    withdrawn_at: AwareDatetime | None
    is_automatic: bool
    is_extra: bool
    is_disqualified: bool
    is_track_fixed: bool
    # Format 1 lacks these.
    is_by_organizers: bool = False
    is_void: bool = False
    is_misfit: bool = False
    failure: Failure | Literal[""] = ""
    home_track: Slug | Literal[""] = ""
    home_label: Annotated[str, StringConstraints(pattern=f"^({run_id.STORED.pattern})?$")] = ""


class Run(Record):
    number: Annotated[int, Field(gt=0, lt=2**62)]  # In the address of its page. Later runs have higher ones.
    file: FilePath
    fields: RunFields
    has_failed: bool
    notes: list[Note]
    score: Figures | None
    extra_row: ExtraRow | None
    extra_score: Figures | None
    # Where its round has a live share, the scores above are the final ones.
    live_score: Figures | None = None
    live_extra_score: Figures | None = None


class EntryFields(Record):
    track: Slug
    created_at: AwareDatetime
    has_left: bool
    extra_attempts: dict[RoundSlug, int]
    primary_labels: dict[RoundSlug, Annotated[str, _line(8)]]


class Entry(Record):
    corpus: str  # TASK/SLUG
    fields: EntryFields
    runs: list[Run]


class Agreement(Record):
    licence: Prose
    accepted_at: AwareDatetime | None
    earlier_use: Prose


class TeamFields(Record):
    number: Annotated[int, Field(gt=0, lt=2**31)]
    name: Annotated[str, _line(80)]
    affiliation: Annotated[str, _line(200)]
    description: Prose
    paper_url: Link
    approval: Approval
    decline_reason: Prose
    exclusion_note: Annotated[str, _line(500)] = ""  # Format 1 lacks it.
    extensions: dict[RoundSlug, Annotated[AwareDatetime, PlainSerializer(datetime.isoformat)]]
    created_at: AwareDatetime


class Team(Record):
    fields: TeamFields
    country: Annotated[str, _line(2)]
    members: list[Annotated[str, _line(254)]]  # Addresses, with the primary contact's first.
    agreements: dict[str, Agreement]
    entries: list[Entry]


class Answer(Record):
    question: Slug
    team: int  # Its number.
    entry: str | None  # TASK/SLUG/TRACK
    run: int | None  # Its number.
    value: Annotated[Prose, StringConstraints(min_length=1)]
    file: FilePath | None
    may_be_shown: bool
    given_at: AwareDatetime


class AnnouncementFields(Record):
    title: Annotated[str, _line(300)]
    body: Prose
    created_at: AwareDatetime
    is_mailed: bool


class Announcement(Record):
    fields: AnnouncementFields
    corrects: str | None


class InquiryFields(Record):
    asked_at: AwareDatetime
    text: Prose
    answer: Prose
    answered_at: AwareDatetime | None
    public_text: Prose
    published_at: AwareDatetime | None
    corrected_at: AwareDatetime | None


class Inquiry(Record):
    fields: InquiryFields
    team: int | None  # Its number. None if it has been deleted.


class LogEntry(Record):
    at: AwareDatetime
    actor: Annotated[str, _line(254)]
    text: Prose


class Edition(Record):
    """What a split has beside its corpus's keys in the manifest."""

    options: dict[str, Any]
    input: FilePath | None  # As teams have it. None if it is not released.
    keys: FilePath | None  # From the truth's ids to the input's, where they differ.
    pins: Prose = ""  # The version of each package of an organizer's own scorer.


class LiveShare(Record):
    fraction: Annotated[float, Field(gt=0, lt=1)]
    by_position: bool
    choice: FilePath  # Which rows are live. After a correction, the seed alone would not give them.


class Archive(Record):
    format: Literal[1, 2]
    written_at: AwareDatetime
    is_published: bool
    zones: dict[str, str]
    round_zones: dict[RoundSlug, dict[Literal["opens", "closes", "scores", "table"], str]] = {}
    is_seed_given: bool = False
    live_shares: dict[str, LiveShare] = {}  # By TASK/SLUG.
    signatures: dict[str, str]  # By `edition_key`, as the references are.
    references: dict[str, dict[str, Figures]]
    editions: dict[str, Edition] = {}  # Format 1 lacks them.
    teams: list[Team]
    answers: list[Answer] = []  # Format 1 lacks them.
    announcements: list[Announcement]
    inquiries: list[Inquiry] = []  # Format 1 lacks them.
    log: list[LogEntry]
    loaded_values: History | None = None  # Format 1 lacks it.
