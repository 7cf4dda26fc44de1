"""What a task is: it reads files, turns a run into a tally, and turns sums of tallies into metrics."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, fields
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

from scoring import hidden
from scoring.arrays import Bools, Floats, Ints, Numbers
from scoring.formats import lines
from scoring.formats.document import Document
from scoring.formats.records.roles import Roles
from scoring.formats.text import File, Text
from scoring.messages import gettext as _
from scoring.messages import listed
from scoring.reading import Reading
from scoring.refusal import Refusal, quote
from scoring.stats import tallies
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.ranks import Fingerprints
from scoring.stats.tallies import Tally

if TYPE_CHECKING:
    from scoring.programs.evaluation import CustomScorer
    from scoring.tasks.reviews.base import Review
    from scoring.tasks.segments.ratable import RatableItems

Input = TypeVar("Input")
Answers = TypeVar("Answers")
Run = TypeVar("Run")
Value = TypeVar("Value")
Statistics = dict[str, float]
Keys = Mapping[str, str]  # From the truth's ids to those that teams get. Empty if they get the truth's.


@dataclass(frozen=True)
class Metric:
    """Its label and meaning are stored in English, and translated whole where they are shown."""

    key: str
    label: str
    meaning: str
    decimals: int = 4
    of_corpus: bool = False  # The same for every run, so tables state it once.
    lower_is_better: bool = False
    can_rank: bool = True  # A margin of error cannot, for one.
    is_shown: bool = True  # Among a table's columns by default. The ranking metric always is.
    is_rating: bool = False  # A measure of the organizers' ratings, which a run may lack.

    @property
    def sign(self) -> int:
        """Multiplied by this, a higher value is always the better."""
        return -1 if self.lower_is_better else 1

    def format(self, value: float | None) -> str:
        return "–" if value is None else f"{value:.{self.decimals}f}"

    def format_change(self, difference: float | None) -> str:
        return "–" if difference is None else f"{difference:+.{self.decimals}f}".replace("-", "−")

    def format_interval(self, interval: Sequence[float] | None) -> str:
        if not interval:
            return "–"
        low, high = map(self.format, interval)
        if interval[0] < 0:  # A dash between the ends would read as another minus sign.
            return f"[{low}, {high}]"
        return f"{low}–{high}"


def ranking_metric(metrics: Sequence[Metric], key: str) -> Metric:
    """The one that `rank_by` names, in any letter case. Without a name, the first."""
    candidates = [metric for metric in metrics if metric.can_rank and not metric.of_corpus]
    exact = [metric for metric in candidates if key in (metric.key, "")]
    if found := exact or [metric for metric in candidates if metric.key.casefold() == key.casefold()]:
        return found[0]
    cause = _("There is no metric {name} to rank by here. The metrics are: {metrics}.")
    raise Refusal(cause.format(name=quote(key), metrics=listed([metric.key for metric in candidates][:40])))


class InputFile(Enum):
    """Whether organizers provide the input themselves."""

    NEVER = auto()  # It is derived from the truth.
    OPTIONAL = auto()
    REQUIRED = auto()  # Required to run a bakeoff. Scoring alone needs only the truth.


@dataclass(frozen=True)
class Release:
    """What teams get of a test set."""

    input: str
    suffix: str = ".txt"
    keys: Keys = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)  # What the input gives away, for organizers.


@dataclass(frozen=True)
class TestSet:
    __test__ = False  # For pytest, in other packages too.

    truths: Sequence[Text]
    training: Text | None = None
    input: Text | None = None
    roles: Roles = field(default_factory=Roles)
    earlier: Release | None = (
        None  # What teams have been given already, whose ids must stay. Its input may be left blank.
    )
    rows: Ints | None = None  # For a reviewer: the rows that a `Cut` with a `run` has kept.

    @property
    def truth(self) -> Text:
        return self.truths[0]

    def kept(self, by_row: list[Value]) -> list[Value]:
        return by_row if self.rows is None else [by_row[row] for row in self.rows.tolist()]

    def kept_sentences(self, truth: Document) -> Document:
        return truth if self.rows is None else truth.taken(self.rows)


@dataclass(frozen=True)
class Truth(Generic[Answers]):
    """A test set, prepared once for any number of runs."""

    answers: Answers
    input: str  # What participants get. It must hold no trace of the answers.
    weights: Numbers  # How much each row of the tally counts in the ranking metric, such as its words.
    documents: Ints | None = None
    warnings: list[str] = field(default_factory=list)  # For organizers, so they may quote the truth.
    settings: Mapping[str, object] = field(default_factory=dict)  # For the signature, beside the options.
    input_suffix: str = ".txt"
    holds_source: bool = (
        False  # Whether the input came from the truth, in a task that otherwise needs a file.
    )
    # Where making the input takes long or needs more options, this makes it when asked, and may refuse.
    release: Callable[[], Release] | None = None
    parsed_input: Any = None  # What runs are read against, if not what `read_input` makes of `input`.
    signed: str | None = None  # What the signature hashes, if not the truth's text.


@dataclass(frozen=True)
class Cut(Generic[Answers, Run]):
    """A test set cut down to some rows, such as the live share. Nothing in it may reflect the others' answers."""

    answers: Answers
    # It cuts a run down alike. Without it, `answers` still has every row, and the part takes its rows of the tally.
    run: Callable[[Run], Run] | None = None
    signed: Sequence[Numbers | Sequence[object]] = ()  # The part's answers, for its signature to hash.
    weights: Numbers | None = None  # If not the same rows of `Truth.weights`.


