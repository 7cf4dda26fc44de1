"""Who may see each route, and from when. Everyone else must be refused.

This follows “Who sees what” in docs/organizers.md, and knows nothing of visibility.py. A new route needs a line here,
or in `changes.py` if it only changes data. The runs are the team's, but for `{others}`.
"""

from tests.site.leaks.roles import (
    ADMINISTRATOR,
    ANYONE,
    NOBODY,
    ORGANIZER,
    accounts,
    other_team,
    public,
    since,
    team,
    teams,
)
from tests.site.leaks.rows import API, B, get

RESULTS = public("results_public")
OWN = ORGANIZER | team()
SCORES = RESULTS | team("scores_release")
TRAINING = ORGANIZER | teams("training_release")
INPUT = ORGANIZER | teams("test_release")
TRUTH = ORGANIZER | teams("truth_release")
PRACTICE = ORGANIZER | team("training_release")
ERRORS = ORGANIZER | team("truth_release")
HX = {"HX-Request": "true", "HX-Target": "runs"}
CHINESE = {"Accept-Language": "zh-Hant"}

SITE = [
    get("/", ANYONE),
    get("/account/", accounts()),
    get("/account/data.json", accounts()),
    get("/account/delete/", accounts()),
    get("/account/tokens/", accounts()),
    get("/new/", since("draft", "other organizer")),  # The one who is allowed to create bakeoffs.
    get("/jobs/{job}/", ORGANIZER),
    get("/jobs/{job}/", ORGANIZER, headers=HX),
    get("/setup/{setup}/", NOBODY),  # The site has its administrator.
    get("/health", ANYONE),
    get("/ready", ANYONE),
    get("/metrics", ADMINISTRATOR),
    get("/outbox/", ADMINISTRATOR),
    get("/people/?search=team", ADMINISTRATOR),
]

ALLAUTH = [
    get("/accounts/login/", ANYONE),
    get("/accounts/login/code/confirm/", ANYONE),
    get("/accounts/logout/", ANYONE),
    get("/accounts/inactive/", ANYONE),
    get("/accounts/signup/", ANYONE),
    get("/accounts/confirm-email/", ANYONE),
    get("/accounts/confirm-email/no-key/", ANYONE),
    get("/accounts/password/reset/", ANYONE),
    get("/accounts/password/reset/done/", ANYONE),
    get("/accounts/password/reset/key/1-no-key/", ANYONE),
    get("/accounts/password/reset/key/done/", ANYONE),
    get("/accounts/password/change/", accounts()),
    get("/accounts/password/set/", accounts()),
    get("/accounts/email/", accounts()),
    get("/accounts/reauthenticate/", accounts()),
    get("/accounts/reauthenticate/code/", accounts()),
    get("/accounts/reauthenticate/code/confirm/", accounts()),
    get("/accounts/2fa/", accounts()),
    get("/accounts/2fa/authenticate/", ANYONE),
    get("/accounts/2fa/reauthenticate/", accounts()),
    get("/accounts/2fa/totp/activate/", accounts()),
    get("/accounts/2fa/totp/deactivate/", NOBODY),  # Nobody here has a second factor.
    get("/accounts/2fa/recovery-codes/", NOBODY),
    get("/accounts/2fa/recovery-codes/download/", NOBODY),
    get("/accounts/2fa/recovery-codes/generate/", accounts()),
]

PAGES = [
    get(B + "/", public()),
    get(B + "/rules/", public()),
    get(B + "/pages/faq/", public()),
    get(B + "/news/", public()),
    get(B + "/corpora/{corpus}/", public(), each=True),
    get(B + "/corpora/{corpus}/guidelines", public()),
    get(B + "/teams/", RESULTS),
    get(B + "/results/", RESULTS),
    get(B + "/results/{corpus}/closed/", RESULTS, each=True),
    get(B + "/results/{corpus}/closed/", RESULTS, headers=HX | CHINESE),
    get(B + "/results/{corpus}/closed/?format=csv", RESULTS),
    get(B + "/results/{corpus}/closed/?sort=-accuracy&primary=1&all_tracks=1&post=1&page=2", RESULTS),
    get(B + "/results/{corpus}/closed/?round=post", RESULTS),
    get(B + "/results/{corpus}/closed/?round=practice", ORGANIZER),
    get(B + "/results/qa/birds/closed/?round=practice&post=1", public("training_release")),
    get(B + "/results/qa/birds/closed/?round=practice&format=csv", public("training_release")),
    get(B + "/results/qa/birds/closed/?round=practice&round=evaluation", RESULTS),  # The last one counts.
    get(B + "/runs/{run}/", RESULTS | OWN, each=True),
    get(B + "/runs/{others}/", RESULTS | other_team()),
    get(B + "/runs/{post}/", RESULTS | OWN),
    get(B + "/runs/{practice}/", OWN),
    get(B + "/runs/{withheld}/", public("training_release") | OWN),
    get(B + "/runs/{withdrawn}/", OWN),
    get(B + "/runs/{failed}/", OWN),
    get(B + "/runs/{run}/errors/", ERRORS, each=True),
    get(B + "/runs/{post}/errors/", ERRORS),
    get(B + "/runs/{practice}/errors/", PRACTICE),
    get(B + "/runs/{withheld}/errors/", ORGANIZER),
    get(B + "/compare/?a={run}&b={second}", SCORES),
    get(B + "/compare/?a={run}&b={others}", RESULTS),
    get(B + "/compare/?a={others}&b={withdrawn}", ORGANIZER | team("results_public")),
]

