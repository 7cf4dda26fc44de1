"""Who may see each route, and from when. Everyone else must be refused.

This follows “Who sees what” in docs/organizers.md, and knows nothing of visibility.py. A new route needs a line here,
or in `changes.py` if it only changes data. `{others}` is the other team's run, and the rest are the team's.
"""

from submissions.exchange.client import wheel
from tests.site.leaks.permissions.endpoints import API, BAKEOFF, get
from tests.site.leaks.permissions.roles import (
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

RESULTS = public("results_public")
TEAM_AND_ORGANIZER = ORGANIZER | team()
SCORES = RESULTS | team("scores_release")
TRAINING = ORGANIZER | teams("training_release")
INPUT = ORGANIZER | teams("test_release")
TRUTH = ORGANIZER | teams("truth_release")
PRACTICE = ORGANIZER | team("training_release")
ERRORS = ORGANIZER | team("truth_release")
LEXICON = "extra-f36a27c9927e"  # The key of the extra file lexicon.txt.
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
    get(f"/client/{wheel.file_name()}", ANYONE),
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
    get("/accounts/reauthenticate/provider/", accounts()),
    get("/accounts/signup/address/", ANYONE),
    get("/accounts/providers/", accounts()),
    get("/accounts/providers/campus/", NOBODY),  # This site offers no provider.
    get("/accounts/providers/campus/callback/", NOBODY),
    get("/accounts/providers/orcid/callback/", NOBODY),
    get("/accounts/providers/github/callback/", NOBODY),
    get("/accounts/providers/google/callback/", NOBODY),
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
    get(BAKEOFF + "/", public()),
    get(BAKEOFF + "/rules/", public()),
    get(BAKEOFF + "/pages/faq/", public()),
    get(BAKEOFF + "/news/", public()),
    get(BAKEOFF + "/answers/", public()),
    get(BAKEOFF + "/corpora/{corpus}/", public(), for_each_task=True),
    get(BAKEOFF + "/corpora/{corpus}/guidelines", public()),
    get(BAKEOFF + "/teams/", RESULTS),
    get(BAKEOFF + "/teams/{team_key}/", RESULTS),
    get(BAKEOFF + "/teams/{other_team_key}/", RESULTS),
    get(BAKEOFF + "/teams/{declined_key}/", NOBODY),  # It has no run.
    get(BAKEOFF + "/results/", RESULTS),
    get(BAKEOFF + "/results/{corpus}/closed/", RESULTS, for_each_task=True),
    get(BAKEOFF + "/results/{corpus}/closed/", RESULTS, headers=HX | CHINESE),
    get(BAKEOFF + "/results/{corpus}/closed/?format=csv", RESULTS),
    get(BAKEOFF + "/results/{corpus}/closed/?sort=-accuracy&primary=1&all_tracks=1&post=1&page=2", RESULTS),
    get(BAKEOFF + "/results/{corpus}/closed/?round=post", RESULTS),
    get(BAKEOFF + "/results/{corpus}/closed/?round=practice", ORGANIZER),
    get(BAKEOFF + "/results/qa/birds/closed/?round=practice&post=1", public("training_release")),
    get(BAKEOFF + "/results/qa/birds/closed/?round=practice&format=csv", public("training_release")),
    get(
        BAKEOFF + "/results/qa/birds/closed/?round=practice&round=evaluation", RESULTS
    ),  # The last one counts.
    get(BAKEOFF + "/results/{corpus}/closed/moves/", NOBODY),  # No round here has a live share.
    get(BAKEOFF + "/results/closed/", RESULTS),
    get(BAKEOFF + "/results/closed/?round=practice", ORGANIZER),
    get(BAKEOFF + "/boards/all/closed/?sort=-qa/birds", RESULTS, headers=CHINESE),
    get(BAKEOFF + "/boards/{board}/closed/", RESULTS),
    get(BAKEOFF + "/boards/{board}/closed/?format=csv&round=post", RESULTS),
    get(BAKEOFF + "/boards/{board}/closed/?round=practice", ORGANIZER),
    get(BAKEOFF + "/runs/{run}/", RESULTS | TEAM_AND_ORGANIZER, for_each_task=True),
    get(BAKEOFF + "/runs/{others}/", RESULTS | other_team()),
    get(BAKEOFF + "/runs/{post}/", RESULTS | TEAM_AND_ORGANIZER),
    get(BAKEOFF + "/runs/{practice}/", TEAM_AND_ORGANIZER),
    get(BAKEOFF + "/runs/{withheld}/", public("training_release") | TEAM_AND_ORGANIZER),
    get(BAKEOFF + "/runs/{withdrawn}/", TEAM_AND_ORGANIZER),
    get(BAKEOFF + "/runs/{failed}/", TEAM_AND_ORGANIZER),
    get(BAKEOFF + "/runs/{run}/errors/", ERRORS, for_each_task=True),
    get(BAKEOFF + "/runs/{post}/errors/", ERRORS),
    get(BAKEOFF + "/runs/{practice}/errors/", PRACTICE),
    get(BAKEOFF + "/runs/{withheld}/errors/", ORGANIZER),
    get(BAKEOFF + "/compare/?a={run}", SCORES),
    get(BAKEOFF + "/compare/?a={run}&b={second}", SCORES),
    get(BAKEOFF + "/compare/?a={run}&b={others}", RESULTS),
    get(BAKEOFF + "/compare/?a={others}&b={withdrawn}", ORGANIZER | team("results_public")),
]

