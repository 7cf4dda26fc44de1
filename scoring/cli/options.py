"""Options that several commands share."""

import functools
from collections.abc import Callable
from typing import Any

import click

from scoring import Refusal, make_task
from scoring.formats.text import codec_name
from scoring.refusal import quote

Command = Callable[..., None]

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")
encoding = click.option(
    "--encoding",
    metavar="NAME",
    callback=lambda _context, _option, name: name and codec_name(name),
    help="The encoding of any file that is not UTF-8 or UTF-16, such as gb18030, cp950 or big5hkscs.",
)
test_input = click.option("--input", "test_input", required=True, metavar="FILE", help="The test input.")


def task(command: Command) -> Command:
    """Turn the TASK argument and the tasks' options into one `task` parameter."""

    @click.argument("task_name", metavar="TASK")
    @click.option("--language", default="", metavar="CODE", help="The language of the text, such as zh-Hans.")
    @click.option(
        "--strict", is_flag=True, help="ner: leave out entities that lack an opening or closing tag."
    )
    @click.option("--map", "pairs", multiple=True, metavar="OLD=NEW", help="ner: read one type as another.")
    @functools.wraps(command)
    def with_task(task_name: str, language: str, strict: bool, pairs: tuple[str, ...], **others: Any) -> None:
        given = {"strict": strict, "map": _mapping(pairs)}
        options = {name: value for name, value in given.items() if value}
        command(task=make_task(task_name.lower(), language, options), **others)

    return with_task


def _mapping(pairs: tuple[str, ...]) -> dict[str, str]:
    mapping = {}
    for pair in (pair for group in pairs for pair in group.split(",")):
        old, _, new = (part.strip() for part in pair.partition("="))
        if not (old and new):
            raise Refusal(f"--map takes OLD=NEW, as in GPE=LOC, not {quote(pair)}.")
        mapping[old] = new
    return mapping