PARTICIPANT = [
    get(B + "/team/", public() & accounts()),
    get(B + "/team/details/", teams()),
    get(B + "/team/members/", teams()),
    get(B + "/team/rows.zip", teams("results_public")),
    get(B + "/join/{invitation}/", public() & accounts()),  # The link is the secret.
    get(B + "/upload/", teams()),
    get(B + "/uploads/{upload}/", team()),
    get(B + "/entries/{corpus}/closed/?receipt={run}", teams(), each=True),
    get(B + "/entries/{corpus}/closed/?receipt={failed}", teams(), headers=HX),
    get(B + "/runs/{run}/edit/", team()),
    get(B + "/runs/{run}/file", OWN),
    get(B + "/runs/{others}/file", ORGANIZER | other_team()),
    get(B + "/data/{corpus}/kit.zip", TRAINING, each=True),
    get(B + "/data/{corpus}/SHA256SUMS", TRAINING),
    get(B + "/data/{corpus}/local-training", TRAINING),
    get(B + "/data/{corpus}/development-truth", TRAINING),
    get(B + "/data/qa/birds/development-input", TRAINING),
    get(B + "/data/qa/birds/development-truth", ORGANIZER),
    get(B + "/data/qa/birds/development-local-truth", ORGANIZER),
    get(B + "/data/{corpus}/test-input", INPUT),
    get(B + "/data/ws/fish/test-input", ORGANIZER),  # It needs an entry and the licence.
    get(B + "/data/{corpus}/test-sample", INPUT),
    get(B + "/data/{corpus}/test-truth", TRUTH),
    get(B + "/data/mt/birds/test-local-truth", TRUTH),
]

ORGANIZING = [
    get(B + "/organize/", ORGANIZER),
    get(B + "/organize/visibility/", ORGANIZER),
    get(B + "/organize/log/", ORGANIZER),
    get(B + "/organize/settings/", ORGANIZER),
    get(B + "/organize/schedule/", ORGANIZER),
    get(B + "/organize/quotas/", ORGANIZER),
    get(B + "/organize/rules/", ORGANIZER),
    get(B + "/organize/pages/{page}/", ORGANIZER),
    get(B + "/organize/news/", ORGANIZER),
    get(B + "/organize/news/{news}/", ORGANIZER),
    get(B + "/organize/corpora/", ORGANIZER),
    get(B + "/organize/corpora/qa/birds/", ORGANIZER),
    get(B + "/organize/corpora/{corpus}/about/", ORGANIZER),
    get(B + "/organize/corpora/{corpus}/insights/", ORGANIZER),
    get(B + "/organize/teams/", ORGANIZER),
    get(B + "/organize/teams/{team}/", ORGANIZER),
    get(B + "/organize/runs/?show=failed", ORGANIZER),
    get(B + "/organize/runs/{failed}/", ORGANIZER),
    get(B + "/organize/exports/", ORGANIZER),
    get(B + "/organize/exports/{archive}.zip", ORGANIZER),
    get(B + "/organize/organizers/", ORGANIZER),
    get(B + "/organize/invitation/{organizer_invitation}/", accounts()),  # The link is the secret.
]

OPERATIONS = [
    get("/api/v1/", NOBODY),
    get("/api/v1/docs", ANYONE),
    get("/api/v1/openapi.json", ANYONE, stages=("publication",)),  # It is slow to write.
    get("/api/v1/me", accounts()),
    get("/api/v1/bakeoffs", ANYONE),
    get(API, public()),
    get(API + "/announcements", public()),
    get(API + "/corpora", public()),
    get(API + "/corpora/{corpus}", public()),
    get(API + "/corpora/qa/birds/kit", TRAINING),
    get(API + "/corpora/{corpus}/files/training", TRAINING),
    get(API + "/corpora/{corpus}/files/test-local-input", INPUT),
    get(API + "/corpora/qa/birds/files/test-local-truth", TRUTH),
    get(API + "/corpora/qa/birds/files/development-truth", ORGANIZER),
    get(API + "/team", teams()),
    get(API + "/team/rows", teams("results_public")),
    get(API + "/entries", teams()),
    get(API + "/place?file_name=birds_test_result_QA_C.txt", teams()),
    get(API + "/uploads/{upload}", team()),
    get(API + "/runs", teams()),
    get(API + "/runs/{run}", OWN),
    get(API + "/runs/{failed}", OWN),
    get(API + "/runs/{run}/file", OWN),
    get(API + "/runs/{run}/analysis", SCORES, each=True),
    get(API + "/runs/{practice}/analysis", PRACTICE),
    get(API + "/runs/{withheld}/analysis", public("training_release")),
    get(API + "/runs/{run}/errors", ERRORS),
    get(API + "/runs/{withheld}/errors", ORGANIZER),
    get(API + "/comparison?a={run}&b={others}", RESULTS),
    get(API + "/results/{corpus}/closed", RESULTS),
    get(API + "/results/ner/birds/closed?all_tracks=1&post=1", RESULTS),
    get(API + "/results/{corpus}/closed?round=practice", ORGANIZER),
    get(API + "/results/qa/birds/closed?round=practice", public("training_release")),
    get(API + "/organize/teams", ORGANIZER),
    get(API + "/organize/runs", ORGANIZER),
    get(API + "/organize/log", ORGANIZER),
    get(API + "/organize/exports/{archive}", ORGANIZER),
    get(API + "/organize/exports/{report}/file", ORGANIZER),
]

ROUTES = SITE + ALLAUTH + PAGES + PARTICIPANT + ORGANIZING + OPERATIONS
