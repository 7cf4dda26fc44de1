"""bakeoff.toml: its keys, and the checks that need no other file."""

import tomllib
from collections import Counter
from collections.abc import Callable
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from scoring import File, Refusal
from scoring.formats.text import codec_name
from scoring.refusal import naming
from submissions.domain.datasets.sources import Slot
from submissions.domain.rules import schedule
from submissions.domain.runs.run_ids import clean
from submissions.domain.teams.registration import clean_name, name_key
from submissions.models import Role, Round, Split

NAME = "bakeoff.toml"
# The key of a corpus that names the files of each split and role.
SLOT_KEYS: dict[Slot, str] = {
    (Split.TEST, Role.TRUTH): "truth",
    (Split.TEST, Role.SOURCE): "input",
    (Split.TEST, Role.DOCUMENTS): "documents",
    (Split.TEST, Role.TRAINING): "training",
    (Split.DEVELOPMENT, Role.TRUTH): "development",
    (Split.DEVELOPMENT, Role.SOURCE): "development_input",
}


def _checked_by(rule: Callable[[str], str]) -> AfterValidator:
    def validate(value: str) -> str:
        try:
            return rule(value)
        except Refusal as refusal:
            raise ValueError(refusal.cause) from None

    return AfterValidator(validate)


def _as_list(names: Any) -> Any:
    """One name may stand for a list of one."""
    return [names] if isinstance(names, str) else names


