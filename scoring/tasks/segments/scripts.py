"""Holds a declared language to a text's script, for the scripts that change how text is scored."""

import re
import unicodedata

from scoring import languages
from scoring.messages import gettext as _
from scoring.refusal import Refusal
from scoring.tasks.parts.characters import HAN, KANA, SAMPLE
from scoring.tasks.parts.counting import LONGEST_WORD

# These patterns are compiled when they are first used, since most texts need none and each slows the start.
HANGUL = "[\u1100-\u11ff\uac00-\ud7a3]"
EAST_ASIAN_SCRIPTS = ("Hans", "Hant", "Hani", "Jpan", "Kore", "Hang", "Hira", "Kana")
# Thai and Lao, Burmese, Khmer, kana and Han.
UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u3400-\u9fff]"
FEWEST_LETTERS = 20  # To say that a script is lacking.
# Words in the usual romanisations. Fewer than half of the words of a European language fit any of them.
ROMANISED = {
    "zh": r"(?:(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])[aeiouv]{1,3}+(?:ng?(?![aeiou]))?+|er|a[ino]?)++",
    "ja": r"(?:(?:([kstp])\1?h?|t?ch|t?ts|[nhfmrgzjdbw])?y?[aeiou]|n)++",
    "ko": r"(?:(?:ch|([kstpj])\1?|[gndrlmbh])?[wy]?[aeiou]|ng|[nlmkpt](?![aeiouwy]))++",
}


def sample_of(lines: list[str]) -> str:
    """Lines from all through a text."""
    return "\n".join(line[:200] for line in lines[:: 1 + len(lines) // 200])[:SAMPLE]


def is_unspaced(sample: str) -> bool:
    """Whether spaces do not part a text's words, as in Chinese, Japanese and Thai."""
    letters = len(re.findall(UNSPACED, sample))
    return 2 * letters > _letters(sample) and letters > LONGEST_WORD * sample.count(" ")


def refuse_other_language(code: str, references: list[str]) -> None:
    if code and is_other_script(code, sample_of(references), is_truth=True):
        cause = _(
            "The language is given as {language}, but the references are not in its script. "
            "Give the language of the references, which for translation is the target."
        )
        raise Refusal(cause.format(language=f"{languages.name_of(code)} ({code})"))


def is_other_script(code: str, sample: str, *, is_truth: bool = False) -> bool:
    """Whether a text is plainly not in a language. A poor run is given more doubt than a truth."""
    language = code.partition("-")[0].lower()
    if not language:
        return False
    han, kana, hangul = (
        (0, 0, 0) if sample.isascii() else (len(re.findall(script, sample)) for script in (HAN, KANA, HANGUL))
    )
    if language not in ROMANISED:
        east_asian = han + kana + hangul * is_truth
        if not east_asian or 2 * east_asian <= _letters(sample):
            return False
        return languages.script_of(code) not in ("", *EAST_ASIAN_SCRIPTS)
    if code.partition("-")[2].startswith("Latn") or (language == "ko" and not is_truth):
        return False
    native = han + (hangul if language == "ko" else kana)
    if not is_truth:
        return not native and not _is_romanised(language, sample)
    letters = _letters(sample)
    if 50 * native < letters:
        return letters >= FEWEST_LETTERS and not _is_romanised(language, sample)
    if language == "zh":
        return kana >= FEWEST_LETTERS and 2 * kana > han
    return han >= 10 * FEWEST_LETTERS and native == han


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def _is_romanised(language: str, sample: str) -> bool:
    without_tones = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", sample.lower()))
    words = re.findall(r"[^\W\d_]{1,30}", without_tones)
    fitting = filter(re.compile(ROMANISED[language]).fullmatch, words)
    return sum(map(len, fitting)) > 0.7 * sum(map(len, words))
