"""New ids for items, made from a hash of what teams get of each."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count

from scoring.formats.records import new_ids


def stems(columns: Iterable[Sequence[str]]) -> list[str]:
    return [new_ids.PREFIX + digest("\0".join(cells)) for cells in zip(*columns, strict=True)]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[: new_ids.HEX_DIGITS]


def assign(
    ids: Sequence[str],
    item_stems: Sequence[str],
    kept: Mapping[str, str],
    shown_stems: Mapping[str, str] | None = None,
) -> list[str]:
    """Each item's new id. `kept` has those of an earlier release by the truth's id, and items keep them.

    An item is known again by its content first, since a correction may renumber the rows. One whose content was
    corrected is known by its id. `shown_stems` has the content that teams have now for each kept id.
    """
    shown_stems = shown_stems or {}

    def stem_of(key: str) -> str:
        return shown_stems.get(key) or key.partition("-")[0]

    keys = [""] * len(ids)
    taken: set[str] = set()

    def give(row: int, candidates: Iterable[str]) -> None:
        for key in candidates:
            if key and key not in taken:
                keys[row] = key
                taken.add(key)
                return

    for row, (id, stem) in enumerate(zip(ids, item_stems, strict=True)):
        key = kept.get(id, id)  # The truth that teams get has the new ids already.
        if stem_of(key) == stem:
            give(row, [key])

    times = Counter(item_stems)
    waiting = [row for row, key in enumerate(keys) if not key]
    # Equal items get their suffixes in an order that does not follow the truth's.
    waiting.sort(key=lambda row: digest(item_stems[row] + ids[row]) if times[item_stems[row]] > 1 else "")
    if kept:
        kept_keys = set(kept.values())
        unused = _by_stem(kept_keys - taken, stem_of)
        for row in waiting:
            give(row, unused.get(item_stems[row], ()))
        for row in waiting:
            if not keys[row]:
                give(row, [ids[row] if ids[row] in kept_keys else kept.get(ids[row], "")])
        taken |= kept_keys  # A new item never gets the id of one that was dropped.

    suffixed: dict[str, Iterator[str]] = {}
    for row in waiting:
        stem = item_stems[row]
        if not keys[row] and times[stem] == 1:
            give(row, [stem])
        if not keys[row]:
            give(row, suffixed.setdefault(stem, map(f"{stem}-{{}}".format, count(1))))
    return keys


def _by_stem(keys: Iterable[str], stem_of: Callable[[str], str]) -> dict[str, Iterator[str]]:
    groups: dict[str, list[str]] = {}
    for key in sorted(keys):
        groups.setdefault(stem_of(key), []).append(key)
    return {stem: iter(group) for stem, group in groups.items()}
