"""Who may change what, and when. The same request from anyone else must leave the database as it was.

Each is valid, and `test_changes.py` shows that it works for those who may send it.
"""

from tests.site.leaks.roles import ADMINISTRATOR, NOBODY, ORGANIZER, accounts, public, since, team, teams
from tests.site.leaks.rows import API, B, post, send
from tests.site.leaks.world import DATES, PASSWORD

OPEN = team() - team("deadline")
EVALUATING = teams("test_release") - teams("deadline")
BEFORE_DEADLINE = teams() - teams("deadline")
ENTERING = BEFORE_DEADLINE | teams("results_public")
TEAMLESS = (public() & accounts()) - teams()
TOO_EARLY = accounts("publication") - accounts("registration_opens")
REGISTERING = TEAMLESS - TOO_EARLY
RUN = {"round": "evaluation", "automatic": "true"}
PLACE = "/entries/{corpus}/closed"
OUR = B + "/organize"
TEAM = OUR + "/teams/{team}/"
RULING = OUR + "/runs/{run}/"
SCHEDULE = {name: f"{at:%Y-%m-%dT%H:%M}" for name, at in DATES.items()} | {
    "truth_release": "2031-01-01T00:00"
}
SCHEDULE |= {f"{name}_zone": "UTC" for name in DATES}
NEW = "another password"
LATER = f"{DATES['scores_release']:%Y-%m-%dT%H:%M}"

SITE = [
    post("/language/", accounts(), language="zh-hans"),
    post("/account/tokens/", accounts(), name="Server"),
    post("/account/tokens/", team("draft"), revoke="{token}"),
    post("/accounts/email/", accounts(), action_add="", email="new@example.org"),
    post("/accounts/password/change/", accounts(), oldpassword=PASSWORD, password1=NEW, password2=NEW),
    post("/new/", since("draft", "other organizer"), create="", title="Winter", slug="winter"),
    post("/setup/{setup}/", NOBODY, email="root@example.org", password=PASSWORD),
    post("/people/", ADMINISTRATOR, allow="{stranger}"),
]

PARTICIPANT = [
    post(B + "/team/", REGISTERING, enter="", name="Birch"),
    post(B + "/team/", ENTERING, enter="", entries="{corpus}/open"),
    post(B + "/team/details/", BEFORE_DEADLINE, save="", name="Birch"),
    post(B + "/team/members/", team(), remove="{member}"),
    post(B + "/team/members/", team(), contact="{member}"),
    post(B + "/team/members/", teams(), renew=""),
    post(B + "/join/{invitation}/", TEAMLESS, join=""),
    post(B + "/upload/", EVALUATING, upload="", file="{text}", **RUN),
    post(B + "/uploads/{upload}/", team(), **{"file{part}-entry": "none"}),
    post(B + PLACE + "/", EVALUATING, file="{text}", **RUN),
    post(B + PLACE + "/", teams("results_public"), file="{text}", **RUN | {"round": "post"}),
    post(B + PLACE + "/terms", BEFORE_DEADLINE, declare=""),
    post(B + "/entries/ws/fish/closed/terms", team(), accept="{licence}"),
    post(
        B + "/entries/ws/fish/closed/", NOBODY, file="我们", check="", **RUN
    ),  # A refusal would quote the input.
    post(B + "/runs/{run}/withdraw", OPEN),
    post(B + "/runs/{run}/primary", OPEN),
    post(B + "/runs/{run}/edit/", team(), declare="", declaration="A lexicon."),
]

ORGANIZING = [
    post(OUR + "/", ORGANIZER, publish=""),
    post(OUR + "/", ORGANIZER, delete=""),
    post(OUR + "/settings/", ORGANIZER, save="", title="T", description="D", tracks="closed, open"),
    post(OUR + "/schedule/", ORGANIZER, save="", **SCHEDULE),
    post(OUR + "/quotas/", ORGANIZER, remove="{quota}"),
    post(OUR + "/rules/", ORGANIZER, save="", rules="None."),
    post(OUR + "/pages/{page}/", ORGANIZER, delete=""),
    post(OUR + "/news/", ORGANIZER, post="", title="T", body="B"),
    post(OUR + "/news/{news}/", ORGANIZER, delete=""),
    post(OUR + "/corpora/", ORGANIZER, add="", task="ws", title="T", slug="t"),
    post(OUR + "/corpora/{corpus}/", ORGANIZER, propose=""),
    post(OUR + "/corpora/qa/birds/about/", ORGANIZER, save="", title="No longer withheld"),
    post(OUR + "/corpora/{corpus}/insights/", ORGANIZER, inspect=""),
    post(OUR + "/teams/", ORGANIZER, approve="{declined}"),
    post(TEAM, ORGANIZER, extend="", until=LATER, until_zone="UTC", reason="R"),
    post(RULING, ORGANIZER, disqualify="", reason="R"),
    post(OUR + "/exports/", ORGANIZER, export="archive"),
    post(OUR + "/organizers/", ORGANIZER, invite="", email="new@example.org"),
    post(OUR + "/invitation/{organizer_invitation}/", since("draft", "stranger"), accept=""),
]

OPERATIONS = [
    post(API + "/team", REGISTERING, name="Birch"),
    send("PATCH", API + "/team", BEFORE_DEADLINE, name="Birch"),
    post(API + "/team/members", TEAMLESS, invitation="{invitation}"),
    send("DELETE", API + "/team/members/{member}", team()),
    post(API + "/team/members/{member}/contact", team()),
    post(API + "/team/invitation", teams()),
    send("PUT", API + "/corpora/ws/fish/licence", team(), version="{licence}"),
    send("PUT", API + "/corpora/{corpus}/earlier-use", BEFORE_DEADLINE, earlier_use="In 2006."),
    send("PUT", API + "/entries/{corpus}/open", ENTERING),
    send("DELETE", API + "/entries/qa/birds/open", OPEN),
    post(API + PLACE + "/runs", EVALUATING, file="{text}", **RUN),
    post(API + PLACE + "/checks", EVALUATING, file="{text}", round="evaluation"),
    post(API + "/uploads", EVALUATING, files="{text}", **RUN),
    send("PUT", API + "/uploads/{upload}/files/{part}", team(), entry="{corpus}/closed"),
    send("DELETE", API + "/uploads/{upload}/files/{part}", team()),
    post(API + "/runs/{run}/primary", OPEN),
    post(API + "/runs/{run}/withdrawal", OPEN),
    send("PUT", API + "/runs/{second}/declaration", OPEN, declaration="A lexicon."),
    send("PUT", API + "/runs/{second}/track", OPEN, track="open"),
    post(API + "/organize/exports", ORGANIZER, kind="archive"),
]

CHANGES = SITE + PARTICIPANT + ORGANIZING + OPERATIONS
