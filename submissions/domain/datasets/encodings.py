"""An edition's files as teams get them: each in UTF-8, and in the local encoding."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from scoring import File, Refusal
from scoring.formats.text import encode
from submissions.models import Role

XML_ENCODING = re.compile(r"""\A(\s*<\?xml\s[^>]*?encoding\s*=\s*["'])[^"']*""")
NAMES = {Role.TRAINING: "training data", Role.SAMPLE: "sample run", Role.DOCUMENTS: "list of documents"}

Copies = list[tuple[dict[str, Any], File]]


def make_copies(files: Iterable[tuple[Role, File]], encoding: str) -> tuple[Copies, list[str]]:
    """Each copy with its row's fields, and a warning for each file that the local encoding cannot hold."""
    copies: Copies = []
    warnings: list[str] = []
    seen: Counter[Role] = Counter()
    for role, file in files:
        if role == Role.SOURCE:  # Teams get the input that was derived from it.
            continue
        seen[role] += 1
        fields = {"role": role, "number": seen[role]}
        text = file.decode(encoding or None).content
        copies.append((fields, _holding(file, _declaring(text, "utf-8").encode())))
        if encoding and encoding != "utf-8" and not text.isascii():
            try:
                local = encode(_declaring(text, encoding), encoding)
            except Refusal as refusal:
                warnings.append(
                    f"The {NAMES.get(role, role)} is offered in UTF-8 only, because of its line {refusal.line}. "
                    + refusal.cause
                )
            else:
                copies.append((fields | {"is_local": True}, _holding(file, local)))
    return copies, warnings


def _holding(file: File, data: bytes) -> File:
    """Most files need no change, and are then not held twice."""
    return file if data == file.data else File(file.name, data)


def _declaring(text: str, encoding: str) -> str:
    """XML that names its encoding must name the right one."""
    return XML_ENCODING.sub(lambda match: match[1] + encoding.upper(), text)
