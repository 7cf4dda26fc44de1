"""Who may change what, and when. The same request from anyone else must leave the database as it was.

Each is valid, and `test_changes.py` shows that it works for those who may send it.
"""

from tests.site.forms import schedule_form
from tests.site.leaks.building import DATES, PASSWORD
from tests.site.leaks.permissions.endpoints import API, BAKEOFF, post, send
from tests.site.leaks.permissions.roles import (
    ADMINISTRATOR,
    NOBODY,
    ORGANIZER,
    accounts,
    other_team,
    public,
    since,
    team,
    teams,
)

TEAM_BEFORE_DEADLINE = team() - team("deadline")
OTHER_TEAM_BEFORE_DEADLINE = other_team() - other_team("deadline")
EVALUATING = teams("test_release") - teams("deadline")
BEFORE_DEADLINE = teams() - teams("deadline")
ENTERING = BEFORE_DEADLINE | teams("results_public")
TEAMLESS = (public() & accounts()) - teams()
TOO_EARLY = accounts("publication") - accounts("registration_opens")
REGISTERING = TEAMLESS - TOO_EARLY
RUN = {"round": "evaluation", "automatic": "true"}
ENTRY = "/entries/{corpus}/closed"
ORGANIZE = BAKEOFF + "/organize"
TEAM = ORGANIZE + "/teams/{team}/"
RULING = ORGANIZE + "/runs/{run}/"
SCHEDULE = schedule_form() | {"truth_release": "2031-01-01T00:00"}
BOARD = {
    "title": "T",
    "combine": "mean",
    "missing": "worst",
    "corpus:label/birds": "on",
    "corpus:ws/fish": "on",
}
ROUND = {
    "title": "Trials",
    "split": "development",
    "counts": "best",
    "opens": "training_release",
    "closes": "never",
    "scores": "at_once",
    "table": "at_once",
}
QUESTION = {"text": "Why?", "asked": "run", "kind": "text", "visibility": "private"}
NEW_PASSWORD = "another password"
LATER = f"{DATES['scores_release']:%Y-%m-%dT%H:%M}"

SITE = [
    post("/language/", accounts(), language="zh-hans"),
    post("/account/tokens/", accounts(), name="Server"),
    post("/account/tokens/", team("draft"), revoke="{token}"),
    post("/accounts/email/", accounts(), action_add="", email="new@example.org"),
    post(
        "/accounts/password/change/",
        accounts(),
        oldpassword=PASSWORD,
        password1=NEW_PASSWORD,
        password2=NEW_PASSWORD,
    ),
    post("/new/", since("draft", "other organizer"), create="", title="Winter", slug="winter"),
    post("/setup/{setup}/", NOBODY, email="root@example.org", password=PASSWORD),
    post("/people/", ADMINISTRATOR, allow="{stranger}"),
]

PARTICIPANT = [
    post(BAKEOFF + "/team/", REGISTERING, enter="", name="Birch"),
    post(BAKEOFF + "/team/", ENTERING, enter="", entries="{corpus}/open"),
    post(BAKEOFF + "/team/", ENTERING, enter="", entries="all/open"),
    post(BAKEOFF + "/team/", team(), accept_all="ws/fish:{licence}"),
    post(BAKEOFF + "/team/details/", BEFORE_DEADLINE, save="", name="Birch"),
    post(BAKEOFF + "/team/answers/registration/", teams(), save="", **{"answer-motto": "On!"}),
    post(BAKEOFF + ENTRY + "/answers/", teams(), save="", **{"answer-budget": "None"}),
    post(BAKEOFF + "/runs/{run}/answers/", TEAM_BEFORE_DEADLINE, save="", **{"answer-lm": "no"}),
    post(BAKEOFF + "/team/members/", team(), remove="{member}"),
    post(BAKEOFF + "/team/members/", team(), contact="{member}"),
    post(BAKEOFF + "/team/members/", teams(), renew=""),
    post(BAKEOFF + "/team/inquiries/", teams(), ask="", text="When?"),
    post(BAKEOFF + "/join/{invitation}/", TEAMLESS, join=""),
    post(BAKEOFF + "/upload/", EVALUATING, upload="", file="{text}", **RUN),
    post(BAKEOFF + "/uploads/{upload}/", team(), **{"file{part}-entry": "none"}),
    post(BAKEOFF + ENTRY + "/", EVALUATING, file="{text}", **RUN),
    post(BAKEOFF + ENTRY + "/", teams("results_public"), file="{text}", **RUN | {"round": "post"}),
    post(BAKEOFF + ENTRY + "/terms", BEFORE_DEADLINE, declare=""),
    post(BAKEOFF + "/entries/ws/fish/closed/terms", team(), accept="{licence}"),
    # Its licence is not accepted, and a check's complaints would quote the input.
    post(BAKEOFF + "/entries/ws/fish/closed/", NOBODY, file="我们", check="", **RUN),
    post(BAKEOFF + "/runs/{run}/withdraw", TEAM_BEFORE_DEADLINE),
    post(BAKEOFF + "/runs/{run}/primary", TEAM_BEFORE_DEADLINE),
    post(BAKEOFF + "/runs/{others}/unchoose", OTHER_TEAM_BEFORE_DEADLINE),
    post(BAKEOFF + "/runs/{run}/edit/", team(), declare="", declaration="A lexicon."),
]

