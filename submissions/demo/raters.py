"""Small but real systems. Each learns from rated reviews, and rates new ones."""

import re
from collections.abc import Callable

import numpy as np

from scoring.arrays import Floats
from submissions.demo.reviews import Review

Features = Callable[[str], list[str]]
# From the training reviews' features, their ratings less the mean, and the new reviews' features.
Method = Callable[[Floats, Floats, Floats], Floats]

NEIGHBOURS = 7


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def stems(text: str) -> list[str]:
    return [word[:4] for word in words(text)]


def latin_words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text.lower())


def ridge(known: Floats, ratings: Floats, new: Floats) -> Floats:
    similarities = known @ known.T + np.eye(len(known))
    return new @ (known.T @ np.linalg.solve(similarities, ratings))


def lexicon(known: Floats, ratings: Floats, new: Floats) -> Floats:
    """A feature is worth the mean rating of the reviews that have it, or less if they are few."""
    worth = known.T @ ratings / (known.sum(axis=0) + 3)
    return np.asarray(new @ worth)


def nearest_neighbours(known: Floats, ratings: Floats, new: Floats) -> Floats:
    similarities = new @ known.T / np.sqrt(known.sum(axis=1))
    nearest = np.argsort(-similarities, axis=1, kind="stable")[:, :NEIGHBOURS]
    return np.asarray(ratings[nearest].mean(axis=1))


def rate(method: Method, features: Features, training: list[Review], test: list[Review]) -> list[float]:
    seen = sorted({feature for review in training for feature in features(review.text)})
    columns = {feature: column for column, feature in enumerate(seen)}

    def matrix(reviews: list[Review]) -> Floats:
        has_feature = np.zeros((len(reviews), len(columns)))
        for row, review in enumerate(reviews):
            has_feature[
                row, [columns[feature] for feature in features(review.text) if feature in columns]
            ] = 1
        return has_feature

    ratings = np.array([review.rating for review in training])
    guesses = ratings.mean() + method(matrix(training), ratings - ratings.mean(), matrix(test))
    return [round(float(guess), 2) for guess in guesses.clip(1, 5)]
