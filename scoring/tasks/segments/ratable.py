"""What raters get to see of a test set."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest


@dataclass(frozen=True)
class RatableItems:
    """Each sequence has an entry for each row of the tally."""

    lines: Sequence[int]  # From 1.
    ids: Sequence[str] | None  # Those that teams know.
    texts: Mapping[str, Sequence[str]]  # By heading: the source and the references.
    truth_ids: Sequence[str] | None = None  # Teams may have been given others.

    @property
    def names(self) -> Sequence[str]:
        return self.ids or list(map(str, self.lines))

    @property
    def digest(self) -> str:
        """It changes with a source or a reference, and not with the items' order where they have ids."""
        items = sorted(zip(self.names, *self.texts.values(), strict=True))
        return hashlib.sha256(json.dumps(items).encode()).hexdigest()


def reference_texts(by_item: Sequence[Sequence[str]]) -> dict[str, Sequence[str]]:
    """Under the headings reference, reference_2 and so on."""
    columns = list(zip_longest(*by_item, fillvalue="")) or [("",) * len(by_item)]
    return {
        "reference" + (f"_{number}" if number > 1 else ""): texts for number, texts in enumerate(columns, 1)
    }
