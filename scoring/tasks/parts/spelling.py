"""Matches a run's tags or labels to the truth's, whatever their letter case."""

from collections.abc import Callable, Iterable, Sequence

from scoring.refusal import quote


def respeller(names: Sequence[str], fold: Callable[[str], str] = str.casefold) -> Callable[[str], str]:
    """A function from a name to the one of `names` that it stands for, or to itself."""
    exact, folded = set(names), {fold(name): name for name in reversed(names)}
    return lambda name: name if name in exact else folded.get(fold(name), name)


def unknown_notice(kind: str, used: Iterable[str], known: Iterable[str]) -> list[str]:
    unknown = sorted(set(used) - set(known))
    names = ", ".join(map(quote, unknown[:10])) + (", …" if len(unknown) > 10 else "")
    return [f"The truth does not use these {kind}, so they count as wrong: {names}."] if unknown else []
