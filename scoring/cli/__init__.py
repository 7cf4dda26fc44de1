"""The `bakeoff` command."""

import os
from pathlib import Path
from typing import Any

import click

# The matrix products are too small to gain from threads, which slow them greatly on a busy machine.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from scoring import Refusal, ScorerFailed
from scoring.cli import custom, prepare, remote, scores, streams

# A site hands the library out in a package of its own.
DISTRIBUTION = "bakeoff-client" if Path(__file__).parents[2].name == "bakeoff_client" else "bakeoff"


class Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        streams.escape_what_they_lack()
        return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from refusal
        except ScorerFailed as failure:
            raise click.ClickException(custom.printable(failure.log)) from failure
        except (PermissionError, NotADirectoryError, IsADirectoryError, FileExistsError) as error:
            raise click.ClickException(f"{error.filename}: {error.strerror}.") from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name=DISTRIBUTION)
def main() -> None:
    """Score the runs of a shared task, exactly as its site does.

    TASK is ws (word segmentation), ner (named entities), joint (both), pos (parts of speech), qa (question
    answering), mt (translation), sum (summarization), label (classification), multilabel (several labels an
    item), transcript (speech, OCR and correction), number (regression and similarity),
    spans (character offsets), retrieval (ranked lists), wspos (words and their tags),
    parse (dependency trees), custom (your own --scorer), or one from another package.
    """


for command in (
    scores.score,
    scores.check,
    scores.baseline,
    scores.conlleval,
    prepare.convert,
    prepare.stats,
    remote.login,
    remote.download,
    remote.submit,
    remote.status,
):
    main.add_command(command)
