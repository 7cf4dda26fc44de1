"""The tasks, a file each. Other packages add theirs to the entry-point group `bakeoff.tasks`."""

import re
from collections.abc import Mapping
from functools import cache
from pkgutil import resolve_name
from typing import Any

from scoring.refusal import Refusal, quote
from scoring.tasks.base import Task

AnyTask = Task[Any, Any, Any]

# Listed here because looking through the entry points takes longer than scoring a run.
BUILT_IN = {
    "ws": "scoring.tasks.ws:Segmentation",
    "ner": "scoring.tasks.ner:NamedEntities",
    "joint": "scoring.tasks.joint:Joint",
    "pos": "scoring.tasks.pos:PartsOfSpeech",
    "qa": "scoring.tasks.qa:QuestionAnswering",
    "mt": "scoring.tasks.mt:Translation",
    "sum": "scoring.tasks.sum:Summarization",
    "label": "scoring.tasks.label:Classification",
}
KINDS = {bool: "true or false", str: "text", dict: "a table", int: "a whole number", float: "a number"}


def task_names() -> list[str]:
    return list(BUILT_IN | _from_other_packages())


def find_task(name: str) -> type[AnyTask]:
    places = BUILT_IN if name in BUILT_IN else BUILT_IN | _from_other_packages()
    if name not in places:
        raise Refusal(f"There is no task {quote(name)}. The tasks are: {', '.join(places)}.")
    task: type[AnyTask] = resolve_name(places[name])
    return task


def make_task(name: str, language: str = "", options: Mapping[str, Any] | None = None) -> AnyTask:
    task = find_task(name)
    defaults = task()
    known = list(task.option_meanings())
    for option, value in (options or {}).items():
        if option not in known:
            offered = f"Its options are: {', '.join(known)}." if known else "It has none."
            raise Refusal(f"The task {name} has no option {quote(option)}. {offered}")
        kind = type(getattr(defaults, option))
        if type(value) is not kind and (type(value), kind) != (int, float):
            raise Refusal(f"The option {option} must be {KINDS.get(kind, kind.__name__)}.")
    return task(language=language, **(options or {}))


def read_mapping(text: str) -> dict[str, str]:
    """The value of an option such as map, from pairs such as "GPE=LOC, FAC=LOC"."""
    mapping = {}
    for pair in filter(str.strip, re.split("[,;，；\n]", text)):
        old, _, new = (part.strip() for part in pair.replace("＝", "=").partition("="))
        if not (old and new):
            raise Refusal(f"A mapping takes pairs OLD=NEW, as in GPE=LOC, not {quote(pair.strip())}.")
        mapping[old] = new
    return mapping


@cache
def _from_other_packages() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {point.name: point.value for point in entry_points(group="bakeoff.tasks")}
