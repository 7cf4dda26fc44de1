"""The demo's multilingual bakeoff: its files, and the corpora, runs and board of its manifest."""

from collections.abc import Callable
from dataclasses import dataclass

from scoring.formats import records
from submissions.demo import raters, reviews
from submissions.demo.reviews import LANGUAGES, Language, Review

TEST_SIZE = 400
TRACK = "closed"


@dataclass(frozen=True)
class Entrant:
    team: str
    method: raters.Method
    features: raters.Features
    skips: str = ""  # The slug of a language.


@dataclass(frozen=True)
class Corpus:
    language: Language
    task: str
    subject: str
    rank_by: str
    field: str
    answer: Callable[[float], str]  # For a review with this rating.

    @property
    def name(self) -> str:
        return f"{self.task}/{self.language.slug}"

    @property
    def entrants(self) -> list[Entrant]:
        return [entrant for entrant in ENTRANTS if entrant.skips != self.language.slug]

    def file_name(self, part: str) -> str:
        return f"{self.task}-{self.language.slug}-{part}.csv"

    def run_name(self, entrant: Entrant) -> str:
        return self.file_name(f"run-{ENTRANTS.index(entrant)}")

    def truth(self, rated: list[Review]) -> str:
        texts = [review.text for review in rated]
        answers = [self.answer(review.rating) for review in rated]
        return records.write(records.Records(["id", "text", self.field], [_ids(rated), texts, answers]))

    def run(self, test: list[Review], ratings: list[float]) -> str:
        answers = [self.answer(rating) for rating in ratings]
        return records.write(records.Records(["id", self.field], [_ids(test), answers]))


ENTRANTS = [
    Entrant("Ridge on stems", raters.ridge, raters.stems),
    Entrant("Ridge on words", raters.ridge, raters.words),
    Entrant("词典 (Lexicon)", raters.lexicon, raters.stems),
    Entrant("Nearest neighbours", raters.nearest_neighbours, raters.stems),
    Entrant("Latin letters only", raters.lexicon, raters.latin_words, skips="zorvan"),
]
SENTIMENT = [
    Corpus(language, "label", "sentiment (情感)", "weighted_f1", "label", reviews.sentiment)
    for language in LANGUAGES
]
CORPORA = [*SENTIMENT, Corpus(LANGUAGES[0], "number", "ratings (打分)", "rmse", "score", str)]


def files() -> dict[str, str]:
    """The text of each file by its name."""
    texts = {}
    for corpus in CORPORA:
        training = reviews.generate(corpus.language, seed=1, count=corpus.language.training_size)
        test = reviews.generate(corpus.language, seed=2, count=TEST_SIZE)
        texts[corpus.file_name("training")] = corpus.truth(training)
        texts[corpus.file_name("truth")] = corpus.truth(test)
        for entrant in corpus.entrants:
            ratings = raters.rate(entrant.method, entrant.features, training, test)
            texts[corpus.run_name(entrant)] = corpus.run(test, ratings)
    return texts


def sections() -> dict[str, object]:
    corpus_sections = []
    run_sections = []
    for corpus in CORPORA:
        corpus_sections.append(
            {
                "task": corpus.task,
                "slug": corpus.language.slug,
                "title": f"{corpus.language.name} {corpus.subject}",
                "language": corpus.language.code,
                "rank_by": corpus.rank_by,
                "training": corpus.file_name("training"),
                "truth": corpus.file_name("truth"),
            }
        )
        for entrant in corpus.entrants:
            run_sections.append(
                {
                    "team": entrant.team,
                    "task": corpus.task,
                    "corpus": corpus.language.slug,
                    "track": TRACK,
                    "file": corpus.run_name(entrant),
                }
            )
    board = {
        "slug": "sentiment",
        "title": "Sentiment in all languages (情感分析排行榜)",
        "corpora": [corpus.name for corpus in SENTIMENT],
    }
    return {"tracks": [TRACK], "corpus": corpus_sections, "run": run_sections, "board": [board]}


def _ids(rated: list[Review]) -> list[str]:
    return [str(number) for number in range(1, len(rated) + 1)]
