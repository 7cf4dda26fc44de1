"""The line that says how scores were made. Only scores with one signature can be compared."""

import hashlib
from collections.abc import Mapping, Sequence

import numpy as np

from scoring.formats.text import Text
from scoring.tasks import AnyTask, find_task

STEP = 2**20


def signature(
    task: AnyTask, settings: Mapping[str, object], files: Mapping[str, Sequence[Text | None]]
) -> str:
    parts = [task.name, f"version:{task.version}"]
    for option, value in sorted({**task.settings(), **task.roles.settings(), **settings}.items()):
        parts.append(f"{option}:{_spelled(value)}")
    for role, texts in files.items():
        contents = [text.content for text in texts if text]
        if contents:
            parts.append(f"{role}:{_hash(contents)}")
    return "|".join(parts)


def frozen_options(task_name: str, options: Mapping[str, object], earlier: str) -> dict[str, object]:
    """What must be added to a task's options, for any machine to score as that signature says."""
    parts = (part.partition(":") for part in earlier.split("|"))
    return find_task(task_name).frozen_options(options, {option: value for option, _colon, value in parts})


def _spelled(value: object) -> str:
    if isinstance(value, dict):
        return ",".join(f"{old}={new}" for old, new in sorted(value.items())) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value}"


def _hash(contents: list[str]) -> str:
    """The same for a text in any encoding and with any line ends. A large one is never copied whole."""
    digest = hashlib.sha256()
    for number, content in enumerate(contents):
        if number:
            digest.update(b"\0")
        held = ""
        for start in range(0, len(content), STEP):
            piece = held + content[start : start + STEP]
            solid = piece.rstrip()
            held = piece[len(solid) :]  # White space counts only if something follows it.
            digest.update(_with_line_feeds(solid.encode()))
    return digest.hexdigest()[:12]


def _with_line_feeds(data: bytes) -> bytes:
    """LF in the place of CRLF. Where each CR has its LF, to drop one byte is quicker than to replace two."""
    if b"\r" not in data:
        return data
    codes = np.frombuffer(data, dtype=np.uint8)
    has_lone_return = ((codes[:-1] == ord("\r")) & (codes[1:] != ord("\n"))).any() or data.endswith(b"\r")
    return data.replace(b"\r\n", b"\n") if has_lone_return else data.replace(b"\r", b"")
