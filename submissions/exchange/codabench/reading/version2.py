"""Codabench's format."""

from collections import defaultdict
from typing import Any

from django.utils.text import slugify

from scoring.refusal import quote
from submissions.exchange.codabench.reading.bundle import Bundle, Column, Phase, Task, runs_code
from submissions.exchange.codabench.reading.definition import Keys
from submissions.models import Asked, Counts, Question

USUAL_DAILY, USUAL_TOTAL = 5, 100
COUNTS = {"force_last": Counts.LATEST, "force_latest_multiple": Counts.LATEST, "force_best": Counts.BEST}
KINDS = {"checkbox": Question.Kind.YES_NO, "select": Question.Kind.CHOICE}


def read(top: Keys) -> Bundle:
    boards = _by_index(top, "leaderboards", "leaderboard")
    board = boards[0] if boards else top.mapping("leaderboards")
    if len(boards) > 1:
        top.notes.append("A corpus has one table, which has the columns of all the bundle's leaderboards.")
    rule = board.text("submission_rule").lower()
    if rule.endswith("multiple"):
        top.notes.append("A team has one ranked run in a table, where the leaderboard ranked several.")

    task_keys = {keys.text("index"): keys for _, keys in top.members("tasks", "task")}
    solutions = _solutions(top)
    tasks = {index: _task(keys, solutions[index]) for index, keys in task_keys.items()}
    phase_keys = _by_index(top, "phases", "phase")
    for keys in phase_keys:
        _refuse_code(keys, task_keys)
    counts = COUNTS.get(rule, Counts.PRIMARY)
    phases = [_phase(keys, tasks, counts, board.flag("hidden")) for keys in phase_keys]
    used = {index for keys in phase_keys for index in _indexes(keys)}
    for index in tasks:
        if index not in used:
            top.notes.append(f"The task {quote(tasks[index].name, 80)} is in no phase, and was left out.")

    facts = {"Reward": top.text("reward"), "Contact": top.text("contact_email")}
    paragraphs = [top.text("description"), *(f"{name}: {fact}" for name, fact in facts.items() if fact)]
    return Bundle(
        title=top.text("title"),
        description="\n\n".join(filter(None, paragraphs)),
        terms=top.text("terms"),
        pages=[(keys.text("title"), keys.text("file")) for _, keys in top.members("pages", "page")],
        phases=phases,
        columns=[column for keys in boards for column in _columns(keys)],
        approves_by_hand=not top.flag("registration_auto_approve"),
        docker_image=top.text("docker_image"),
        shares_programs=top.flag("make_programs_available"),
        questions=[_question(key, keys) for key, keys in top.members("fact_sheet", "question")],
        unused_keys=[
            *top.unused("make_input_data_available", "competition_type"),
            *(key for keys in phase_keys for key in keys.unused("hide_prediction_output", "status")),
            *(key for keys in task_keys.values() for key in keys.unused()),
        ],
    )


def _by_index(parent: Keys, key: str, noun: str) -> list[Keys]:
    return sorted((keys for _, keys in parent.members(key, noun)), key=lambda keys: keys.number("index", 0))


def _indexes(keys: Keys) -> list[str]:
    """Of the tasks of a phase or a solution."""
    listed = keys.raw("tasks") or []
    return list(dict.fromkeys(map(str, listed if isinstance(listed, list) else [listed])))


def _solutions(top: Keys) -> dict[str, list[str]]:
    paths = defaultdict(list)
    for _, solution in top.members("solutions", "solution"):
        for index in _indexes(solution):
            paths[index].append(solution.text("path"))
    return paths


def _refuse_code(phase: Keys, tasks: dict[str, Keys]) -> None:
    takes_only_results = phase.flag("accepts_only_result_submissions")
    for task in (tasks[index] for index in _indexes(phase) if index in tasks):
        if task.values.get("ingestion_program") and not takes_only_results:
            raise runs_code("task", task.text("name") or task.place, "has an ingestion program")


def _task(keys: Keys, solutions: list[str]) -> Task:
    return Task(
        name=keys.text("name") or keys.place.capitalize(),
        description=keys.text("description"),
        scoring_program=keys.text("scoring_program"),
        reference_data=keys.text("reference_data"),
        input_data=keys.text("input_data"),
        solutions=tuple(solutions),
    )


def _phase(keys: Keys, tasks: dict[str, Task], counts: Counts, hides_table: bool) -> Phase:
    name = keys.text("name") or keys.place.capitalize()
    indexes = _indexes(keys)
    if unknown := [index for index in indexes if index not in tasks]:
        keys.notes.append(
            f"The phase {quote(name, 80)} names the task {quote(unknown[0])}, which is not there."
        )
    return Phase(
        name=name,
        description=keys.text("description"),
        tasks=[tasks[index] for index in indexes if index in tasks],
        start=keys.date("start"),
        end=keys.date("end"),
        daily=_limit(keys, "max_submissions_per_day", USUAL_DAILY),
        total=_limit(keys, "max_submissions", USUAL_TOTAL),
        seconds=keys.number("execution_time_limit", 0),
        counts=counts,
        hides_scores=any([keys.flag("hide_output"), keys.flag("hide_score_output")]),
        hides_table=hides_table,
        public_data=keys.text("public_data"),
        starting_kit=keys.text("starting_kit"),
    )


def _limit(phase: Keys, key: str, usual: int) -> int | None:
    """Codabench takes 0 and null for no limit."""
    return None if phase.values.get(key) == "" else phase.number(key, usual) or None


def _columns(board: Keys) -> list[Column]:
    primary = board.number("primary_index", 0)
    return [
        Column(
            key=keys.text("key"),
            title=keys.text("title"),
            lower_is_better=keys.text("sorting").lower() == "asc",
            is_primary=keys.number("index", place) == primary,
            is_hidden=keys.flag("hidden"),
            is_computed=bool(keys.text("computation")),
        )
        for place, keys in enumerate(_by_index(board, "columns", "column"))
    ]


def _question(key: str, keys: Keys) -> dict[str, Any]:
    kind = KINDS.get(keys.text("type").lower(), Question.Kind.TEXT)
    selection = keys.raw("selection")
    has_choices = kind == Question.Kind.CHOICE and isinstance(selection, list)
    is_column = keys.flag("is_on_leaderboard")
    return {
        "key": slugify(keys.text("key") or key),
        "text": keys.text("title") or key,
        "asked": Asked.RUN,
        "kind": kind,
        "choices": [choice for choice in selection if choice] if has_choices else [],
        "required": keys.flag("is_required"),
        "visibility": Question.Visibility.AS_COLUMN if is_column else Question.Visibility.PRIVATE,
    }
