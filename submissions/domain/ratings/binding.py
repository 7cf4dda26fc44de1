"""From an organizer's table to stored ratings, which stay with the runs and items that it named at that moment."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from scoring import File, Refusal
from scoring.arrays import Floats, ratio
from scoring.ratings import item_names, stored
from scoring.ratings import table as table_format
from scoring.ratings.means import RATED_ITEMS
from scoring.ratings.scorer import ItemScorer
from scoring.ratings.stored import Ratings, RunRatings
from scoring.ratings.table import Table
from scoring.refusal import naming, quote
from submissions.domain.datasets.sources import Sources
from submissions.domain.ratings.run_names import Finder, NamedRun
from submissions.models.stored_file import digest

# The standings and their CSV have these beside the metrics.
TABLES_COLUMNS = [
    *("rank", "best_rank", "worst_rank", "primary", "disqualified", "interval", "overlaps"),
    *("rank_range", "not_separated", "not_separated_from_above", "not_separated_from_best"),
    *("would_rank_best", "would_rank_worst", "unranked_because"),
    *("of_topline", "of_gap", "team_runs", "last_upload", RATED_ITEMS.key),
]


def bind(file: File, test_data: Sources, runs: Sequence[NamedRun]) -> File:
    """Stored ratings, as an archive has them, are returned as they are."""
    if stored.recognises(file):
        return file
    scorer = test_data.without_ratings().make(ItemScorer)
    items = scorer.items
    with naming(file.name):
        text = file.decode(test_data.encoding or None).content
        names_in_use = [metric.key for metric in scorer.metrics]
        table = table_format.read(text, [*TABLES_COLUMNS, *names_in_use])
        _require_ranking(test_data, [*names_in_use, *(measure.name for measure in table.measures)])
        table_rows_by_run = _table_rows_by_run(table, Finder(runs))
        item_rows = np.array(item_names.rows_of(table.cells["item"], table.lines, items))
        names = items.names
        by_run = {}
        for run, table_rows in table_rows_by_run.items():
            if "output" in table.cells:
                _require_same_outputs(
                    table, table_rows, scorer.outputs(run.read()), item_rows[table_rows].tolist()
                )
            rated_rows, places = np.unique(item_rows[table_rows], return_inverse=True)
            values = _means_by_item(table.values[table_rows], places.tolist(), len(rated_rows))
            by_run[run.key] = RunRatings([names[row] for row in rated_rows.tolist()], values)
    return Ratings(digest(file), items.digest, items.ids is not None, table.measures, by_run).as_file()


def table_sha256(file: File) -> str:
    """The same for a table and for the ratings that were stored from it."""
    return stored.read(file).table_sha256 if stored.recognises(file) else digest(file)


def _require_ranking(test_data: Sources, metric_keys: list[str]) -> None:
    rank_by = str(test_data.options.get("rank_by", ""))
    if rank_by and rank_by.casefold() not in map(str.casefold, metric_keys):
        raise Refusal(
            f"The corpus is ranked by {quote(rank_by, 40)}, and this table, which replaces all earlier ratings, "
            f"has no such measure. Add it, or first rank by {metric_keys[0]}."
        )


def _table_rows_by_run(table: Table, finder: Finder) -> dict[NamedRun, list[int]]:
    """The rows that have a rating. The others must name a run too."""
    blanks = [""] * len(table.lines)
    columns = [table.cells.get(name, blanks) for name in ("team", "run", "track", "round")]
    is_rated = np.isfinite(table.values).sum(axis=1) > 0
    rows_by_name = defaultdict(list)
    for row, name in enumerate(zip(*columns, strict=True)):
        rows_by_name[name].append(row)
    rows_by_run: dict[NamedRun, list[int]] = defaultdict(list)
    runs: dict[str, NamedRun] = {}  # A manifest's run may be there under two names.
    for name, rows in rows_by_name.items():
        try:
            run = finder.find(*name)
        except Refusal as refusal:
            raise Refusal(refusal.cause, line=table.lines[rows[0]]) from None
        if rated_rows := [row for row in rows if is_rated[row]]:
            rows_by_run[runs.setdefault(run.key, run)] += rated_rows
    return rows_by_run


def _require_same_outputs(
    table: Table, table_rows: list[int], outputs: list[str], item_rows: list[int]
) -> None:
    """Only letters are compared, since a spreadsheet rewrites numbers, spaces and quotation marks."""
    for table_row, item_row in zip(table_rows, item_rows, strict=True):
        rated, output = table.cells["output"][table_row], outputs[item_row]
        if rated != output and _letters(rated) != _letters(output):
            raise Refusal(
                f"This row rates {quote(rated, 60)}, but the run's output for that item is {quote(output, 60)}. "
                "The run may have been replaced since the table was downloaded. "
                "If the ratings do belong to it, delete the column output.",
                line=table.lines[table_row],
            )


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text)).casefold()


def _means_by_item(values: Floats, places: list[int], items: int) -> Floats:
    """An item counts once, however many people rated it."""
    sums = np.zeros((items, values.shape[1]))
    counts = np.zeros_like(sums)
    np.add.at(sums, places, np.nan_to_num(values))
    np.add.at(counts, places, ~np.isnan(values))
    return ratio(sums, counts, otherwise=np.nan)
