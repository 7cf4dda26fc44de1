"""What must not show, whatever the route, and who may know it."""

import hashlib

from submissions.models import Edition
from tests.site.leaks import questions
from tests.site.leaks.corpora import MARKERS
from tests.site.leaks.permissions.roles import (
    ADMINISTRATOR,
    NOBODY,
    ORGANIZER,
    other_team,
    public,
    team,
    teams,
)

MAY_KNOW = {
    "test answers": teams("truth_release"),
    "proposed answers": NOBODY,
    "test classes": public(),  # They are in the set of answers.
    "test input": teams("test_release"),
    "training data": teams("training_release"),
    "development answers": teams("training_release"),
    "withheld answers": NOBODY,
    "the team's runs": team("draft"),
    "the other team's runs": other_team("draft"),
    "the test truth's checksum": teams("truth_release"),
    "the withheld truth's checksum": NOBODY,
    "the signature": teams("scores_release") | public("results_public"),
    "the call": public(),
    "the other team's name": other_team("draft") | public("results_public"),
    "the team's name": team("draft") | public("training_release"),  # It is in the public practice table.
    "the team's details": team("draft") | public("results_public"),
    "the team's members and link": team(),
    "the team's private answers": team("draft"),
    "the team's public answers": team("draft") | public("results_public"),
    "the reason for a grant": team(),
    "the team's questions and their answers": team("draft"),
    "the other team's own wording": other_team("draft"),
    "the public answer": other_team("draft") | public(),  # It answers their question.
    "an organizer's invitation": NOBODY,
    "the live seed": NOBODY,
}


def of(world, may_know=MAY_KNOW):
    """For each word, the name of its secret and who may know it."""
    words = _words_by_secret(world)
    secrets = {}
    for name, who in may_know.items():
        for word in words[name]:
            secrets[word] = (name, who | ORGANIZER | ADMINISTRATOR)
    return secrets


def _words_by_secret(world):
    test_truth = world.files["label"]["truth"]
    withheld_truth = world.files["qa"]["development"]
    signature = world.bakeoff.corpora.get(task="label").edition("test").signature
    first_team = world.teams["team"]
    return {
        **MARKERS,
        **questions.MARKERS,
        "the test truth's checksum": [_sha256(test_truth)[:8]],
        # The end of it, because the public signature of the practice table has its start.
        "the withheld truth's checksum": [_sha256(withheld_truth)[-12:]],
        "the signature": [signature.rpartition("truth:")[2][:12]],
        "the live seed": [world.bakeoff.live_seed],
        "the final signature": [
            part.signature for part in Edition.objects.filter(part="final", corpus__task="label")
        ],
        "the call": [world.bakeoff.description],
        "the other team's name": [world.teams["other team"].name],
        "the team's name": [first_team.name],
        "the team's details": ["Alder Lab", "Alder's system", "Alder&#x27;s system"],
        "the team's members and link": [world.users["teammate"].email, first_team.invitation],
        "the reason for a grant": ["Their disk broke"],
        "the team's questions and their answers": [
            "gazetteer",
            "small atlas",
            "the winner get",
            "golden whisk",
        ],
        "the other team's own wording": ["tagger drops"],
        "the public answer": ["Do blank lines count", "They are skipped"],
        "an organizer's invitation": [world.unused_invitation.token],
    }


def _sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()
