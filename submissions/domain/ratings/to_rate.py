"""The table of items that raters get: every primary run's outputs, beside the sources and the references."""

from collections.abc import Iterator, Sequence

from scoring.ratings.scorer import ItemScorer
from submissions.domain.common.ordering import natural
from submissions.domain.datasets.sources import Sources
from submissions.domain.ratings import run_names
from submissions.domain.ratings.run_keys import RunKeys
from submissions.domain.ratings.run_names import NARROWING_COLUMNS, Finder, NamedRun
from submissions.domain.results import overview
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Edition, Split

Rows = list[list[str]]


def ratable_edition(corpus: Corpus) -> Edition | None:
    edition = corpus.edition(Split.TEST)
    return edition if edition and corpus.task_class.is_ratable and not edition.is_outdated else None


def primary_run_numbers(organizer: Viewer, corpus: Corpus) -> list[int]:
    tables = [
        table for table in overview.official_tables(organizer, corpus) if table.round.data == Split.TEST
    ]
    return [row.number for table in tables for row in table.rows if row.primary and row.number]


def table(organizer: Viewer, edition: Edition) -> Iterator[Rows]:
    """The header, and then the rows of one run at a time. Taking them needs no database."""
    primary_numbers = primary_run_numbers(organizer, edition.corpus)
    keys = RunKeys(edition.corpus)
    primary_keys = {keys.by_number[number] for number in primary_numbers}
    all_runs = run_names.on_site(organizer, edition.corpus, keys)
    # The order of the scores could sway the raters.
    runs = [run for run in all_runs if run.key in primary_keys]
    runs.sort(key=lambda run: (natural(run.team), run.round, run.track))
    scorer = Sources.of(edition).without_ratings().make(ItemScorer)
    return _rows(scorer, runs, _needed_columns(runs, Finder(all_runs)))


def _needed_columns(runs: Sequence[NamedRun], finder: Finder) -> Sequence[str]:
    def tells_apart(columns: Sequence[str], run: NamedRun) -> bool:
        return len(finder.fitting(run.team, run.label, **{name: getattr(run, name) for name in columns})) == 1

    fewer: list[Sequence[str]] = [(), ("track",), ("round",)]
    enough = (columns for columns in fewer if all(tells_apart(columns, run) for run in runs))
    return next(enough, NARROWING_COLUMNS)


def _rows(scorer: ItemScorer, runs: Sequence[NamedRun], columns: Sequence[str]) -> Iterator[Rows]:
    items = scorer.items
    yield [["team", "run", *columns, "item", *items.texts, "output"]]
    for run in runs:
        name = [run.team, run.label, *(getattr(run, column) for column in columns)]
        by_item = zip(items.names, *items.texts.values(), scorer.outputs(run.read()), strict=True)
        yield [[*name, *cells] for cells in by_item]
