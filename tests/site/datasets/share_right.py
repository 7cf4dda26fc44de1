"""An organizer's own scorer, for the tests that go through every task."""


def score(truth, run):
    return {"right": sum(map(str.__eq__, truth, run)) / len(truth)}
