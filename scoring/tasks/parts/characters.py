"""Rules about single characters, applied to whole texts at the speed of `str.translate`."""

import re
import unicodedata
from collections.abc import Callable

HAN = re.compile("[々〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
KANA = re.compile("[\u3041-\u30fa]")
SAMPLE = 20_000


class Translation(dict[int, str]):
    """A table for `str.translate` that asks its rule about each character once."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self.rule = rule

    def __missing__(self, code: int) -> str:
        self[code] = self.rule(chr(code))
        return self[code]


def are_composed(lines: list[str]) -> bool:
    """Whether they are in NFC. `normalize` gives such a line back quicker than `is_normalized` answers."""
    return all(unicodedata.normalize("NFC", line) == line for line in lines)


def language_of(declared: str, text: str) -> str:
    """The declared code's first subtag. Without a code, zh or ja for text in their scripts, or else ""."""
    if declared:
        return re.split("[-_]", declared.lower())[0]
    sample = text[:SAMPLE]
    han = len(HAN.findall(sample))
    kana = len(KANA.findall(sample))
    if 3 * (han + kana) <= sum(map(str.isalpha, sample)):
        return ""
    return "ja" if 5 * kana > han else "zh"
