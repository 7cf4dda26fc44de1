"""Small but real systems. Each learns from tagged characters, and tags the characters of new text."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, repeat

import numpy as np

Example = tuple[str, list[str]]
Feature = tuple[object, ...]
Tagger = Callable[[str], list[str]]
Learner = Callable[[Sequence[Example]], Tagger]


def most_frequent_tag(examples: Sequence[Example]) -> Tagger:
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for text, tags in examples:
        for char, tag in zip(text, tags, strict=True):
            seen[char][tag] += 1
    best = {char: counts.most_common(1)[0][0] for char, counts in seen.items()}
    fallback = Counter(best.values()).most_common(1)[0][0]

    def look_up(text: str) -> list[str]:
        return [best.get(char, fallback) for char in text]

    return look_up


def hidden_markov_model(examples: Sequence[Example]) -> Tagger:
    states = sorted({tag for _, tags in examples for tag in tags})
    alphabet = sorted({char for text, _ in examples for char in text})
    symbols = {char: number for number, char in enumerate(alphabet, 1)}
    transitions = np.full((len(states) + 1, len(states)), 0.01)  # The last row is the start of a sentence.
    emissions = np.full((len(states), len(symbols) + 1), 0.1)  # Column 0 is any unseen character.
    for text, tags in examples:
        path = [states.index(tag) for tag in tags]
        for (previous, state), char in zip(pairwise([-1, *path]), text, strict=True):
            transitions[previous, state] += 1
            emissions[state, symbols[char]] += 1
    transitions = np.log(transitions / transitions.sum(axis=1, keepdims=True))
    emissions = np.log(emissions / emissions.sum(axis=1, keepdims=True))

    def viterbi(text: str) -> list[str]:
        first, *rest = emissions.T[[symbols.get(char, 0) for char in text]]
        best = transitions[-1] + first
        pointers = []
        for emitted in rest:
            candidates = best[:, None] + transitions[:-1]
            pointers.append(candidates.argmax(axis=0))
            best = candidates.max(axis=0) + emitted
        path = [int(best.argmax())]
        for back in reversed(pointers):
            path.append(back[path[-1]])
        return [states[state] for state in reversed(path)]

    return viterbi


def perceptron(passes: int, window: int) -> Learner:
    """Tags from left to right, by the characters within `window` places and the previous tag."""

    def learn(examples: Sequence[Example]) -> Tagger:
        labels = sorted({tag for _, tags in examples for tag in tags})
        weights: dict[Feature, dict[str, int]] = defaultdict(lambda: defaultdict(int))

        def tag(text: str, truth: list[str] | None = None) -> list[str]:
            """With the truth, it also learns from each mistake."""
            tags = [""]
            for position, context in enumerate(_contexts(text, window)):
                active = ((tags[-1],), (tags[-1], text[position]), *context)
                scores = dict.fromkeys(labels, 0)
                for of_feature in filter(None, map(weights.get, active)):
                    for label, weight in of_feature.items():
                        scores[label] += weight
                guess = max(labels, key=scores.__getitem__)
                if truth and guess != truth[position]:
                    for feature in active:
                        weights[feature][truth[position]] += 1
                        weights[feature][guess] -= 1
                tags.append(truth[position] if truth else guess)
            return tags[1:]

        for _ in range(passes):
            for text, truth in examples:
                tag(text, truth)
        return tag

    return learn


def _contexts(text: str, window: int) -> Iterator[tuple[Feature, ...]]:
    """For each position, the characters and the pairs of characters around it, each with its place."""
    padded = " " * window + text + " " * window
    pairs = [first + second for first, second in pairwise(padded)]
    columns = [zip(repeat(place), padded[place:]) for place in range(2 * window + 1)]
    columns += [zip(repeat(place), pairs[place:]) for place in range(2 * window)]
    return zip(*columns, strict=False)
