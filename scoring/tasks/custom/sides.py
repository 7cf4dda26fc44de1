"""A truth or a run as a scorer is given it: a list of answers for a function, a folder for a program."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from scoring.arrays import Ints
from scoring.tasks.custom.pieces import Pieces

HASH_BITS = 20


@dataclass(frozen=True)
class AnswerList:
    answers: list[Any]

    def taken(self, rows: Ints) -> "AnswerList":
        return AnswerList([self.answers[row] for row in rows.tolist()])

    def texts(self, count: int) -> list[str]:
        return list(map(repr, self.answers))

    def for_driver(self, is_truth: bool) -> dict[str, Any]:
        return {"truth" if is_truth else "run": self.answers}


@dataclass(frozen=True)
class Folder:
    files: Mapping[str, Pieces]

    def taken(self, rows: Ints) -> "Folder":
        new_places = {item: place for place, item in enumerate(rows.tolist())}
        return Folder({name: pieces.taken(new_places) for name, pieces in self.files.items()})

    def texts(self, count: int) -> list[str]:
        texts = [""] * count
        for pieces in self.files.values():
            for item, row in zip(pieces.items, pieces.rows, strict=True):
                texts[item] += "".join(row.split())
        return texts

    def for_driver(self, is_truth: bool) -> dict[str, Any]:
        return {"ref" if is_truth else "res": {name: tuple(pieces) for name, pieces in self.files.items()}}


Side = AnswerList | Folder


def hashes(run: Side, count: int) -> Ints:
    """By item. They show in how many items two runs differ."""
    sums = (zlib.crc32(text.encode(errors="replace")) for text in run.texts(count))
    return np.asarray(np.fromiter(sums, np.intp, count) % 2**HASH_BITS)
