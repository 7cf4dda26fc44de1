"""The errors for input that cannot be used and for a scorer that fails, and helpers for their messages."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from scoring.messages import gettext as _


class Refusal(Exception):
    """Input that cannot be used. The message names the cause, and is fit to show to its author."""

    def __init__(self, cause: str, *, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line
        self.file: str | None = None

    def __str__(self) -> str:
        if self.file and self.line:
            return _("{file}, line {line}: {cause}").format(file=self.file, line=self.line, cause=self.cause)
        if self.line:
            return _("line {line}: {cause}").format(line=self.line, cause=self.cause)
        return _("{file}: {cause}").format(file=self.file, cause=self.cause) if self.file else self.cause


class Unsettled(Refusal):
    """A file that can be read in several ways. Any of the option's choices would settle it."""

    def __init__(self, cause: str, option: str, choices: Sequence[str], *, line: int | None = None) -> None:
        super().__init__(cause, line=line)
        self.option = option
        self.choices = list(choices)


class ScorerFailed(Exception):
    """An organizer's scorer failed on a run. The message is always the same, and is all that a team may see."""

    def __init__(self, problem: str, output: str = "") -> None:
        super().__init__()
        self.problem = problem
        self.output = output.replace("\0", "")  # PostgreSQL stores no NUL.

    def __str__(self) -> str:
        return _("The run was not scored, because the organizers' scorer failed on it.")

    @property
    def log(self) -> str:
        """For organizers only: a scorer that has read the truth can print it."""
        return f"{self.problem}\n{self.output}".strip().encode(errors="replace").decode()


@contextmanager
def naming(file: str) -> Iterator[None]:
    """Put a file's name on any refusal that has none."""
    try:
        yield
    except Refusal as refusal:
        refusal.file = refusal.file or file
        raise


def quote(text: str, width: int = 30) -> str:
    """A short excerpt for a message, with invisible and control characters spelled out."""
    shown = text[:width]
    if not shown.isprintable():
        shown = "".join(char if char.isprintable() else f"<U+{ord(char):04X}>" for char in shown)
    ellipsis = "…" if len(text) > width else ""
    return f"“{shown}{ellipsis}”"


def count(number: int, noun: str, plural: str | None = None) -> str:
    """For text that stays English. A translated message takes `ngettext`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
