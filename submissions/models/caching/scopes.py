"""Which stamp a write renews, as SQL for the triggers. `stamp.py` says what each scope stands for."""

from django.apps import apps
from django.db import connection
from django.db.models import Model

from submissions.models.background.work import State, Work
from submissions.models.caching.stamp import ARRIVALS, BAKEOFF, EVERYTHING_ELSE, UNREAD

IS_SAME = {"postgresql": "IS NOT DISTINCT FROM", "sqlite": "IS"}
UNFINISHED = f"('{State.WAITING}', '{State.RUNNING}')"
ROUND_OF_RUN = (
    "(SELECT corpus_id || ' ' || {record}.round FROM submissions_entry WHERE id = {record}.entry_id)"
)
ROUND_OF_ITS_RUN = (
    "(SELECT e.corpus_id || ' ' || r.round || {suffix} FROM submissions_run r "
    "JOIN submissions_entry e ON e.id = r.entry_id WHERE r.id = {record}.run_id)"
)
ITS_SCORES = "SELECT 1 FROM submissions_score WHERE run_id = r.id"


def of_write(model: type[Model], event: str, record: str) -> str:
    """`record` is OLD or NEW."""
    bakeoff = _bakeoff_id(model, record)
    if bakeoff is None:
        return f"'{EVERYTHING_ELSE}'"
    lookups = [*_round_lookups(model, event, record), f"'{BAKEOFF} ' || {bakeoff}"]
    # A record has no bakeoff while its parent is deleted or still to come. That write renews the stamp.
    return f"COALESCE({', '.join(lookups)}, '{UNREAD}')"


def _round_lookups(model: type[Model], event: str, record: str) -> list[str]:
    """A score or an answer that has no run finds no round."""
    is_new = "TRUE" if event == "INSERT" else "FALSE"
    match model._meta.model_name:
        case "run":
            is_arrival = _is_being_scored(model) if event == "UPDATE" else is_new
            return [f"{ROUND_OF_RUN.format(record=record)} || {_suffix(is_arrival)}"]
        case "score":
            return [ROUND_OF_ITS_RUN.format(record=record, suffix=_suffix(is_new))]
        case "answer":
            comes_with_run = f"{is_new} AND r.state IN {UNFINISHED} AND NOT EXISTS ({ITS_SCORES})"
            return [ROUND_OF_ITS_RUN.format(record=record, suffix=_suffix(comes_with_run))]
    return []


def _suffix(is_arrival: str) -> str:
    return f"CASE WHEN {is_arrival} THEN ' {ARRIVALS}' ELSE '' END"


def _is_being_scored(run: type[Model]) -> str:
    """Whether an update only moves a run on towards its score. A field that is added later counts as a change."""
    of_the_worker = {field.name for field in Work._meta.fields} | {"scoring_seconds"}
    columns = [field.column for field in run._meta.fields if field.name not in of_the_worker]
    unchanged = [f'OLD."{column}" {IS_SAME[connection.vendor]} NEW."{column}"' for column in columns]
    return " AND ".join([f"OLD.state IN {UNFINISHED}", f"NEW.state <> '{State.FAILED}'", *unchanged])


def _bakeoff_id(model: type[Model], record: str) -> str | None:
    """By the shortest chain of required foreign keys. None if the model belongs to no bakeoff."""
    bakeoff = apps.get_model("submissions", "Bakeoff")
    if model is bakeoff:
        return f"{record}.id"
    reached = [(parent, f"{record}.{column}") for parent, column in _parents(model)]
    seen = {model}
    for parent, its_id in reached:  # The list grows as it is read.
        if parent is bakeoff:
            return its_id
        if parent not in seen:
            seen.add(parent)
            table = parent._meta.db_table
            for grandparent, column in _parents(parent):
                reached.append((grandparent, f"(SELECT {column} FROM {table} WHERE id = {its_id})"))
    return None


def _parents(model: type[Model]) -> list[tuple[type[Model], str]]:
    required = [field for field in model._meta.fields if not field.null]
    return [
        (field.related_model, str(field.column))
        for field in required
        if isinstance(field.related_model, type)
    ]
