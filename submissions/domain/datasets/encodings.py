"""An edition's files as teams get them: each in UTF-8, and in the corpus's local encoding."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from scoring import File, Refusal
from scoring.formats.text import encode
from submissions.models import Role

XML_ENCODING = re.compile(r"""\A(\s*<\?xml\s[^>]*?encoding\s*=\s*["'])[^"']*""")
# Teams get the input that was derived from a source. A scorer is no text, and only a kit may have it.
# Single ratings are for the organizers alone.
NOT_COPIED = (Role.SOURCE, Role.SCORER, Role.REQUIREMENTS, Role.TRIAL, Role.RATINGS)
ROLE_NAMES = {Role.TRAINING: "training data", Role.SAMPLE: "sample run", Role.DOCUMENTS: "list of documents"}


@dataclass(frozen=True)
class EncodedCopy:
    """A Copy that is not stored yet."""

    file: File
    role: Role
    number: int
    is_local: bool


def make_copies(files: Iterable[tuple[Role, File]], encoding: str) -> tuple[list[EncodedCopy], list[str]]:
    """The copies, and a warning for each file that the local encoding cannot hold."""
    copies = []
    warnings = []
    numbers: Counter[Role] = Counter()
    for role, file in files:
        if role in NOT_COPIED:
            continue
        numbers[role] += 1
        text = file.decode(encoding or None).content
        in_utf8 = _with_data(file, _declaring(text, "utf-8").encode())
        copies.append(EncodedCopy(in_utf8, role, numbers[role], is_local=False))
        if encoding in ("", "utf-8") or text.isascii():
            continue
        try:
            in_local = encode(_declaring(text, encoding), encoding)
        except Refusal as refusal:
            name = ROLE_NAMES.get(role, role)
            warnings.append(
                f"The {name} is offered in UTF-8 only, because of its line {refusal.line}. {refusal.cause}"
            )
        else:
            copies.append(EncodedCopy(_with_data(file, in_local), role, numbers[role], is_local=True))
    return copies, warnings


def _with_data(file: File, data: bytes) -> File:
    """Most files need no change. Returning the same object then keeps their bytes in memory only once."""
    return file if data == file.data else File(file.name, data)


def _declaring(text: str, encoding: str) -> str:
    """XML that names its encoding must name the right one."""
    return XML_ENCODING.sub(lambda match: match[1] + encoding.upper(), text)
