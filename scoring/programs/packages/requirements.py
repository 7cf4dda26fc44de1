"""Reads a requirements.txt that may name only packages and their versions."""

import re
from collections.abc import Iterator

from packaging.requirements import Requirement

from scoring.refusal import Refusal, quote

MOST_CHARACTERS = 2**19
LONGEST_LINE = 500
MOST_PACKAGES = 200

COMMENT = re.compile(r"(^|\s)#.*")
PATH = re.compile(r"[/\\]|^[.~]|\.(whl|zip|tar|tar\.gz|tgz|tar\.bz2)$")
OPTION = re.compile(r"(?:^|\s)(--[\w-]+|-[a-zA-Z])")
INSTEAD = "Give a package's name, and a version if you wish, as in sacrebleu==2.4.0."


def parse(text: str) -> list[Requirement]:
    """The requirements that apply on this machine. Anything but a name and versions is refused."""
    if len(text) > MOST_CHARACTERS:
        raise Refusal(f"The requirements are longer than {MOST_CHARACTERS:,} characters.")
    requirements = []
    for number, line in _lines(text):
        try:
            requirement = _requirement(line)
            if applies(requirement, extra=""):
                requirements.append(requirement)
        except Refusal as refusal:
            refusal.line = number
            raise
        if len(requirements) > MOST_PACKAGES:
            raise Refusal(f"The requirements name more than {MOST_PACKAGES} packages.")
    return requirements


def applies(requirement: Requirement, extra: str) -> bool:
    try:
        return requirement.marker is None or requirement.marker.evaluate({"extra": extra})
    except (ValueError, KeyError) as error:
        raise Refusal(f"The condition in {quote(str(requirement), 60)} cannot be evaluated.") from error


def is_from_index(requirement: Requirement) -> bool:
    # Any text may follow ===, also one that pip would take for a path.
    return not requirement.url and all(part.operator != "===" for part in requirement.specifier)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    joined = ""
    # The blank line ends a last line that asks to be continued.
    for number, line in enumerate([*text.removeprefix("\ufeff").splitlines(), ""], 1):
        joined += COMMENT.sub("", line).strip()
        if len(joined) > LONGEST_LINE:
            raise Refusal(f"The line is longer than {LONGEST_LINE} characters.", line=number)
        if joined.endswith("\\"):
            joined = joined[:-1]
        elif joined:
            yield number, joined
            joined = ""


def _requirement(line: str) -> Requirement:
    shown = quote(line, 60)
    if option := OPTION.search(line):
        raise Refusal(f"{quote(option[1])} is an option of pip, and none is allowed. {INSTEAD}")
    if "://" in line or "@" in line:
        raise Refusal(f"{shown} is an address, and packages come only from the package index. {INSTEAD}")
    if PATH.search(line):
        raise Refusal(f"{shown} is a path, and packages come only from the package index. {INSTEAD}")
    try:
        requirement = Requirement(line)
    except (ValueError, SyntaxError, RecursionError) as error:
        raise Refusal(f"{shown} is not a requirement. {INSTEAD}") from error
    if not is_from_index(requirement):
        raise Refusal(f"{shown} has ===. Write == instead.")
    return requirement
