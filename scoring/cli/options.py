"""Options that several commands share."""

import functools
import json
from collections.abc import Callable
from typing import Any

import click

from scoring import make_task
from scoring.formats.text import codec_name
from scoring.tasks import read_mapping

Command = Callable[..., None]

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")
encoding = click.option(
    "--encoding",
    metavar="NAME",
    callback=lambda _context, _option, name: name and codec_name(name),
    help="The encoding of any file that is not UTF-8 or UTF-16, such as gb18030, cp950 or big5hkscs.",
)
test_input = click.option(
    "--input", "test_input", required=True, metavar="FILE", help="The development or test input."
)


def task(command: Command) -> Command:
    """Turn the TASK argument and the tasks' options into one `task` parameter."""

    @click.argument("task_name", metavar="TASK")
    @click.option("--language", default="", metavar="CODE", help="The language of the text, such as zh-Hans.")
    @click.option(
        "--strict", is_flag=True, help="ner: leave out entities that lack an opening or closing tag."
    )
    @click.option("--map", "pairs", multiple=True, metavar="OLD=NEW", help="ner: read one type as another.")
    @click.option(
        "--tokenize", metavar="NAME", help="mt: 13a, zh, intl, char or none. By default the language decides."
    )
    @click.option("--stem", is_flag=True, help="sum: compare English words by their Porter stems.")
    @click.option(
        "--option",
        "others",
        multiple=True,
        metavar="KEY=VALUE",
        help="Any option of a task, such as order=2.",
    )
    @functools.wraps(command)
    def with_task(
        task_name: str, language: str, pairs: tuple[str, ...], others: tuple[str, ...], **rest: Any
    ) -> None:
        given = {name: rest.pop(name) for name in ("strict", "tokenize", "stem")}
        given["map"] = read_mapping(",".join(pairs))
        options = {name: value for name, value in given.items() if value}
        options.update(map(_option, others))
        command(task=make_task(task_name.lower(), language, options), **rest)

    return with_task


def _option(assignment: str) -> tuple[str, Any]:
    """The value is read as JSON, and is otherwise text."""
    key, _, value = assignment.partition("=")
    try:
        return key, json.loads(value)
    except ValueError:
        return key, value