PARTICIPANT = [
    get(BAKEOFF + "/team/", public() & accounts()),
    get(BAKEOFF + "/team/details/", teams()),
    get(BAKEOFF + "/team/answers/", teams()),
    get(BAKEOFF + "/team/answers/registration/", teams()),
    get(BAKEOFF + "/entries/{corpus}/closed/answers/", teams()),
    get(BAKEOFF + "/runs/{run}/answers/", team()),
    get(BAKEOFF + "/answers/{private_answer}/file", TEAM_AND_ORGANIZER),
    get(BAKEOFF + "/answers/{public_answer}/file", RESULTS | TEAM_AND_ORGANIZER),
    get(BAKEOFF + "/team/members/", teams()),
    get(BAKEOFF + "/team/inquiries/", teams()),
    get(BAKEOFF + "/team/data.zip", teams("training_release")),
    get(BAKEOFF + "/team/rows.zip", teams("results_public")),
    get(BAKEOFF + "/join/{invitation}/", public() & accounts()),  # The link is the secret.
    get(BAKEOFF + "/upload/", teams()),
    get(BAKEOFF + "/uploads/{upload}/", team()),
    get(BAKEOFF + "/entries/{corpus}/closed/?receipt={run}", teams(), for_each_task=True),
    get(BAKEOFF + "/entries/{corpus}/closed/?receipt={failed}", teams(), headers=HX),
    get(BAKEOFF + "/runs/{run}/edit/", team()),
    get(BAKEOFF + "/runs/{run}/file", TEAM_AND_ORGANIZER),
    get(BAKEOFF + "/runs/{others}/file", ORGANIZER | other_team()),
    get(BAKEOFF + "/data/{corpus}/kit.zip", TRAINING, for_each_task=True),
    get(BAKEOFF + "/data/{corpus}/SHA256SUMS", TRAINING),
    get(BAKEOFF + "/data/{corpus}/local-training", TRAINING),
    get(BAKEOFF + "/data/{corpus}/" + LEXICON, TRAINING),
    get(BAKEOFF + "/data/{corpus}/development-truth", TRAINING),
    get(BAKEOFF + "/data/qa/birds/development-input", TRAINING),
    get(BAKEOFF + "/data/qa/birds/development-truth", ORGANIZER),
    get(BAKEOFF + "/data/qa/birds/development-local-truth", ORGANIZER),
    get(BAKEOFF + "/data/{corpus}/test-input", INPUT),
    get(BAKEOFF + "/data/ws/fish/test-input", ORGANIZER),  # It needs an entry and the licence.
    get(BAKEOFF + "/data/{corpus}/test-sample", INPUT),
    get(BAKEOFF + "/data/{corpus}/test-truth", TRUTH),
    get(BAKEOFF + "/data/mt/birds/test-local-truth", TRUTH),
]

