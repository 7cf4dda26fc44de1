"""What must not show, whatever the route, and who may know it."""

import hashlib

from tests.site.leaks.corpora import MARKERS
from tests.site.leaks.roles import ADMINISTRATOR, NOBODY, ORGANIZER, other_team, public, team, teams

MAY_KNOW = {
    "test answers": teams("truth_release"),
    "proposed answers": NOBODY,
    "test classes": teams("scores_release") | public("results_public"),  # Each has a column in the tables.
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
    "the reason for a grant": team(),
    "an organizer's invitation": NOBODY,
}


def of(world):
    """For each word, the name of its secret and who may know it."""
    qa, own = world.files["qa"], world.teams["team"]
    words = (
        MARKERS
        | {
            "the test truth's checksum": [_sha256(world.files["label"]["truth"])[:8]],
            "the withheld truth's checksum": [
                _sha256(qa["development"])[-12:]
            ],  # Its signature has the start.
            "the signature": [_sha256(world.files["label"]["truth"].rstrip())[:12]],
            "the call": [world.bakeoff.description],
            "the other team's name": [world.teams["other team"].name],
            "the team's name": [own.name],
            "the team's details": ["Alder Lab", "Alder's system", "Alder&#x27;s system"],
            "the team's members and link": [world.users["teammate"].email, own.invitation],
            "the reason for a grant": ["Their disk broke"],
            "an organizer's invitation": [world.unused_invitation.token],
        }
    )
    return {
        word: (name, who | ORGANIZER | ADMINISTRATOR)
        for name, who in MAY_KNOW.items()
        for word in words[name]
    }


def _sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()