Slug = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,49}$")]
Title = Annotated[str, StringConstraints(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")]
Prose = Annotated[str, StringConstraints(max_length=100_000, pattern=r"^[^\x00]*$")]
Link = Annotated[str, StringConstraints(max_length=500, pattern=r"^(https?://[^\s\x00]+)?$")]
Limit = Annotated[int, Field(ge=0, le=1_000_000)]
FilePath = Annotated[str, StringConstraints(min_length=1, pattern=r"^[^\x00]*$")]
FilePaths = Annotated[list[FilePath], BeforeValidator(_as_list)]
PLAIN_WORDS = {
    "missing": "This key is required.",
    "extra_forbidden": "There is no such key.",
    "timezone_aware": "Give the time a zone, as in 2026-05-17T14:00:00Z or 2026-05-17T23:59:59-12:00.",
    "string_pattern_mismatch": "This has characters that are not allowed. "
    "A slug takes letters, digits, - and _, and a link starts with https://.",
}


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class Schedule(Section):
    registration_opens: AwareDatetime
    training_release: AwareDatetime
    test_release: AwareDatetime
    deadline: AwareDatetime
    scores_release: AwareDatetime
    results_public: AwareDatetime
    truth_release: AwareDatetime | None = None
    anonymous_until: AwareDatetime | None = None

    @model_validator(mode="after")
    def in_order(self) -> Self:
        if pair := schedule.out_of_order(dict(self)):
            raise ValueError(f"{pair[0]} is before {pair[1]}.")
        return self


class Quota(Section):
    daily: Limit | None = None
    total: Limit | None = None


class SpecialQuota(Quota):
    round: Round
    task: Slug | None = None
    corpus: Slug | None = None
    track: Slug | None = None


class PageSection(Section):
    slug: Annotated[str, StringConstraints(to_lower=True, pattern=r"^[\w-]{1,50}$")]
    title: Annotated[Title, StringConstraints(max_length=60)]
    body: Prose


class CorpusSection(Section):
    task: Slug
    slug: Slug
    title: Title
    language: Annotated[str, StringConstraints(max_length=35, pattern=r"^[A-Za-z0-9_-]*$")] = ""
    encoding: Annotated[str, _checked_by(codec_name)] = ""
    licence: Prose = ""
    options: dict[str, Any] = {}
    truth: FilePaths = Field(min_length=1)
    input: FilePath | None = None
    training: FilePath | None = None
    development: FilePaths = []
    development_input: FilePath | None = None
    documents: FilePath | None = None
    withhold_development: bool = False
    guidelines: Prose = ""
    guidelines_file: FilePath | None = None
    data_link: Link = ""
    link_has_test: bool = False
    correction: Annotated[Prose, StringConstraints(min_length=1)] = "The organizers corrected the data."

    def data_files(self) -> list[tuple[Slot, str]]:
        files = []
        for slot, key in SLOT_KEYS.items():
            names = _as_list(getattr(self, key)) or []
            files += [(slot, name) for name in names]
        return files


class RunSection(Section):
    team: Annotated[str, StringConstraints(max_length=80), _checked_by(clean_name)]
    task: Slug
    corpus: Slug
    track: Slug
    id: Annotated[str, _checked_by(clean)] = "a"
    file: FilePath
    round: Round = Round.EVALUATION
    received: AwareDatetime | None = None
    primary: bool = False
    declaration: Prose = ""
    automatic: bool = False

    @property
    def entry_key(self) -> tuple[str, ...]:
        return name_key(self.team), self.task, self.corpus, self.track


class Manifest(Section):
    slug: Slug
    title: Title
    description: Prose = ""
    rules: Prose = ""
    approve_by_hand: bool = False
    anonymous: bool = False
    tracks: list[Slug] = Field(["closed", "open"], min_length=1)
    schedule: Schedule
    quotas: dict[Round, Quota] = {}
    corpora: list[CorpusSection] = Field(alias="corpus", min_length=1)
    runs: list[RunSection] = Field([], alias="run")
    pages: list[PageSection] = Field([], alias="page")
    special_quotas: list[SpecialQuota] = Field([], alias="quota")

    def file_names(self) -> list[str]:
        data = [name for corpus in self.corpora for _, name in corpus.data_files()]
        guidelines = [corpus.guidelines_file for corpus in self.corpora if corpus.guidelines_file]
        return [*data, *guidelines, *(run.file for run in self.runs)]

    @model_validator(mode="after")
    def parts_agree(self) -> Self:
        corpora = [f"{corpus.task}/{corpus.slug}" for corpus in self.corpora]
        _require_distinct("track", self.tracks)
        _require_distinct("corpus", corpora)
        if self.schedule.anonymous_until and not self.anonymous:
            raise ValueError("anonymous_until needs anonymous = true.")
        self._check_special_quotas(corpora)
        self._check_runs(corpora)
        return self

    def _check_special_quotas(self, corpora: list[str]) -> None:
        for number, quota in enumerate(self.special_quotas, 1):
            if (quota.task or quota.corpus) and f"{quota.task}/{quota.corpus}" not in corpora:
                raise ValueError(f"quota {number}: Give the task and the slug of a listed corpus.")
            has_unknown_track = quota.track is not None and quota.track not in self.tracks
            if has_unknown_track or not (quota.corpus or quota.track):
                raise ValueError(f"quota {number}: Give a listed track, a corpus or both.")

    def _check_runs(self, corpora: list[str]) -> None:
        run_keys = set()
        entries_with_primary = set()
        for number, run in enumerate(self.runs, 1):
            if f"{run.task}/{run.corpus}" not in corpora:
                raise ValueError(f"run {number}: There is no corpus {run.task}/{run.corpus}.")
            if run.track not in self.tracks:
                raise ValueError(f"run {number}: There is no track {run.track}.")
            run_key = (run.entry_key, run.round, run.id)
            if run_key in run_keys:
                raise ValueError(f"run {number}: The team {run.team} has another run with the id {run.id}.")
            run_keys.add(run_key)
            if run.primary:
                if run.entry_key in entries_with_primary or run.round != Round.EVALUATION:
                    raise ValueError(f"run {number}: An entry has one primary run, in the evaluation round.")
                entries_with_primary.add(run.entry_key)


def _require_distinct(kind: str, names: list[str]) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise ValueError(f"The {kind} {name} is listed twice.")


def parse(file: File) -> Manifest:
    with naming(file.name):
        try:
            return Manifest.model_validate(tomllib.loads(file.decode().content))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise Refusal(f"This is not valid TOML: {error}.") from None
        except ValidationError as error:
            raise Refusal("\n".join(map(explain, error.errors()))) from None


def explain(error: Any) -> str:
    """One of pydantic's errors in plain words, with a list's members counted from 1."""
    place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in error["loc"])
    cause = PLAIN_WORDS.get(error["type"], error["msg"].removeprefix("Value error, "))
    return f"{place}: {cause}" if place else cause