ORGANIZING = [
    get(BAKEOFF + "/organize/", ORGANIZER),
    get(BAKEOFF + "/organize/visibility/", ORGANIZER),
    get(BAKEOFF + "/organize/log/", ORGANIZER),
    get(BAKEOFF + "/organize/settings/", ORGANIZER),
    get(BAKEOFF + "/organize/schedule/", ORGANIZER),
    get(BAKEOFF + "/organize/rounds/", ORGANIZER),
    get(BAKEOFF + "/organize/rounds/new/", ORGANIZER),
    get(BAKEOFF + "/organize/rounds/post/change/", ORGANIZER),
    get(BAKEOFF + "/organize/quotas/", ORGANIZER),
    get(BAKEOFF + "/organize/rules/", ORGANIZER),
    get(BAKEOFF + "/organize/pages/{page}/", ORGANIZER),
    get(BAKEOFF + "/organize/news/", ORGANIZER),
    get(BAKEOFF + "/organize/news/{news}/", ORGANIZER),
    get(BAKEOFF + "/organize/inquiries/", ORGANIZER),
    get(BAKEOFF + "/organize/inquiries/{inquiry}/", ORGANIZER),
    get(BAKEOFF + "/organize/corpora/", ORGANIZER),
    get(BAKEOFF + "/organize/corpora/together/", ORGANIZER),
    get(BAKEOFF + "/organize/corpora/together/?of=qa", ORGANIZER),
    get(BAKEOFF + "/organize/corpora/qa/birds/", ORGANIZER),
    get(BAKEOFF + "/organize/corpora/{corpus}/about/", ORGANIZER),
    get(BAKEOFF + "/organize/corpora/{corpus}/insights/", ORGANIZER),
    get(BAKEOFF + "/organize/corpora/qa/birds/items.csv", ORGANIZER),
    get(BAKEOFF + "/organize/boards/", ORGANIZER),
    get(BAKEOFF + "/organize/boards/{board}/", ORGANIZER),
    get(BAKEOFF + "/organize/questions/", ORGANIZER),
    get(BAKEOFF + "/organize/questions/signed/", ORGANIZER),
    get(BAKEOFF + "/organize/questions/answers.zip", ORGANIZER),
    get(BAKEOFF + "/organize/teams/", ORGANIZER),
    get(BAKEOFF + "/organize/teams/{team}/", ORGANIZER),
    get(BAKEOFF + "/organize/runs/?show=failed", ORGANIZER),
    get(BAKEOFF + "/organize/runs/{failed}/", ORGANIZER),
    get(BAKEOFF + "/organize/exports/", ORGANIZER),
    get(BAKEOFF + "/organize/exports/{archive}.zip", ORGANIZER),
    get(BAKEOFF + "/organize/organizers/", ORGANIZER),
    get(BAKEOFF + "/organize/invitation/{organizer_invitation}/", accounts()),  # The link is the secret.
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
    get(API + "/corpora/{corpus}/files/" + LEXICON, TRAINING),
    get(API + "/corpora/{corpus}/files/test-local-input", INPUT),
    get(API + "/corpora/qa/birds/files/test-local-truth", TRUTH),
    get(API + "/corpora/qa/birds/files/development-truth", ORGANIZER),
    get(API + "/team", teams()),
    get(API + "/team/rows", teams("results_public")),
    get(API + "/entries", teams()),
    get(API + "/place?file_name=birds_test_result_QA_C.txt", teams()),
    get(API + "/uploads/{upload}", team()),
    get(API + "/runs", teams()),
    get(API + "/runs/{run}", TEAM_AND_ORGANIZER),
    get(API + "/runs/{failed}", TEAM_AND_ORGANIZER),
    get(API + "/runs/{run}/file", TEAM_AND_ORGANIZER),
    get(API + "/runs/{run}/analysis", SCORES, for_each_task=True),
    get(API + "/runs/{practice}/analysis", PRACTICE),
    get(API + "/runs/{withheld}/analysis", public("training_release")),
    get(API + "/runs/{run}/errors", ERRORS),
    get(API + "/runs/{withheld}/errors", ORGANIZER),
    get(API + "/comparison?a={run}&b={others}", RESULTS),
    get(API + "/results/{corpus}/closed", RESULTS),
    get(API + "/results/ner/birds/closed?all_tracks=1&post=1", RESULTS),
    get(API + "/results/{corpus}/closed?round=practice", ORGANIZER),
    get(API + "/results/qa/birds/closed?round=practice", public("training_release")),
    get(API + "/results/{corpus}/closed/moves", NOBODY),
    get(API + "/results/closed", RESULTS),
    get(API + "/boards", public()),
    get(API + "/boards/{board}/closed", RESULTS),
    get(API + "/boards/{board}/closed?round=practice", ORGANIZER),
    get(API + "/questions", public()),
    get(API + "/team/answers", teams()),
    get(API + "/team/answers/missing", teams()),
    get(API + "/runs/{run}/answers", RESULTS | TEAM_AND_ORGANIZER),
    get(API + "/answers/{private_answer}/file", TEAM_AND_ORGANIZER),
    get(API + "/answers/{public_answer}/file", RESULTS | TEAM_AND_ORGANIZER),
    get(API + "/organize/answers", ORGANIZER),
    get(API + "/organize/answers/sheets", ORGANIZER),
    get(API + "/organize/teams", ORGANIZER),
    get(API + "/organize/runs", ORGANIZER),
    get(API + "/organize/log", ORGANIZER),
    get(API + "/organize/exports/{archive}", ORGANIZER),
    get(API + "/organize/exports/{report}/file", ORGANIZER),
]

ROUTES = SITE + ALLAUTH + PAGES + PARTICIPANT + ORGANIZING + OPERATIONS