def option(default: Value, meaning: str) -> Value:
    """A task's option, with the sentence that explains it on the organizers' form."""
    return field(default_factory=lambda: copy(default), metadata={"meaning": meaning})


@dataclass(frozen=True, kw_only=True)
class Task(ABC, Generic[Input, Answers, Run]):
    """A kind of scoring. The fields that a subclass adds are its options."""

    name: ClassVar[str]
    title: ClassVar[str]
    version: ClassVar[int]  # Raise it whenever the same files would give other figures.
    ranking: ClassVar[str]  # The key of the metric that ranks, unless `rank_by` names another.
    run_format: ClassVar[str]  # One or two sentences that tell participants what to upload.
    row: ClassVar[str] = "sentence"
    many_truths: ClassVar[bool] = False
    input_file: ClassVar[InputFile] = InputFile.NEVER
    baseline_method: ClassVar[str | None] = None
    topline_method: ClassVar[str | None] = None
    mapping_option: ClassVar[str | None] = None  # The option, if any, that reads one type as another.
    # Metrics that come with a margin of error, each with its margin's key. They decide which runs overlap.
    margins: ClassVar[Mapping[str, str]] = {}
    # Keys of `statistics` that say how hard a corpus is. A bakeoff's overview gives each a column.
    difficulty: ClassVar[Sequence[Metric]] = ()
    # The most memory that a prepared test set takes for each character of its truth and input.
    bytes_per_character: ClassVar[int] = 10
    # "labels", "tags" or "types", if the answers come from a closed set. Teams see it, and the check uses it.
    answer_kind: ClassVar[str | None] = None
    # Whether an organizer's code scores it. Then a run may be a zip, and its interval takes longer than its score.
    takes_scorer: ClassVar[bool] = False
    compared: ClassVar[str | None] = None  # What a comparison counts as won or lost, if not the rows.
    # Whether a run is read as a text for each row, which people can rate. Then it has `ratable_items`.
    is_ratable: ClassVar[bool] = False

    language: str = ""
    roles: Roles = field(default_factory=Roles)
    rank_by: str = ""

    @property
    def ranking_columns(self) -> int | None:
        """How many leading columns of the tally the metric `ranking` reads, if not all."""
        return None

    @property
    def held_bytes(self) -> int:
        """The memory that the task itself takes, as one with a scorer does."""
        return 0

    @property
    def respells_answers(self) -> bool:
        """Whether answers that differ only in letter case or form are the same."""
        return True

    @abstractmethod
    def prepare(self, test_set: TestSet) -> Truth[Answers]:
        """Read the truth, and derive the input from it."""

    @abstractmethod
    def read_input(self, text: str) -> Input: ...

    @abstractmethod
    def read_run(self, text: str, test_input: Input, notices: list[str]) -> Run:
        """Check a run against the input. It sees no answers, so its messages cannot leak any."""

    @abstractmethod
    def tally(self, answers: Answers, run: Run, notices: list[str]) -> Tally:
        """The run's counts, one row a sentence. Notices added here are as secret as the score."""

    @abstractmethod
    def compute(self, answers: Answers, sums: Floats) -> Mapping[str, Floats]:
        """Each metric, where sums[i] is an array of sums of the tally's column i. NaN means undefined."""

    @abstractmethod
    def describe(self, answers: Answers) -> Sequence[Metric]:
        """The metrics, in the order of a table's columns."""

    def with_scorer(self, scorer: "File | CustomScorer") -> Self:
        raise Refusal(_("The task {task} takes no scorer. The task custom does.").format(task=self.name))

    def settled(self, test_set: TestSet, encoding: str | None) -> Self:
        """The same, with what only the test set can tell."""
        return self

    def without_intervals(self) -> Self:
        """For a task whose intervals are slow."""
        return self

    def resampled(self, answers: Answers, bootstrap: Bootstrap) -> tuple[Answers, Bootstrap]:
        """How the rows are resampled, and the answers for that."""
        return answers, bootstrap

    def read_file(
        self, run: File, text_of: Callable[[bytes], str], test_input: Input, notices: list[str]
    ) -> Run:
        """For a task whose runs are not always one text."""
        return self.read_run(text_of(run.data), test_input, notices)

    def admit(self, run: Run, notices: list[str]) -> None:
        """A last check, which a run that a site has admitted is spared."""

    def measure(self, answers: Answers, sums: Floats) -> Floats:
        """The metric `ranking` alone. Tests call it for many trials, so a task may give a quicker way."""
        return self.compute(answers, sums)[self.ranking]

    def measure_of(self, key: str, answers: Answers, sums: Floats) -> Floats:
        """Any one metric. A task with many may give a quicker way than computing them all."""
        return self.measure(answers, sums) if key == self.ranking else self.compute(answers, sums)[key]

    def replicates_of(self, key: str, answers: Answers, sums: Floats) -> Floats:
        """A metric in each resample. The first of the sums is the whole test set's, as rare classes need."""
        return self.measure_of(key, answers, sums[:, 1:])

    def fingerprints(self, key: str, answers: Answers, units: Tally) -> Fingerprints | None:
        """For a task whose rows depend on each other: what shows in which units two runs really differ."""
        return None

    def leads(self, key: str, answers: Answers, first: Tally, second: Tally) -> Floats | None:
        """For the same: by row, above 0 where the first run wins and below 0 where it loses."""
        return None

    def more_run_lines(self, test_input: Input) -> int:
        """How many lines a run may have beyond the limit that the input's length sets."""
        return 0

    def part_of(self, answers: Answers, tally: Tally, is_inside: Bools) -> Tally:
        """The tally of some rows alone, with zeros in the others. It is for a task whose rows depend on each other."""
        return tallies.only(tally, is_inside)

    def row_names(self, answers: Answers, test_input: Input) -> Sequence[str] | None:
        """What teams know each row by: its id, or else its text. Without names, the live share goes by position."""
        return list(test_input.sentence_texts()) if isinstance(test_input, Document) else None

    def cut(self, answers: Answers, rows: Ints) -> Cut[Answers, Run]:
        """The default is right if each row of a tally, and the list of metrics, ignore the other rows' answers."""
        return Cut(answers)

    def reviewer(self, test_set: TestSet, answers: Answers) -> "Callable[[Run], Review]":
        """A function that says where a run is wrong. By default a task has only its scores to show."""
        from scoring.tasks.reviews.base import Review

        return lambda run: Review()

    def ratable_items(self, test_set: TestSet, answers: Answers) -> "RatableItems":
        raise NotImplementedError

    def baseline(self, training: Text, test_input: Input) -> str:
        """A run by the simplest method. With the truth for training it is the topline."""
        raise Refusal(_("The task {task} has no baseline.").format(task=self.name))

    def baseline_from_input(self, test_input: Input) -> str | None:
        """For a task whose baseline needs no training data, where this input has one."""
        return None

    def sample(self, test_input: Input) -> str | None:
        """A valid run that knows nothing, for a corpus without a baseline."""
        return None

    def sample_with(self, test_input: Input, answer: str) -> str | None:
        """The same, for a task in which every item needs one of the set of answers."""
        return self.sample(test_input)

    def answers_in(self, corpus: Text) -> Iterable[str]:
        """With an `answer_kind`: the answers of a truth or of training data."""
        return ()

    def fitted(self, run: Run, answers: Sequence[str]) -> Run:
        """With an `answer_kind`: the run as it reads in the light of the set, where "a b" may be one or two."""
        return run

    def answers_given(self, run: Run) -> Mapping[str, int]:
        """With an `answer_kind`: how often a run gives each answer."""
        return {}

    def reading(self, test_set: TestSet) -> Reading:
        """How the truth is read. A role that is not settled is left out, so that it can be chosen."""
        return Reading.of_lines(test_set.truth.content)

    def hides(self, test_set: TestSet) -> Sequence[hidden.Hidden]:
        """The answers that no download may hold. By default they are the truth's lines."""
        return [hidden.Texts([lines.split(truth.content)]) for truth in test_set.truths]

    def truth_with_keys(self, truth: Text, keys: Keys) -> str:
        """For a task that gives items new ids: the truth as teams get it later."""
        return truth.content

    def has_baseline(self, training: Text) -> bool:
        return self.baseline_method is not None

    def statistics(self, corpus: Text, training: Text | None) -> Statistics:
        """Counts that describe a corpus, under keys such as word_types."""
        return {}

    def settings(self) -> dict[str, object]:
        """What the signature says of how runs are scored."""
        return {name: getattr(self, name) for name in self.option_meanings()}

    @classmethod
    def frozen_options(cls, options: Mapping[str, object], signed: Mapping[str, str]) -> dict[str, object]:
        """Where a default depends on what is installed: the options that keep what an earlier signature says."""
        return {}

    @classmethod
    def margins_for(cls, ranking: str) -> Mapping[str, str]:
        """The margins belong to the task's own ranking. Under another, its bootstrap intervals decide."""
        return cls.margins if ranking == cls.ranking else {}

    @classmethod
    def option_meanings(cls) -> dict[str, str]:
        options = [
            declared for declared in fields(cls) if declared.name not in ("language", "roles", "rank_by")
        ]
        return {declared.name: declared.metadata.get("meaning", "") for declared in options}
