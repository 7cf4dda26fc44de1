"""The live share: a secret choice of a test set's units, made from a seed and what teams know each unit by."""

import hashlib
import json
import secrets
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Bools, Ints, Numbers
from scoring.messages import gettext as _
from scoring.refusal import Refusal

# In the share and in the rest. Runs that differ in five units are never separated, so a part needs some more.
FEWEST_ROWS, FEWEST_DOCUMENTS = 20, 8
CLOSE = 0.05  # A new seed's share may miss its fraction by this much of the smaller side.
MOST_SEEDS = 200
STORED_ROW = np.dtype([("name", "<u8"), ("is_live", "?")])
NEW = -1

Digests = NDArray[np.uint64]


@dataclass(frozen=True)
class Share:
    """The live share of a test set or, without `is_live`, its other units."""

    fraction: float
    seed: str = field(repr=False)
    is_live: bool
    by_position: bool = False  # For parallel corpora, whose rows are each other's translations.
    # `Scorer.choice` of this test set or of the one that it corrects. It is as secret as the seed.
    earlier: bytes = field(default=b"", repr=False)

    def __post_init__(self) -> None:
        if not 0 < self.fraction < 1:
            raise Refusal(_("The live share must be above 0 and below 1, such as 0.3."))
        if not self.seed:
            raise Refusal(_("The live share needs a seed."))
        if len(self.earlier) % STORED_ROW.itemsize:
            raise Refusal(_("The stored choice of the live share is damaged."))

    @property
    def rest(self) -> "Share":
        return replace(self, is_live=False)

    @property
    def live(self) -> "Share":
        return replace(self, is_live=True)


class Rows(NamedTuple):
    """All that a choice may look at. None of it is an answer."""

    names: Sequence[str]
    documents: Ints | None = None  # If they are the units, as they are where there are enough to resample.
    is_running_text: bool = False  # Then a document is known by its text, wherever its sentences end.


def live_rows(share: Share, rows: Rows) -> Bools:
    """Each unit is drawn by itself, so that no other unit can move it."""
    unit_of_row, names = _units(rows, share.by_position)
    key = hashlib.sha256(share.seed.encode(errors="surrogatepass")).digest()
    is_live = _digests(_numbered(names), key) / 2.0**64 < share.fraction
    if share.earlier:
        stored = np.frombuffer(share.earlier, STORED_ROW)
        places = _earlier_places(_digests(rows.names), stored["name"])
        votes = np.where(places == NEW, 0, np.where(stored["is_live"][places], 1, -1))
        lead = np.bincount(unit_of_row, votes)
        is_live = np.where(lead == 0, is_live, lead > 0)
    return np.asarray(is_live[unit_of_row])


def choice(share: Share, rows: Rows) -> bytes:
    """For `Share.earlier`. With it, a row keeps its side even when its own text or id is corrected."""
    stored = np.empty(len(rows.names), STORED_ROW)
    stored["name"] = _digests(rows.names)
    stored["is_live"] = live_rows(share, rows)
    return stored.tobytes()


def new_seed(fraction: float, test_sets: Sequence[Rows], by_position: bool = False) -> str:
    """A random seed whose share of each test set is close to the fraction, as few units seldom are by chance."""
    misses = {}
    for _attempt in range(MOST_SEEDS):
        share = Share(fraction, secrets.token_hex(16), True, by_position)
        choices = [live_rows(share, rows) for rows in test_sets]
        gap = max((abs(is_live.mean() - fraction) for is_live in choices), default=0)
        is_too_small = any(map(_too_few, choices, test_sets))
        if not is_too_small and gap <= CLOSE * min(fraction, 1 - fraction):
            return share.seed
        misses[share.seed] = is_too_small, gap
    return min(misses, key=misses.__getitem__)


def chosen_rows(share: Share, rows: Rows) -> Ints:
    """Those on the share's side. Both sides are refused if either is too small to rank on."""
    is_live = live_rows(share, rows)
    if refusal := _too_few(is_live, rows):
        raise refusal
    return np.flatnonzero(is_live == share.is_live)


