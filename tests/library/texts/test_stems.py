import random
from itertools import product

from nltk.stem.porter import PorterStemmer

from scoring.tasks.texts import porter
from scoring.tasks.texts.rouge_tokens import read_references

SUFFIXES = """
    s ss ies sses ed ied eed ing y ly e at iz bl ational tional enci anci izer bli alli entli eli ousli
    ization ation ator alism iveness fulness ousness aliti iviti biliti bility fulli logi logy icate ative
    alize iciti ical ful ness al ance ence er ic able ible ant ement ment ent ion ou ism ate iti ous ive ize ll
"""
ROOTS = [
    "",
    "a",
    "d",
    "y",
    "sk",
    "us",
    "by",
    "ay",
    "th",
    "7",
    "hop",
    "hopp",
    "fizz",
    "row",
    "yyy",
    "sensi",
    "relat",
]


def words_with_every_ending():
    rng = random.Random(0)
    suffixes = SUFFIXES.split()
    words = set(map("".join, product(ROOTS, ["", *suffixes], ["", "s", "ed", "ing", "ly", "ness"])))
    for _ in range(15_000):
        root = rng.choices("aeiouyybcdlstwxz", k=rng.randint(0, 5))
        words.add("".join(root + rng.choices(suffixes, k=rng.randint(0, 3))))
    return sorted(word for word in words | set(PorterStemmer().pool) if len(word) > 3)


def test_stems_equal_nltks():
    stem = PorterStemmer().stem
    assert [word for word in words_with_every_ending() if porter.stem(word) != stem(word)] == []


def test_no_word_that_is_left_unstemmed_could_have_matched():
    """Each word is alone in its segment, against another word with its stem."""
    words = words_with_every_ending()
    stems = list(map(porter.stem, words))
    # A stem can stand for itself if the scorer leaves it as it is.
    standing_for = dict(zip(stems, words, strict=True))
    standing_for |= {stem: stem for stem in stems if len(stem) <= 3 or porter.stem(stem) == stem}
    references = [standing_for[stem] for stem in stems]
    assert len(set(words) - set(references)) > 10_000

    tokenizer, [reference] = read_references([references], stem=True, other_marks=False)

    run = tokenizer.read(words, slice(0, len(words)))
    given, true = run.symbols[::2].tolist(), reference.symbols[::2].tolist()
    assert [
        word for word, symbol, expected in zip(words, given, true, strict=True) if symbol != expected
    ] == []
