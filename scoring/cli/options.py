"""Options that several commands share."""

import functools
import json
from collections.abc import Callable
from typing import Any

import click

from scoring import File, Share, make_task
from scoring.formats.text import codec_name
from scoring.tasks import read_mapping

Command = Callable[..., None]

encoding = click.option(
    "--encoding",
    metavar="NAME",
    callback=lambda _context, _option, name: name and codec_name(name),
    help="The encoding of any file that is not UTF-8 or UTF-16, such as gb18030, cp950 or big5hkscs.",
)
test_input = click.option(
    "--input", "test_input", required=True, metavar="FILE", help="The development or test input."
)
provided_input = click.option(
    "--input",
    "provided_input",
    metavar="FILE",
    help="The input that the organizers provide, where it does not come from the truth.",
)


def task(command: Command) -> Command:
    """Turn the TASK argument and the tasks' options into one `task` parameter."""

    @click.argument("task_name", metavar="TASK")
    @task_options
    @functools.wraps(command)
    def with_task(task_name: str, language: str, task_options: dict[str, Any], **rest: Any) -> None:
        command(task=make_task(task_name.lower(), language, task_options), **rest)

    return with_task


def task_options(command: Command) -> Command:
    """Gather the tasks' options into the parameters `language` and `task_options`."""

    @click.option(
        "--language", default="", metavar="NAME", help="The language of the text, such as Chinese or zh-Hans."
    )
    @click.option("--rank-by", metavar="METRIC", help="The metric that ranks, such as weighted_f1 or chrf.")
    @click.option(
        "--strict", is_flag=True, help="ner: leave out entities that lack an opening or closing tag."
    )
    @click.option("--map", "pairs", multiple=True, metavar="OLD=NEW", help="ner: read one type as another.")
    @click.option(
        "--tokenize",
        metavar="NAME",
        help="mt: 13a, zh, intl, char, none, ja-mecab or ko-mecab. By default the language decides.",
    )
    @click.option("--stem", is_flag=True, help="sum: compare English words by their Porter stems.")
    @click.option(
        "--option",
        "others",
        multiple=True,
        metavar="KEY=VALUE",
        help="Any option of a task, such as order=2. id, answer, text, release and separator describe the "
        "truth's fields, as in answer=sentiment or release=title,text.",
    )
    @functools.wraps(command)
    def with_options(pairs: tuple[str, ...], others: tuple[str, ...], **rest: Any) -> None:
        given = {name: rest.pop(name) for name in ("rank_by", "strict", "tokenize", "stem")}
        given["map"] = read_mapping(",".join(pairs))
        options = {name: value for name, value in given.items() if value}
        options.update(map(_option, others))
        command(task_options=options, **rest)

    return with_options


def live_share(command: Command) -> Command:
    """Gather the options of a live share into the parameter `share`, which is None without them."""

    @click.option(
        "--live-share",
        "fraction",
        type=float,
        metavar="FRACTION",
        help="Score only the live share, such as 0.3.",
    )
    @click.option("--seed", metavar="TEXT", help="The live share's secret seed.")
    @click.option("--rest", "is_rest", is_flag=True, help="Score the other units, as the final table does.")
    @click.option("--by-position", is_flag=True, help="Choose the live share as for parallel corpora.")
    @click.option("--choice", metavar="FILE", help="The stored choice of the live share, after a correction.")
    @functools.wraps(command)
    def with_share(
        fraction: float | None,
        seed: str | None,
        is_rest: bool,
        by_position: bool,
        choice: str | None,
        **rest: Any,
    ) -> None:
        share = None
        if fraction is not None and seed is not None:
            share = Share(fraction, seed, not is_rest, by_position, File.read(choice).data if choice else b"")
        elif fraction is not None or seed is not None or is_rest or by_position or choice:
            raise click.UsageError("A live share needs both --live-share and --seed.")
        command(share=share, **rest)

    return with_share


def read_list(_context: click.Context, _option: click.Parameter, text: str | None) -> list[str] | None:
    """Names with commas between them, or a JSON list where a name holds a comma."""
    if text is None:
        return None
    value = _value(text)
    return list(map(str, value)) if isinstance(value, list) else [name.strip() for name in text.split(",")]


def _option(assignment: str) -> tuple[str, Any]:
    key, _, value = assignment.partition("=")
    return key, _value(value)


def _value(text: str) -> Any:
    """It is read as JSON, and is otherwise text."""
    try:
        return json.loads(text)
    except ValueError:
        return text
