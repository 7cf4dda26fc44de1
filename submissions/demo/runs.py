"""The demo's data files, and the runs that its small systems make of them."""

from collections.abc import Callable
from dataclasses import dataclass

from submissions.demo import corpus, systems
from submissions.demo.corpus import Sentence, Word


@dataclass(frozen=True)
class Entrant:
    team: str
    track: str
    run_id: str
    learn: systems.Learner
    sentences: int | None = None  # How many of the training sentences it learns from. By default, all.

    @property
    def uses_extra_text(self) -> bool:
        """In the open track, a system also learns from text that the organizers did not give."""
        return self.track == "open"


@dataclass(frozen=True)
class TaggingTask:
    """One task on the demo's text, seen as tagging characters."""

    name: str
    tags_of: Callable[[Word], list[str]]
    write: Callable[[str, list[str]], str]

    def examples(self, sentences: list[Sentence]) -> list[systems.Example]:
        examples = []
        for sentence in sentences:
            tags = [tag for word in sentence for tag in self.tags_of(word)]
            examples.append((corpus.plain(sentence), tags))
        return examples

    def truth(self, sentences: list[Sentence]) -> str:
        return "".join(self.write(text, tags) for text, tags in self.examples(sentences))

    def run(self, tagger: systems.Tagger, sentences: list[Sentence]) -> str:
        return "".join(self.write(text, tagger(text)) for text in map(corpus.plain, sentences))


def _word_tags(word: Word) -> list[str]:
    if len(word.text) == 1:
        return ["S"]
    middle = ["M"] * (len(word.text) - 2)
    return ["B", *middle, "E"]


def _entity_tags(word: Word) -> list[str]:
    if not word.entity:
        return ["O"] * len(word.text)
    inside = [f"I-{word.entity}"] * (len(word.text) - 1)
    return [f"B-{word.entity}", *inside]


def _spaced(text: str, tags: list[str]) -> str:
    pieces = [f"{char} " if tag in "ES" else char for char, tag in zip(text, tags, strict=True)]
    return "".join(pieces).strip() + "\n"


def _in_columns(text: str, tags: list[str]) -> str:
    return "".join(f"{char}\t{tag}\n" for char, tag in zip(text, tags, strict=True)) + "\n"


TASKS = [TaggingTask("ws", _word_tags, _spaced), TaggingTask("ner", _entity_tags, _in_columns)]
ENTRANTS = [
    Entrant("Wide perceptron", "closed", "a", systems.perceptron(passes=3, window=2)),
    Entrant("Wide perceptron", "closed", "b", systems.perceptron(passes=1, window=2)),
    Entrant("Narrow perceptron", "closed", "a", systems.perceptron(passes=3, window=1)),
    Entrant("Hasty perceptron", "closed", "a", systems.perceptron(passes=1, window=1)),
    Entrant("隐马尔可夫 (HMM)", "closed", "a", systems.hidden_markov_model),
    Entrant("Commonest tag", "closed", "a", systems.most_frequent_tag),
    Entrant("Narrow perceptron", "open", "a", systems.perceptron(passes=1, window=1)),
    Entrant("隐马尔可夫 (HMM)", "open", "a", systems.hidden_markov_model),
]
# What the teams tried before those runs. Only the running bakeoff has them, for its live table.
EARLY_TRIES = [
    Entrant("Commonest tag", "closed", "try1", systems.most_frequent_tag, sentences=25),
    Entrant("隐马尔可夫 (HMM)", "closed", "try1", systems.hidden_markov_model, sentences=25),
    Entrant("Hasty perceptron", "closed", "try1", systems.perceptron(passes=1, window=1), sentences=40),
    Entrant("Narrow perceptron", "closed", "try1", systems.perceptron(passes=2, window=1), sentences=40),
    Entrant("隐马尔可夫 (HMM)", "closed", "try2", systems.hidden_markov_model, sentences=100),
    Entrant("Wide perceptron", "closed", "try1", systems.perceptron(passes=1, window=2), sentences=100),
    Entrant("Narrow perceptron", "closed", "try2", systems.perceptron(passes=1, window=1), sentences=200),
]


def numbered_entrants(*, with_early_tries: bool) -> list[tuple[int, Entrant]]:
    """Each with the number of its files. With the early tries, the simpler systems come first."""
    if not with_early_tries:
        return list(enumerate(ENTRANTS))
    return [*enumerate(EARLY_TRIES, len(ENTRANTS)), *reversed(list(enumerate(ENTRANTS)))]


def files(test_sets: dict[str, list[Sentence]]) -> dict[str, str]:
    """The text of each file by its name, for bakeoffs with these slugs and test sentences."""
    training = corpus.generate(seed=1, sentences=400)
    extra = corpus.generate(seed=2, sentences=1000)
    development = corpus.generate(seed=5, sentences=200)
    texts = {f"{slug}.xml": corpus.as_xml(sentences) for slug, sentences in test_sets.items()}
    for task in TASKS:
        texts[f"{task.name}-training.txt"] = task.truth(training)
        texts[f"{task.name}-development.txt"] = task.truth(development)
        for number, entrant in numbered_entrants(with_early_tries=True):
            learned_from = training + extra if entrant.uses_extra_text else training
            tagger = entrant.learn(task.examples(learned_from[: entrant.sentences]))
            for slug, sentences in test_sets.items():
                texts[f"{slug}-{task.name}-{number}.txt"] = task.run(tagger, sentences)
    return texts
