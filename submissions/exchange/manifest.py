"""bakeoff.toml: its keys, and the checks that need no other file."""

import re
import tomllib
from collections import Counter
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AwareDatetime,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from scoring import File, Refusal, limits
from scoring.refusal import naming
from submissions.domain.datasets.sources import Slot
from submissions.domain.organizing.questions import MOST_QUESTIONS
from submissions.domain.rules import schedule, shapes
from submissions.domain.runs.run_ids import clean
from submissions.domain.teams.registration import clean_name, name_key
from submissions.exchange.boards.section import BoardSection, require_listed
from submissions.exchange.manifest_types import (
    UNLIMITED,
    Encoding,
    FilePath,
    FilePaths,
    Language,
    Link,
    OptionalDate,
    OptionalFilePath,
    Prose,
    Section,
    Slug,
    Title,
    as_list,
    checked_by,
)
from submissions.exchange.questions.section import QuestionSection
from submissions.exchange.rounds.section import Quota, RoundSection, RoundSlug
from submissions.models import Role, Split
from submissions.models.datasets.corpus import USUAL_TIME_LIMIT

Read = Callable[[str], File]  # Gets a file that the manifest names.

NAME = "bakeoff.toml"
# tomllib's memory grows with the square of a dotted key's length.
KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\."""
DEEP_KEY = re.compile(rf"(?:^|[\[{{,])(?:{KEY_PART}){{{limits.NESTING}}}", re.ASCII | re.MULTILINE)
# The key of a corpus that names the files of each split and role.
SLOT_KEYS: dict[Slot, str] = {
    (Split.TEST, Role.TRUTH): "truth",
    (Split.TEST, Role.SOURCE): "input",
    (Split.TEST, Role.DOCUMENTS): "documents",
    (Split.TEST, Role.TRAINING): "training",
    (Split.DEVELOPMENT, Role.TRUTH): "development",
    (Split.DEVELOPMENT, Role.SOURCE): "development_input",
    (Split.TEST, Role.SCORER): "scorer",
    (Split.TEST, Role.REQUIREMENTS): "requirements",
    (Split.TEST, Role.TRIAL): "trial_run",
    (Split.DEVELOPMENT, Role.TRIAL): "development_trial_run",
    (Split.TEST, Role.RATINGS): "ratings",
}
PLAIN_WORDS = {
    "missing": "This key is required.",
    "extra_forbidden": "There is no such key.",
    "int_parsing": f'Give a whole number. For a quota with no limit, give "{UNLIMITED}".',
    "timezone_aware": "Give the time a zone, as in 2026-05-17T14:00:00Z or 2026-05-17T23:59:59-12:00.",
    "string_pattern_mismatch": "This has characters that are not allowed. "
    "A slug takes letters, digits, - and _, and a link starts with https://.",
}


class Schedule(Section):
    registration_opens: AwareDatetime
    training_release: AwareDatetime
    test_release: AwareDatetime
    deadline: AwareDatetime
    scores_release: AwareDatetime
    results_public: AwareDatetime
    truth_release: OptionalDate = None
    anonymous_until: OptionalDate = None

    @model_validator(mode="after")
    def in_order(self) -> Self:
        if pair := schedule.out_of_order(dict(self)):
            raise ValueError(f"{pair[0]} is before {pair[1]}.")
        return self


class SpecialQuota(Quota):
    round: RoundSlug
    task: Slug | None = None
    corpus: Slug | None = None
    track: Slug | None = None

    @property
    def corpus_name(self) -> str:
        return f"{self.task}/{self.corpus}" if self.task or self.corpus else ""


class PageSection(Section):
    slug: Annotated[str, StringConstraints(to_lower=True, pattern=r"^[\w-]{1,50}$")]
    title: Annotated[Title, StringConstraints(max_length=60)]
    body: Prose


class CorpusSection(Section):
    task: Slug
    slug: Slug
    title: Title
    language: Language = ""
    encoding: Encoding = ""
    licence: Prose = ""
    options: dict[str, Any] = {}
    rank_by: str = ""
    columns: list[str] = []
    truth: FilePaths = Field(min_length=1)
    input: OptionalFilePath = None
    training: OptionalFilePath = None
    development: FilePaths = []
    development_input: OptionalFilePath = None
    documents: OptionalFilePath = None
    ratings: OptionalFilePath = None
    scorer: OptionalFilePath = None
    requirements: OptionalFilePath = None
    trial_run: OptionalFilePath = None
    development_trial_run: OptionalFilePath = None
    time_limit: Annotated[int, Field(ge=1, le=1_000_000)] = USUAL_TIME_LIMIT
    share_scorer: bool = False
    files: FilePaths = []
    tracks: list[Slug] = []  # An empty list stands for the bakeoff's.
    withhold_development: bool = False
    guidelines: Prose = ""
    guidelines_file: OptionalFilePath = None
    data_link: Link = ""
    link_has_test: bool = False
    correction: Annotated[Prose, StringConstraints(min_length=1)] = "The organizers corrected the data."

    @property
    def name(self) -> str:
        return f"{self.task}/{self.slug}"

    @property
    def all_options(self) -> dict[str, Any]:
        """An edition keeps the ranking metric among its options."""
        return self.options | self.given(["rank_by"])

    def data_files(self) -> dict[Slot, list[str]]:
        """The names in each slot that is not left out."""
        given = self.given(SLOT_KEYS.values())
        return {slot: as_list(given[key]) or [] for slot, key in SLOT_KEYS.items() if key in given}


class RunSection(Section):
    team: Annotated[str, StringConstraints(max_length=80), checked_by(clean_name)]
    task: Slug
    corpus: Slug
    track: Slug
    id: Annotated[str, checked_by(clean)] = "a"
    file: FilePath
    round: RoundSlug | Literal[""] = ""  # By default the corpus's first official round.
    received: AwareDatetime | None = None
    primary: bool = False
    declaration: Prose = ""
    automatic: bool = False

    @property
    def corpus_name(self) -> str:
        return f"{self.task}/{self.corpus}"

    @property
    def entry_key(self) -> tuple[str, ...]:
        return name_key(self.team), self.task, self.corpus, self.track


def _known_shape(shape: str) -> str:
    if shape.lower() not in shapes.SHAPES:
        raise Refusal(f"There is no such shape. The shapes are: {', '.join(shapes.SHAPES)}.")
    return shape.lower()


class Manifest(Section):
    slug: Slug
    title: Title
    description: Prose = ""
    rules: Prose = ""
    approve_by_hand: bool = False
    anonymous: bool = False
    tracks: list[Slug] = Field(["closed", "open"], min_length=1)
    schedule: Schedule
    quotas: dict[RoundSlug, Quota] = {}
    shape: Annotated[str, checked_by(_known_shape)] = shapes.DEFAULT
    listed_rounds: list[RoundSection] = Field([], alias="round")
    live_seed: Annotated[str, StringConstraints(pattern=r"^[!-~]{16,64}$")] | None = None
    corpora: list[CorpusSection] = Field(alias="corpus", min_length=1)
    runs: list[RunSection] = Field([], alias="run")
    pages: list[PageSection] = Field([], alias="page")
    special_quotas: list[SpecialQuota] = Field([], alias="quota")
    boards: list[BoardSection] = Field([], alias="board")
    questions: list[QuestionSection] = Field([], alias="question", max_length=MOST_QUESTIONS)

    def folder_names(self) -> set[str]:
        """The names that may be a folder's, which is then read as its zip."""
        with_scorer = [corpus for corpus in self.corpora if corpus.scorer]
        truths = [name for corpus in with_scorer for name in [*corpus.truth, *corpus.development]]
        return {*truths, *(corpus.scorer or "" for corpus in with_scorer)}

    def file_names(self) -> list[str]:
        data = [name for corpus in self.corpora for names in corpus.data_files().values() for name in names]
        guidelines = [corpus.guidelines_file for corpus in self.corpora if corpus.guidelines_file]
        extra = [name for corpus in self.corpora for name in corpus.files]
        return [*data, *guidelines, *extra, *(run.file for run in self.runs)]

    def with_data_of_shape(self) -> Self:
        """A shape with a development table withholds each development truth, unless its corpus says otherwise."""
        if not shapes.SHAPES[self.shape].withholds_development:
            return self
        corpora = [
            corpus.model_copy(update={"withhold_development": True} | corpus.given(["withhold_development"]))
            for corpus in self.corpora
        ]
        return self.model_copy(update={"corpora": corpora})

    def special_tracks(self) -> dict[str, list[str]]:
        """By the name of each corpus that gives them."""
        return {corpus.name: corpus.tracks for corpus in self.corpora if corpus.given(["tracks"])}

    def require_fit(
        self, tracks: list[str], is_anonymous: bool, special_on_site: dict[str, list[str]] | None = None
    ) -> None:
        """These settings may be left out, and are then the site's."""
        special = (special_on_site or {}) | self.special_tracks()
        special[""] = list(set(tracks).union(*special.values()))  # For a quota that names no corpus.
        if self.schedule.anonymous_until and not is_anonymous:
            raise Refusal("anonymous_until needs anonymous = true.")
        for kind, sections in (("quota", self.special_quotas), ("run", self.runs)):
            places = [(section.corpus_name, section.track) for section in sections]
            for number, (corpus, track) in enumerate(places, 1):
                if track and track not in (special.get(corpus) or tracks):
                    where = f" in {corpus}" if corpus and special.get(corpus) else ""
                    raise Refusal(f"{kind} {number}: There is no track {track}{where}.")

    @model_validator(mode="after")
    def parts_agree(self) -> Self:
        corpora = [corpus.name for corpus in self.corpora]
        for tracks in [self.tracks, *self.special_tracks().values()]:
            _require_distinct("track", tracks)
        _require_distinct("corpus", corpora)
        self._check_special_quotas(corpora)
        for number, run in enumerate(self.runs, 1):
            if run.corpus_name not in corpora:
                raise ValueError(f"run {number}: There is no corpus {run.corpus_name}.")
        _require_distinct("round", [section.slug for section in self.listed_rounds])
        _require_distinct("board", [board.slug for board in self.boards])
        require_listed(self.boards, corpora)
        _require_distinct("question", [question.key for question in self.questions])
        return self

    def _check_special_quotas(self, corpora: list[str]) -> None:
        for number, quota in enumerate(self.special_quotas, 1):
            if quota.corpus_name and quota.corpus_name not in corpora:
                raise ValueError(f"quota {number}: Give the task and the slug of a listed corpus.")
            if not (quota.corpus or quota.track):
                raise ValueError(f"quota {number}: Give a listed track, a corpus or both.")


def _require_distinct(kind: str, names: list[str]) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise ValueError(f"The {kind} {name} is listed twice.")


def parse(file: File) -> Manifest:
    with naming(file.name):
        text = file.decode().content
        if DEEP_KEY.search(text):
            raise Refusal(f"A key nests deeper than the limit of {limits.NESTING} levels.")
        try:
            return Manifest.model_validate(tomllib.loads(text)).with_data_of_shape()
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise Refusal(f"This is not valid TOML: {error}.") from None
        except ValidationError as error:
            raise Refusal("\n".join(map(explain, error.errors()))) from None


def explain(error: Any) -> str:
    """One of pydantic's errors in plain words, with a list's members counted from 1."""
    place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in error["loc"])
    cause = PLAIN_WORDS.get(error["type"], error["msg"].removeprefix("Value error, "))
    return f"{place}: {cause}" if place else cause
