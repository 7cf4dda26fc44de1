"""Who may see what depends on the rounds, in each shape but the blind one. It knows nothing of visibility.py."""

from tests.site.leaks.permissions.endpoints import API, BAKEOFF, get
from tests.site.leaks.permissions.roles import NOBODY, ORGANIZER, other_team, public, team, teams
from tests.site.leaks.permissions.secrets import MAY_KNOW

AT_THE_END = public("results_public")
FROM_THE_START = public("test_release")
TABLE = "/results/{corpus}/closed"

# For each shape: who sees the final table, who the live one, and from when a team sees a score of its own.
STAGES = {
    "live": (AT_THE_END, FROM_THE_START, "test_release"),
    "development": (AT_THE_END, NOBODY, "scores_release"),
    "benchmark": (FROM_THE_START, NOBODY, "test_release"),
    "scores at once": (AT_THE_END, NOBODY, "test_release"),
}
OTHER_SECRETS = {
    "live": {"the final signature": teams("scores_release") | AT_THE_END},
    "development": {"development answers": NOBODY},
    "benchmark": {"the signature": FROM_THE_START},
    "scores at once": {"the signature": teams("test_release") | AT_THE_END},
}


def may_know(name):
    final, live, _ = STAGES[name]
    with_tables = {
        "the other team's name": other_team("draft") | final | live,
        "the team's public answers": team("draft") | final | live,
    }
    return MAY_KNOW | with_tables | OTHER_SECRETS[name]


def routes(name, shape):
    final, live, scores_stage = STAGES[name]
    either = final | live
    development = public("training_release") if shape.practice_closes else ORGANIZER
    truth = teams("truth_release") if shape.has_deadline else NOBODY
    by_table = {
        "": either,
        "?live=0": final,
        "?live=1": live,
        f"?round={shape.slugs['evaluation']}&live=0&all_tracks=1&post=1": final,
        f"?round={shape.slugs['practice']}": development,
        "?round=post": AT_THE_END if "post" in shape.slugs else NOBODY,
    }
    tables = []
    for query, who in by_table.items():
        tables += [get(f"{BAKEOFF}{TABLE}/{query}", who), get(f"{API}{TABLE}{query}", who)]
    return [
        *tables,
        get(BAKEOFF + TABLE + "/?live=0&format=csv", final),
        get(BAKEOFF + TABLE + "/moves/", final & live),
        get(API + TABLE + "/moves", final & live),
        get(BAKEOFF + "/boards/{board}/closed/", either),
        get(BAKEOFF + "/boards/{board}/closed/?live=0", final),
        get(API + "/boards/{board}/closed?live=1", live),
        get(BAKEOFF + "/runs/{others}/", either | other_team()),
        get(BAKEOFF + "/runs/{run}/errors/", ORGANIZER | truth & team()),
        get(BAKEOFF + "/compare/?a={run}&b={second}", either | team(scores_stage)),
        get(API + "/runs/{run}/analysis", either | team(scores_stage)),
        get(BAKEOFF + "/data/{corpus}/test-input", ORGANIZER | teams("test_release")),
        get(BAKEOFF + "/data/{corpus}/test-truth", ORGANIZER | truth),
    ]
