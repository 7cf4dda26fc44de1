"""The tasks, a file each. Other packages add theirs to the entry-point group `bakeoff.tasks`."""

import json
import re
from collections.abc import Mapping
from functools import cache
from pkgutil import resolve_name
from typing import Any

from scoring import languages
from scoring.formats.records import roles
from scoring.messages import gettext as _
from scoring.messages import gettext_noop, listed, paragraph
from scoring.refusal import Refusal, quote
from scoring.tasks.base import Task

AnyTask = Task[Any, Any, Any]

# Listed here because looking through the entry points takes longer than scoring a run.
BUILT_IN = {
    "ws": "scoring.tasks.ws:Segmentation",
    "ner": "scoring.tasks.ner:NamedEntities",
    "joint": "scoring.tasks.joint:Joint",
    "pos": "scoring.tasks.pos:PartsOfSpeech",
    "wspos": "scoring.tasks.wspos:WordsAndTags",
    "parse": "scoring.tasks.parse:Parsing",
    "qa": "scoring.tasks.qa:QuestionAnswering",
    "mt": "scoring.tasks.mt:Translation",
    "sum": "scoring.tasks.sum:Summarization",
    "label": "scoring.tasks.label:Classification",
    "multilabel": "scoring.tasks.multilabel:MultiLabel",
    "transcript": "scoring.tasks.transcript:Transcription",
    "number": "scoring.tasks.number:Regression",
    "spans": "scoring.tasks.spans:MarkedSpans",
    "retrieval": "scoring.tasks.retrieval:Retrieval",
    "custom": "scoring.tasks.custom.task:Custom",
}
WRONG_KIND = {
    bool: gettext_noop("The option {option} must be true or false."),
    str: gettext_noop("The option {option} must be text."),
    dict: gettext_noop("The option {option} must be a table."),
    int: gettext_noop("The option {option} must be a whole number."),
    float: gettext_noop("The option {option} must be a number."),
}


def task_names() -> list[str]:
    return list(BUILT_IN | _from_other_packages())


def find_task(name: str) -> type[AnyTask]:
    places = BUILT_IN if name in BUILT_IN else BUILT_IN | _from_other_packages()
    if name not in places:
        raise Refusal(
            _("There is no task {name}. The tasks are: {tasks}.").format(
                name=quote(name), tasks=listed(places)
            )
        )
    task: type[AnyTask] = resolve_name(places[name])
    return task


def make_task(name: str, language: str = "", options: Mapping[str, Any] | None = None) -> AnyTask:
    task = find_task(name)
    defaults = task()
    known = [*task.option_meanings(), "rank_by"]
    # A task's own option of the same name comes before a role.
    role_names = [role for role in roles.MEANINGS if role not in known]
    given = options or {}
    given_roles = {option: value for option, value in given.items() if option in role_names}
    options = {option: value for option, value in given.items() if option not in role_names}
    for option, value in options.items():
        if option not in known:
            raise _unknown_option(name, option, known + role_names)
        kind = type(getattr(defaults, option))
        if kind is str and type(value) in (int, float, bool):
            options[option] = json.dumps(value)  # As in positive=1, where a class is named by a number.
        elif type(value) is not kind and (type(value), kind) != (int, float):
            cause = _(WRONG_KIND[kind]) if kind in WRONG_KIND else _("The option {option} must be {kind}.")
            raise Refusal(cause.format(option=option, kind=kind.__name__))
    return task(language=languages.code_of(language), roles=roles.Roles.of(given_roles), **options)


def _unknown_option(task_name: str, option: str, known: list[str]) -> Refusal:
    cause = _("The task {name} has no option {option}.").format(name=task_name, option=quote(option))
    return Refusal(paragraph(cause, _("Its options are: {options}.").format(options=listed(known))))


def read_mapping(text: str) -> dict[str, str]:
    """The value of an option such as map, from pairs such as "GPE=LOC, FAC=LOC"."""
    mapping = {}
    for pair in filter(str.strip, re.split("[,;，；\n]", text)):
        old, _sign, new = (part.strip() for part in pair.replace("＝", "=").partition("="))
        if not (old and new):
            raise Refusal(
                _("A mapping takes pairs OLD=NEW, as in GPE=LOC, not {pair}.").format(
                    pair=quote(pair.strip())
                )
            )
        mapping[old] = new
    return mapping


@cache
def _from_other_packages() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {point.name: point.value for point in entry_points(group="bakeoff.tasks")}
