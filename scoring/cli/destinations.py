"""Which round and entry each file of `submit` goes to."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from scoring import Refusal
from scoring.cli.site import Site, sendable
from scoring.refusal import naming


class Round(NamedTuple):
    slug: str
    data: str  # The split whose input its runs answer.
    corpora: list[str]  # Each as TASK/CORPUS.


class Destination(NamedTuple):
    """Where a file is submitted. The site chooses an id if it is empty."""

    entry: str
    id: str


def find_round(rounds: list[Round], name: str) -> Round:
    by_slug = {round.slug: round for round in rounds}
    round = by_slug.get(name.strip().lower())
    if round is None:
        raise Refusal(f"This bakeoff has no round {name}. Its rounds are: {', '.join(by_slug)}.")
    return round


def require_corpus(rounds: list[Round], round: Round, corpus: str, file: Path) -> None:
    """A corpus that no round has is left for the site to refuse."""
    slugs = [other.slug for other in rounds if corpus in other.corpora]
    if slugs and round.slug not in slugs:
        raise Refusal(
            f"{file}: {corpus} is not in the round {round.slug}. Its rounds are: {', '.join(slugs)}."
        )


def find(
    site: Site, base: str, file: Path, entry: str | None, label: str, may_fit: Callable[[str, Path], bool]
) -> Destination:
    """From the options, or else from the file's name, with its content to rule entries out."""
    named = site.call("GET", f"{base}/place", params={"file_name": sendable(_telling_path(file))[-200:]})
    with naming(str(file)):
        # A name outside the convention may mention a corpus by chance, so --entry overrules it.
        if entry and named["is_conventional"] and named["entry"] not in (None, entry):
            raise Refusal(f"Its name says {named['entry']}, and --entry says {entry}.")
        entry = entry or named["entry"]
        if not entry:
            fitting = [candidate for candidate in named.get("candidates", []) if may_fit(candidate, file)]
            if len(fitting) != 1:
                raise Refusal(f"{named['doubt']} Give --entry TASK/CORPUS/TRACK.")
            entry = fitting[0]
    return Destination(entry, label.lower() or named["id"])


def _telling_path(file: Path) -> str:
    """The path below the working folder, or else with its own folder. Those further up say nothing of a run."""
    path = file.absolute()
    if path.is_relative_to(Path.cwd()):
        return path.relative_to(Path.cwd()).as_posix()
    return f"{path.parent.name}/{path.name}"
