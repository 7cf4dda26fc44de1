"""Porter's stemmer, with the departures from his paper that NLTK's has, and so rouge-score's.

NLTK's own takes longer for a run's new words than all the rest of ROUGE does.
"""

import re

IRREGULAR = {"skies": "sky", "dying": "die", "lying": "lie", "tying": "tie"}
IRREGULAR |= {"innings": "inning", "outings": "outing", "cannings": "canning"}
UNCHANGED = {"news", "inning", "outing", "canning", "howe", "proceed", "exceed", "succeed"}
# Steps 2 to 4: what each suffix becomes. Only the longest one that a word has is tried.
# fmt: off
DOUBLE_SUFFIXES = {
    "ational": "ate", "tional": "tion", "enci": "ence", "anci": "ance", "izer": "ize", "bli": "ble", "alli": "al",
    "entli": "ent", "eli": "e", "ousli": "ous", "ization": "ize", "ation": "ate", "ator": "ate", "alism": "al",
    "iveness": "ive", "fulness": "ful", "ousness": "ous", "aliti": "al", "iviti": "ive", "biliti": "ble",
    "fulli": "ful", "logi": "log",
}
DERIVING_SUFFIXES = {"icate": "ic", "ative": "", "alize": "al", "iciti": "ic", "ical": "ic", "ful": "", "ness": ""}
LAST_SUFFIXES = dict.fromkeys((
    "al", "ance", "ence", "er", "ic", "able", "ible", "ant", "ement", "ment", "ent", "ion", "ou", "ism", "ate", "iti",
    "ous", "ive", "ize",
), "")
# fmt: on
STEPS = [
    (tuple(sorted(suffixes, key=len, reverse=True)), suffixes, least_measure)
    for suffixes, least_measure in ((DOUBLE_SUFFIXES, 1), (DERIVING_SUFFIXES, 1), (LAST_SUFFIXES, 2))
]
SHAPES = bytes(ord("v" if char in "aeiou" else "y" if char == "y" else "c") for char in map(chr, range(256)))
Y_SERIES = re.compile("c?y+")
# The stems whose last letter may not be the word's, as in "hoping", "happy" and "sensibility".
WRITTEN_END = re.compile(r"(?:[aeiouy].*e|..i|..bl)\Z")


def stem(word: str) -> str:
    """Of a word of more than three ASCII characters, in lower case."""
    if word in IRREGULAR or word in UNCHANGED:
        return IRREGULAR.get(word, word)
    if word[-1] == "s":
        word = _singular(word)
    if word.endswith(("ed", "ing")):
        word = _without_tense(word)
    if word[-1] == "y" and len(word) > 2 and _shape(word)[-2] == "c":
        word = word[:-1] + "i"
    for suffixes, replacements, least_measure in STEPS:
        if word.endswith(suffixes):
            word = _replaced(word, suffixes, replacements, least_measure)
    if word[-1] == "e" and _measure(word[:-1]) > (1 if _ends_short(word[:-1]) else 0):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word


def kept(stem: str) -> str:
    """What every word with this stem begins with. The rest of the stem may have been written here."""
    if stem in ("die", "lie", "tie"):
        return stem[0]
    is_written = stem == "sky" or WRITTEN_END.search(stem)
    return stem[:-1] if is_written else stem


def _singular(word: str) -> str:
    if word.endswith(("sses", "ies")) and word[1:] != "ies":
        return word[:-2]
    return word if word.endswith("ss") else word[:-1]


def _without_tense(word: str) -> str:
    if word.endswith("ied"):
        return word[:-1] if len(word) == 4 else word[:-2]
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    base = word[:-2] if word.endswith("ed") else word[:-3]
    shape = _shape(base)
    if "v" not in shape:
        return word
    if base.endswith(("at", "bl", "iz")):
        return base + "e"
    if base[-2:-1] == base[-1] and shape[-1] == "c":
        return base if base[-1] in "lsz" else base[:-1]
    return base + "e" if shape.count("vc") == 1 and _ends_short(base) else base


def _replaced(word: str, suffixes: tuple[str, ...], replacements: dict[str, str], least_measure: int) -> str:
    suffix = next(filter(word.endswith, suffixes))
    base = word.removesuffix(suffix)
    measured = base + "l" if suffix == "logi" else base
    if _measure(measured) < least_measure or (suffix == "ion" and base[-1] not in "st"):
        return word
    word = base + replacements[suffix]
    if suffix == "alli" and word.endswith(suffixes):
        return _replaced(word, suffixes, replacements, least_measure)
    return word


def _shape(word: str) -> str:
    """v for each vowel and c for each consonant. A y is a vowel after a consonant."""
    shape = word.encode().translate(SHAPES).decode()
    return Y_SERIES.sub(_alternating, shape) if "y" in shape else shape


def _alternating(series: re.Match[str]) -> str:
    return ("cv" * len(series[0]))[: len(series[0])]


def _measure(word: str) -> int:
    """Roughly, its syllables."""
    return _shape(word).count("vc")


def _ends_short(word: str) -> bool:
    """As "hop" and "us" do."""
    shape = _shape(word)
    return shape == "vc" or (shape.endswith("cvc") and word[-1] not in "wxy")
