"""Rated reviews in three invented languages. They are generated, and mean nothing."""

import random
from dataclasses import dataclass

WORDS_OF_OPINION = 40
OTHER_WORDS = 60


@dataclass(frozen=True)
class Language:
    name: str
    code: str  # ISO 639 keeps qaa to qtz for private use.
    consonants: str
    vowels: str
    endings: int  # With many, a word is seldom seen twice in the same form.
    training_size: int

    @property
    def slug(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class Review:
    text: str
    rating: float


LANGUAGES = [
    Language("Velmari", "qaa", "bdflmrstvz", "aeiou", endings=0, training_size=400),
    Language("Tokuhe", "qab", "hjkmnptwy", "aeiouäö", endings=8, training_size=400),
    Language("Zorvan", "qac", "вгджзлмнрст", "аеиоу", endings=2, training_size=200),
]


def sentiment(rating: float) -> str:
    if rating < 2.6:
        return "negative"
    return "positive" if rating > 3.2 else "neutral"


def generate(language: Language, seed: int, count: int) -> list[Review]:
    vocabulary = _Vocabulary(language)
    rng = random.Random(f"{language.code} {seed}")
    return [vocabulary.review(rng) for _ in range(count)]


class _Vocabulary:
    def __init__(self, language: Language) -> None:
        rng = random.Random(language.code)
        syllables = [consonant + vowel for consonant in language.consonants for vowel in language.vowels]
        stems = ["".join(rng.choices(syllables, k=rng.choice([2, 3]))) for _ in range(WORDS_OF_OPINION)]
        self.opinions = [(stem, rng.uniform(-1, 1)) for stem in stems]
        self.others = ["".join(rng.choices(syllables, k=rng.choice([1, 2]))) for _ in range(OTHER_WORDS)]
        self.endings = ["", *rng.sample(syllables, language.endings)]

    def review(self, rng: random.Random) -> Review:
        """Its rating follows its words of opinion, but not exactly."""
        opinions = rng.sample(self.opinions, rng.randint(2, 4))
        stems = [stem for stem, _ in opinions] + rng.sample(self.others, rng.randint(2, 6))
        rng.shuffle(stems)
        text = " ".join(stem + rng.choice(self.endings) for stem in stems)
        rating = 3 + sum(strength for _, strength in opinions) + rng.gauss(0, 0.35)
        return Review(f"{text.capitalize()}.", round(min(max(rating, 1), 5), 1))
