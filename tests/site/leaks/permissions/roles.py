"""Who asks, and when. A permission is a set of (role, stage) pairs, so `|` joins two and `-` ends one."""

from itertools import product

# The most privileged comes first, so that whatever a cache keeps is there for the others to find.
ROLES = ["organizer", "team", "other team", "other organizer", "stranger", "visitor"]
# Each is named for the date that begins it.
STAGES = [
    "draft",
    "publication",
    "registration_opens",
    "training_release",
    "test_release",
    "deadline",
    "scores_release",
    "results_public",
    "truth_release",
]


def since(stage, *roles):
    return frozenset(product(roles, STAGES[STAGES.index(stage) :]))


def team(stage="publication"):
    return since(stage, "team")


def other_team(stage="publication"):
    return since(stage, "other team")


def teams(stage="publication"):
    return team(stage) | other_team(stage)


def accounts(stage="draft"):
    return since(stage, *ROLES) - since(stage, "visitor")


def public(stage="publication"):
    return ORGANIZER | since(stage, *ROLES)


NOBODY = frozenset()
ANYONE = since("draft", *ROLES)
ORGANIZER = since("draft", "organizer")
ADMINISTRATOR = since("draft", "administrator")  # It is tried only on endpoints that allow it.
