"""What the files are called in a scoring program's folders ref/ and res/."""

import os
import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import PurePosixPath

from scoring.formats.text import File
from scoring.messages import gettext as _
from scoring.messages import listed
from scoring.programs import code
from scoring.refusal import Refusal, quote

ANY = "*"  # As the option run_name: a run's files keep their names, however many they are.
ROOT = re.compile(r"^(?:.*/)?(?:ref|[^/]*\.zip)/")
LONGEST_NAME = 200


def of_truths(given: Sequence[str]) -> list[str]:
    """Their paths below a folder ref/ or a zip, or else below the folder that they share."""
    paths = [_safe(ROOT.sub("", name.replace("\\", "/"))) for name in given]
    if not all(map(ROOT.match, given)):
        shared = os.path.commonpath([path.parent for path in paths])
        paths = [path.relative_to(shared) for path in paths]
    if len(set(paths)) < len(paths):
        raise Refusal(_("Two files of the truth have the same name."))
    return list(map(str, paths))


def in_option(option: str) -> list[str]:
    return [str(_safe(name.strip())) for name in option.split(",") if name.strip() not in ("", ANY)]


def unpacked(run: File) -> dict[str, bytes]:
    """A file that is no archive goes by the last part of its name."""
    return code.unpacked(File(_safe(run.name).name, run.data))


def under_wanted(files: Mapping[str, bytes], wanted: Sequence[str], notices: list[str]) -> dict[str, bytes]:
    """A lone file may have any name, and a folder around the files does no harm."""
    if not wanted:
        return dict(files)
    if len(wanted) == len(files) == 1:
        return {wanted[0]: next(iter(files.values()))}
    found = {}
    for name in wanted:
        matches = [name] if name in files else [path for path in files if path.endswith(f"/{name}")]
        if len(matches) != 1:
            cause = _("The run needs one file {name}. A run is a zip of these files: {names}.")
            raise Refusal(cause.format(name=quote(name, 80), names=listed(wanted)))
        found[name] = files[matches[0]]
    if len(files) > len(found):
        notices.append(_("Only these files of the run are scored: {names}.").format(names=listed(wanted)))
    return found


def partners(run_names: Sequence[str], truths: Mapping[str, str]) -> list[str]:
    """For each file of a run, the truth that it answers. The others, such as a list of classes, have no items."""
    if len(run_names) <= 1:
        namesakes = [name for name in run_names if name in truths]
        return namesakes or [max(truths, key=lambda name: len(truths[name]))]
    return [max(truths, key=lambda name: SequenceMatcher(None, run, name).ratio()) for run in run_names]


def _safe(name: str) -> PurePosixPath:
    """It cannot leave its folder."""
    parts = name.replace("\\", "/").replace("\0", "").split("/")
    kept = [part.encode(errors="replace")[-LONGEST_NAME:].decode(errors="ignore") for part in parts]
    return PurePosixPath(*[part for part in kept if part not in ("", ".", "..")] or ["file"])