def _too_few(is_live: Bools, rows: Rows) -> Refusal | None:
    live = int(is_live.sum())
    if min(live, len(is_live) - live) < FEWEST_ROWS:
        cause = _(
            "The live share would hold {live:,} of the {total:,} sentences or items. "
            "The share and the rest each need at least {fewest} to rank runs on."
        )
        return Refusal(cause.format(live=live, total=len(is_live), fewest=FEWEST_ROWS))
    if rows.documents is not None:
        live, rest = (len(set(rows.documents[side].tolist())) for side in (is_live, ~is_live))
        if min(live, rest) < FEWEST_DOCUMENTS:
            cause = _(
                "The live share would hold {live:,} of the {total:,} documents. "
                "The share and the rest each need at least {fewest} to rank runs on."
            )
            return Refusal(cause.format(live=live, total=live + rest, fewest=FEWEST_DOCUMENTS))
    return None


def signature(whole: str, share: Share, answers: Iterable[Numbers | Sequence[object]]) -> str:
    """It hashes the part's answers in the truth's place. It has nothing of the seed, which could be tried out."""
    pieces = [
        piece.astype("<f8").tobytes() if isinstance(piece, np.ndarray) else json.dumps(piece).encode()
        for piece in answers
    ]
    digest = hashlib.sha256(b"".join(hashlib.sha256(piece).digest() for piece in pieces))
    truth = [f"truth:{digest.hexdigest()[:12]}"] if pieces else []
    side = "live" if share.is_live else "rest"
    before, _truth, after = whole.rpartition("|truth:")
    return "|".join([before, f"share:{side}-{share.fraction:g}", *truth, *after.split("|")[1:]])


def _units(rows: Rows, by_position: bool) -> tuple[Ints, Sequence[str]]:
    """Each row's unit, and each unit's name. Units without names are known by their positions."""
    unit_of_row = np.arange(len(rows.names))
    if rows.documents is None:
        return unit_of_row, [""] * len(unit_of_row) if by_position else rows.names
    members: dict[int, list[int]] = defaultdict(list)
    for row, document in enumerate(rows.documents.tolist()):
        members[document].append(row)
    names = []
    for unit, member_rows in enumerate(members.values()):
        unit_of_row[member_rows] = unit
        row_names = [rows.names[row] for row in member_rows]
        names.append("".join(row_names) if rows.is_running_text else "\0".join(sorted(row_names)))
    return unit_of_row, [""] * len(names) if by_position else names


def _numbered(names: Iterable[str]) -> Iterator[str]:
    times: Counter[str] = Counter()
    for name in names:
        repeats = times.get(name, 0)
        times[name] = repeats + 1
        yield f"{repeats}:{name}"


def _digests(names: Iterable[str], key: bytes = b"") -> Digests:
    keyed = hashlib.blake2b(digest_size=8, key=key)
    digests = bytearray()
    for name in names:
        digest = keyed.copy()
        digest.update(name.encode(errors="surrogatepass"))
        digests += digest.digest()
    return np.frombuffer(digests, "<u8")


def _earlier_places(names: Digests, earlier: Digests) -> Ints:
    """For each row, the earlier row that it stands for."""
    places = np.full(len(names), NEW)
    if len(names) == len(earlier):  # Equal texts then keep their own sides when one of them is corrected.
        places = np.where(names == earlier, np.arange(len(names)), NEW)
    is_free = np.ones(len(earlier) + 1, dtype=bool)
    is_free[places] = is_free[-1] = False

    free: dict[int, deque[int]] = defaultdict(deque)
    for place in np.flatnonzero(is_free).tolist():
        free[int(earlier[place])].append(place)
    for row in np.flatnonzero(places == NEW).tolist():
        if namesakes := free.get(int(names[row])):
            places[row] = namesakes.popleft()
            is_free[places[row]] = False

    # A new name in the place of one that is gone is its correction, or a piece of a sentence that was split.
    last_place, follows_correction = -1, False
    for row, place in enumerate(places.tolist()):
        if place != NEW:
            last_place, follows_correction = place, False
        elif is_free[last_place + 1]:
            last_place, follows_correction = last_place + 1, True
            places[row] = last_place
        elif follows_correction:
            places[row] = last_place
    return places
