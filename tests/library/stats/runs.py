"""A segmentation task, and runs that are wrong in chosen sentences."""

import numpy as np

from scoring.stats import ranks
from tests.library.helpers import file

SENTENCES = 400
TRUTH = "甲乙 丙 丁\n" * SENTENCES


def run_wrong_in(sentences):
    wrong = set(sentences)
    return file("".join("甲 乙丙 丁\n" if row in wrong else "甲乙 丙 丁\n" for row in range(SENTENCES)))


def evidence(score, replicates, seed):
    return ranks.Evidence(score, replicates, np.full(100, seed << 16, dtype=np.uint32), 10_000)
