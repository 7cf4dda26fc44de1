"""bakeoff.toml: its keys, and the checks that need no other file."""

import tomllib
from collections import Counter
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    StringConstraints,
    ValidationError,
    model_validator,
)

from scoring import File, Refusal
from scoring.formats.text import codec_name
from scoring.refusal import naming
from submissions.domain.intake import clean_label
from submissions.domain.registration import clean_name, name_key
from submissions.models import Round


def _checked_by(rule: Any) -> AfterValidator:
    def validate(value: str) -> Any:
        try:
            return rule(value)
        except Refusal as refusal:
            raise ValueError(refusal.cause) from None

    return AfterValidator(validate)


Slug = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,49}$")]
Title = Annotated[str, StringConstraints(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")]
Prose = Annotated[str, StringConstraints(max_length=100_000, pattern=r"^[^\x00]*$")]
FilePath = Annotated[str, StringConstraints(min_length=1, pattern=r"^[^\x00]*$")]
FilePaths = Annotated[
    list[FilePath], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
]
PLAIN_WORDS = {
    "missing": "This key is required.",
    "extra_forbidden": "There is no such key.",
    "timezone_aware": "Give the time a zone, as in 2026-05-17T14:00:00Z or 2026-05-17T23:59:59-12:00.",
    "string_pattern_mismatch": "This has characters that are not allowed. A slug takes letters, digits, - and _.",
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

    @model_validator(mode="after")
    def in_order(self) -> Self:
        *fixed, truth_release = self
        for (earlier, start), (later, end) in [
            *pairwise(fixed),
            (("scores_release", self.scores_release), truth_release),
        ]:
            if end and end < start:
                raise ValueError(f"{later} is before {earlier}.")
        return self


class Quota(Section):
    daily: NonNegativeInt | None = None
    total: NonNegativeInt | None = None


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


class RunSection(Section):
    team: Annotated[str, StringConstraints(max_length=80), _checked_by(clean_name)]
    task: Slug
    corpus: Slug
    track: Slug
    id: Annotated[str, _checked_by(clean_label)] = "a"
    file: FilePath
    round: Round = Round.EVALUATION
    received: AwareDatetime | None = None
    primary: bool = False
    declaration: Prose = ""

    @property
    def entry_key(self) -> tuple[str, ...]:
        return name_key(self.team), self.task, self.corpus, self.track


class Manifest(Section):
    slug: Slug
    title: Title
    description: Prose = ""
    tracks: list[Slug] = Field(["closed", "open"], min_length=1)
    schedule: Schedule
    quotas: dict[Round, Quota] = {}
    corpora: list[CorpusSection] = Field(alias="corpus", min_length=1)
    runs: list[RunSection] = Field([], alias="run")

    @model_validator(mode="after")
    def parts_agree(self) -> Self:
        corpora = [f"{corpus.task}/{corpus.slug}" for corpus in self.corpora]
        for kind, names in (("track", self.tracks), ("corpus", corpora)):
            if repeated := [name for name, times in Counter(names).items() if times > 1]:
                raise ValueError(f"The {kind} {repeated[0]} is listed twice.")
        seen, with_primary = set(), set()
        for number, run in enumerate(self.runs, 1):
            if f"{run.task}/{run.corpus}" not in corpora:
                raise ValueError(f"run {number}: There is no corpus {run.task}/{run.corpus}.")
            if run.track not in self.tracks:
                raise ValueError(f"run {number}: There is no track {run.track}.")
            if (run.entry_key, run.round, run.id) in seen:
                raise ValueError(f"run {number}: The team {run.team} has another run with the id {run.id}.")
            if run.primary and (run.entry_key in with_primary or run.round != Round.EVALUATION):
                raise ValueError(f"run {number}: An entry has one primary run, in the evaluation round.")
            seen.add((run.entry_key, run.round, run.id))
            if run.primary:
                with_primary.add(run.entry_key)
        return self


def parse(file: File) -> Manifest:
    with naming(file.name):
        try:
            return Manifest.model_validate(tomllib.loads(file.decode().content))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise Refusal(f"This is not valid TOML: {error}.") from None
        except ValidationError as error:
            raise Refusal("\n".join(map(_explain, error.errors()))) from None


def _explain(error: Any) -> str:
    place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in error["loc"])
    cause = PLAIN_WORDS.get(error["type"], error["msg"].removeprefix("Value error, "))
    return f"{place}: {cause}" if place else cause
