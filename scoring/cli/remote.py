"""The commands that talk to a site. Each imports its work when it runs, so that `score` starts without it."""

from pathlib import Path
from typing import Any

import click

from scoring.cli import printing


@click.command()
@click.argument("url")
@click.option(
    "--token",
    envvar="BAKEOFF_TOKEN",
    prompt="Token, from your account's page",
    hide_input=True,
    help="Asked for if it is not given.",
)
def login(url: str, token: str) -> None:
    """Remember a site and your token for it."""
    from scoring.cli import client

    client.login(url, token)


@click.command()
@click.argument("slug", metavar="BAKEOFF")
@click.argument("corpora", metavar="[TASK/CORPUS]...", nargs=-1)
@click.option(
    "--to",
    "folder",
    default=".",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to fill.",
)
@click.option("--local", is_flag=True, help="Also fetch the copies in the corpus's local encoding.")
@click.option("--accept-licence", is_flag=True, help="Accept each corpus's licence for your team.")
def download(**arguments: Any) -> None:
    """Fetch the released files of your team's corpora, and verify their checksums."""
    from scoring.cli import client

    client.download(**arguments)


@click.command()
@click.argument("slug", metavar="BAKEOFF")
@click.argument(
    "files",
    metavar="RUN...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option(
    "--round",
    "round_name",
    required=True,
    metavar="ROUND",
    help="One of the bakeoff's rounds. `status` lists the open ones.",
)
@click.option(
    "--entry", metavar="TASK/CORPUS/TRACK", help="Needed unless the file's name says where it goes."
)
@click.option(
    "--id", "label", default="", help="The run id. By default the one in the file's name, or the next letter."
)
@click.option("--resources", default="", metavar="TEXT", help="The external resources of an open-track run.")
@click.option(
    "--answer",
    "given_answers",
    multiple=True,
    metavar="KEY=VALUE",
    help="An answer to one of the organizers' questions, or the path of a file that one asks for. Repeat it for each.",
)
@click.option("--automatic", is_flag=True, help="Affirm that nobody has edited the output by hand. Required.")
@click.option("--wait", is_flag=True, help="Wait until each run is scored.")
@printing.as_json
def submit(**arguments: Any) -> None:
    """Check runs here, then upload them. It is safe to repeat."""
    from scoring.cli import client

    client.submit(**arguments)


@click.command()
@click.argument("slug", metavar="[BAKEOFF]", required=False)
@printing.as_json
def status(slug: str | None, as_json: bool) -> None:
    """Show your team's attempts, runs and scores, or without BAKEOFF the site's bakeoffs."""
    from scoring.cli import client

    client.status(slug, as_json)
