"""A bundle's names may be of any length and script. A manifest's titles and slugs may not."""

from collections.abc import Collection
from itertools import chain, count

from django.utils.text import Truncator, slugify


def title(name: str, longest: int) -> str:
    printable = "".join(character if character.isprintable() else " " for character in name)
    return Truncator(" ".join(printable.split())[: longest + 1]).chars(longest, "…")[:longest] or "Untitled"


def free_title(name: str, taken: Collection[str], longest: int) -> str:
    numbered = (f"{title(name, longest - 4)} {number}" for number in count(2))
    folded = {other.casefold() for other in taken}
    return next(found for found in chain([title(name, longest)], numbered) if found.casefold() not in folded)


def free_slug(name: str, fallback: str, taken: Collection[str], longest: int = 50) -> str:
    whole = slugify(name)
    whole_words = whole if len(whole) <= longest else whole[: longest + 1].rpartition("-")[0]
    stem = (whole_words or whole[:longest]).strip("-_") or fallback
    numbered = (f"{stem[: longest - len(str(number)) - 1]}-{number}" for number in count(2))
    return stem if stem not in taken else next(slug for slug in numbered if slug not in taken)
