"""How an analysis is stored: as compressed JSON, with its long lists in blocks."""

import json
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from submissions.models import Analysis, AnalysisBlock

ITEMS_A_BLOCK = 50
BLOCKS_A_WRITE = 100  # SQLite has one writer at a time, and an upload must not wait long for its turn.


def pack(value: Any) -> bytes:
    return zlib.compress(json.dumps(value).encode(), level=1)


def unpack(content: bytes | memoryview) -> Any:
    return json.loads(zlib.decompress(content))


def write(analysis: Analysis, listing: int, items: Iterable[Any]) -> None:
    """Blocks that an earlier attempt left are kept, since every attempt writes the same."""
    blocks = (
        AnalysisBlock(analysis=analysis, listing=listing, number=number, content=pack(block_items))
        for number, block_items in enumerate(_batches(items, ITEMS_A_BLOCK))
    )
    for batch in _batches(blocks, BLOCKS_A_WRITE):
        AnalysisBlock.objects.bulk_create(batch, ignore_conflicts=True)


def read(analysis: Analysis, listing: int, places: Iterable[int]) -> list[Any]:
    """The items at these places of a list, in the list's order."""
    offsets_by_block: dict[int, list[int]] = {}
    for place in places:
        number, offset = divmod(place, ITEMS_A_BLOCK)
        offsets_by_block.setdefault(number, []).append(offset)
    blocks = analysis.blocks.filter(listing=listing, number__in=offsets_by_block).order_by("number")
    items = []
    for number, content in blocks.values_list("number", "content").iterator(chunk_size=20):
        block_items = unpack(content)
        items += [block_items[offset] for offset in offsets_by_block[number]]
    return items


def _batches(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
