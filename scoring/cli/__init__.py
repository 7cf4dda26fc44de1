"""The `bakeoff` command."""

import os
from collections import UserDict
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import click

# The matrix products are too small to gain from threads, which slow them greatly on a busy machine.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from scoring import Refusal, ScorerFailed
from scoring.cli import printing

# A site hands the library out in a package of its own.
DISTRIBUTION = "bakeoff-client" if Path(__file__).parents[2].name == "bakeoff_client" else "bakeoff"
MODULES = {
    **dict.fromkeys(["score", "check", "baseline", "conlleval"], "scores"),
    **dict.fromkeys(["convert", "stats"], "prepare"),
    **dict.fromkeys(["login", "download", "submit", "status"], "remote"),
}


class ImportedOnUse(UserDict[str, Any]):
    """The commands by name. Those that only talk to a site then start without NumPy and the tasks."""

    def __getitem__(self, name: str) -> Any:
        return resolve_name(f"scoring.cli.{self.data[name]}:{name}")


class Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        printing.escape_what_they_lack()
        return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from refusal
        except ScorerFailed as failure:
            raise click.ClickException(printing.printable(failure.log)) from failure
        except (PermissionError, NotADirectoryError, IsADirectoryError, FileExistsError) as error:
            raise click.ClickException(f"{error.filename}: {error.strerror}.") from error


@click.group(
    cls=Commands, commands=ImportedOnUse(MODULES), context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name=DISTRIBUTION)
def main() -> None:
    """Score the runs of a shared task, exactly as its site does.

    TASK is ws (word segmentation), ner (named entities), joint (both), pos (parts of speech), qa (question
    answering), mt (translation), sum (summarization), label (classification), multilabel (several labels an
    item), transcript (speech, OCR and correction), number (regression and similarity),
    spans (character offsets), retrieval (ranked lists), wspos (words and their tags),
    parse (dependency trees), custom (your own --scorer), or one from another package.
    """