ORGANIZING = [
    post(ORGANIZE + "/", ORGANIZER, publish=""),
    post(ORGANIZE + "/", ORGANIZER, delete=""),
    post(ORGANIZE + "/settings/", ORGANIZER, save="", title="T", description="D", tracks="closed, open"),
    post(ORGANIZE + "/schedule/", ORGANIZER, save="", **SCHEDULE),
    post(ORGANIZE + "/rounds/new/", ORGANIZER, add="", slug="new", **ROUND),
    post(ORGANIZE + "/rounds/practice/change/", ORGANIZER, save="", **ROUND),
    post(ORGANIZE + "/quotas/", ORGANIZER, remove="{quota}"),
    post(ORGANIZE + "/rules/", ORGANIZER, save="", rules="None."),
    post(ORGANIZE + "/pages/{page}/", ORGANIZER, delete=""),
    post(ORGANIZE + "/news/", ORGANIZER, post="", title="T", body="B"),
    post(ORGANIZE + "/news/{news}/", ORGANIZER, delete=""),
    post(ORGANIZE + "/inquiries/{inquiry}/", ORGANIZER, save="", answer="No.", readers="team"),
    post(ORGANIZE + "/inquiries/{public_inquiry}/", ORGANIZER, take_back=""),
    post(ORGANIZE + "/corpora/", ORGANIZER, add="", task="ws", title="T", slug="t"),
    post(ORGANIZE + "/corpora/", ORGANIZER, add_many="", task="ws", file="{text}"),
    post(ORGANIZE + "/corpora/together/", ORGANIZER, describe="", licence="For all."),
    post(ORGANIZE + "/corpora/together/?of=label", ORGANIZER, rank="", rank_by="accuracy"),
    post(ORGANIZE + "/corpora/{corpus}/", ORGANIZER, propose=""),
    post(ORGANIZE + "/corpora/{corpus}/", ORGANIZER, add_files="", file="A lexicon."),
    post(ORGANIZE + "/corpora/label/birds/", ORGANIZER, roles="", answer="label"),
    post(ORGANIZE + "/corpora/label/birds/", ORGANIZER, rank="", rank_by="accuracy"),
    post(ORGANIZE + "/corpora/label/birds/", ORGANIZER, show="", columns="kappa"),
    post(ORGANIZE + "/corpora/qa/birds/about/", ORGANIZER, save="", title="No longer withheld"),
    post(ORGANIZE + "/corpora/{corpus}/insights/", ORGANIZER, inspect=""),
    post(ORGANIZE + "/boards/", ORGANIZER, add="", slug="new", **BOARD),
    post(ORGANIZE + "/boards/{board}/", ORGANIZER, save="", **BOARD),
    post(ORGANIZE + "/boards/{board}/", ORGANIZER, delete=""),
    post(ORGANIZE + "/questions/", ORGANIZER, add="", key="new", **QUESTION),
    post(ORGANIZE + "/questions/", ORGANIZER, move_up="lm"),
    post(ORGANIZE + "/questions/remarks/", ORGANIZER, save="", **QUESTION),
    post(ORGANIZE + "/questions/remarks/", ORGANIZER, delete=""),
    post(ORGANIZE + "/teams/", ORGANIZER, approve="{declined}"),
    post(ORGANIZE + "/teams/", ORGANIZER, exclude="", teams="{team}", note="No paper."),
    post(TEAM, ORGANIZER, extend="", until=LATER, until_zone="UTC", reason="R"),
    post(RULING, ORGANIZER, disqualify="", reason="R"),
    post(ORGANIZE + "/exports/", ORGANIZER, export="archive"),
    post(ORGANIZE + "/organizers/", ORGANIZER, invite="", email="new@example.org"),
    post(ORGANIZE + "/invitation/{organizer_invitation}/", since("draft", "stranger"), accept=""),
]

OPERATIONS = [
    post(API + "/team", REGISTERING, name="Birch"),
    send("PATCH", API + "/team", BEFORE_DEADLINE, name="Birch"),
    post(API + "/team/members", TEAMLESS, invitation="{invitation}"),
    send("DELETE", API + "/team/members/{member}", team()),
    post(API + "/team/members/{member}/contact", team()),
    post(API + "/team/answers", teams(), **{"answer-motto": "On!"}),
    post(API + ENTRY + "/answers", teams(), **{"answer-budget": "None"}),
    post(API + "/runs/{run}/answers", TEAM_BEFORE_DEADLINE, **{"answer-lm": "no"}),
    post(API + "/team/invitation", teams()),
    send("PUT", API + "/corpora/ws/fish/licence", team(), version="{licence}"),
    send("PUT", API + "/corpora/{corpus}/earlier-use", BEFORE_DEADLINE, earlier_use="In 2006."),
    send("PUT", API + "/entries/{corpus}/open", ENTERING),
    send("DELETE", API + "/entries/qa/birds/open", TEAM_BEFORE_DEADLINE),
    post(API + ENTRY + "/runs", EVALUATING, file="{text}", **RUN),
    post(API + ENTRY + "/checks", EVALUATING, file="{text}", round="evaluation"),
    post(API + "/uploads", EVALUATING, files="{text}", **RUN),
    send("PUT", API + "/uploads/{upload}/files/{part}", team(), entry="{corpus}/closed"),
    send("DELETE", API + "/uploads/{upload}/files/{part}", team()),
    post(API + "/runs/{run}/primary", TEAM_BEFORE_DEADLINE),
    send("DELETE", API + "/runs/{others}/primary", OTHER_TEAM_BEFORE_DEADLINE),
    post(API + "/runs/{run}/withdrawal", TEAM_BEFORE_DEADLINE),
    send("PUT", API + "/runs/{second}/declaration", TEAM_BEFORE_DEADLINE, declaration="A lexicon."),
    send("PUT", API + "/runs/{second}/track", TEAM_BEFORE_DEADLINE, track="open"),
    post(API + "/organize/exports", ORGANIZER, kind="archive"),
]

CHANGES = SITE + PARTICIPANT + ORGANIZING + OPERATIONS
