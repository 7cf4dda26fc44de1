"""What a file is for, as far as the words of its path say so for certain."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from submissions.domain.datasets.sources import DATA_SLOTS, Slot

SLOT_OF: dict[str, Slot] = {f"{split}-{role}": (split, role) for split, role in DATA_SLOTS}
TEST_TRUTH = "test-truth"
TRAINING = "test-training"
EXTRA = "extra"

SPLIT_WORDS = {
    "training": re.compile("train|training|trainset"),
    "development": re.compile("dev|devel|development|devset|val|valid|validation"),
    "test": re.compile("test|testing|testset"),
}
KIND_WORDS = {
    "truth": re.compile(r"gold|truth|qrels|references?|ref[a-d\d]?|refs"),
    "source": re.compile("src|sources?|inputs?|queries|unlabell?ed"),
}
# Without a split's name beside them, these could mean other things, such as a list of the classes.
WEAK_TRUTH_WORDS = re.compile("labels?|labell?ed|answers?|keys?|solutions?|tgt|target")
# A file with one of these is neither a truth nor training data, whatever else its path says.
OTHER_WORDS = re.compile("without|pred|preds|predictions?|samples?|submissions?|runs?|outputs?|baselines?")


class Clues(NamedTuple):
    split: str = ""
    kind: str = ""


def is_clue(word: str) -> bool:
    patterns = [*SPLIT_WORDS.values(), *KIND_WORDS.values(), WEAK_TRUTH_WORDS]
    return any(pattern.fullmatch(word) for pattern in patterns)


def clues_in(words: Sequence[str]) -> Clues:
    """Empty if the words contradict each other."""
    splits = [split for split, pattern in SPLIT_WORDS.items() if any(map(pattern.fullmatch, words))]
    kinds = [kind for kind, pattern in KIND_WORDS.items() if any(map(pattern.fullmatch, words))]
    if len(splits) > 1 or len(kinds) > 1 or any(map(OTHER_WORDS.fullmatch, words)):
        return Clues()
    if splits and not kinds and any(map(WEAK_TRUTH_WORDS.fullmatch, words)):
        kinds = ["truth"]
    return Clues("".join(splits), "".join(kinds))


def purpose_of(clues: Clues, in_corpus: set[Clues]) -> str:
    """Empty where it is in doubt. `in_corpus` has the clues of all the files of the same corpus."""
    if not any(clues):
        return ""
    split = clues.split or "test"
    kinds_of_split = {other.kind for other in in_corpus if any(other) and (other.split or "test") == split}
    if split == "training":
        # A corpus has one training file, so neither half of a parallel text is it.
        return "" if "source" in kinds_of_split else TRAINING
    if not clues.kind and "truth" in kinds_of_split:
        return ""  # Beside test_gold, test may be the input, or the same items in another form.
    return f"{split}-{clues.kind or 'truth'}"
