"""The organizers' forms. The site's administrator plays the co-organizer."""

from datetime import timedelta

import tomli_w
from allauth.account.models import EmailAddress

from submissions.models import Approval, Mail, SignUp
from tests.archives import zip_of
from tests.bakeoffs import TRUTH
from tests.site.leaks.building import DATES, FISH
from tests.site.sending import team_cases
from tests.site.sending.cases import CONFLICT, GONE, REMOVED, Case, Step
from tests.site.steps import work

ME = "organizer"
COLLEAGUE = "administrator"
HOME = "/b/spring/organize/"
DATA = HOME + "corpora/label/birds/"
ABOUT = DATA + "about/"
NEW_CORPUS = HOME + "corpora/ws/new/about/"
TOGETHER = HOME + "corpora/together/?of=label"
BOARD = HOME + "boards/{board}/"
QUESTION = HOME + "questions/remarks/"
PAGE = HOME + "pages/{page}/"
NEWS = HOME + "news/{news}/"
INQUIRY = HOME + "inquiries/{inquiry}/"
PUBLIC_INQUIRY = HOME + "inquiries/{public_inquiry}/"
TEAM = HOME + "teams/{team}/"
DECLINED = HOME + "teams/{declined_number}/"
RUN = HOME + "runs/{run}/"
NER_RUN = HOME + "runs/{mapped}/"
UPLOADED = HOME + "runs/{latest_run}/"
PEOPLE = HOME + "organizers/"
REASON = {"reason": "A reason."}
MANIFEST = tomli_w.dumps({"slug": "winter", "title": "Winter", "schedule": DATES, "corpus": [FISH]})


def after(milestone, hours):
    return f"{DATES[milestone] + timedelta(hours=hours):%Y-%m-%dT%H:%M}"


def workers(walk):
    work()


def waiting_team(walk):
    walk.world.bakeoff.teams.filter(approval=Approval.DECLINED).update(approval=Approval.PENDING)


def unverified_account(walk):
    walk.turn_mail_on()
    user = walk.world.users["stranger"]
    EmailAddress.objects.filter(user=user).update(verified=False)
    SignUp.objects.create(bakeoff=walk.world.bakeoff, user=user)


def failed_mail(walk):
    walk.turn_mail_on()
    Mail.objects.update(attempts=99, error="No route.")


def second_organizer(walk):
    walk.world.bakeoff.organizers.add(walk.world.users["stranger"])


retitle = Step(ME, HOME + "settings/", "save", title="Summer")
by_hand = Step(COLLEAGUE, HOME + "settings/", "save", approve_by_hand="on")
extend_deadline = Step(COLLEAGUE, HOME + "schedule/", "save", deadline=after("deadline", 2))
special_quota = Step(ME, HOME + "quotas/", "add", track="open", round="post", total="5")
write_rules = Step(ME, HOME + "rules/", "save", rules="Be kind.")
announce = Step(ME, HOME + "news/", "post", title="Hello", body="All.", is_mailed="on")
add_corpus = Step(ME, HOME + "corpora/", "add", task="ws", title="New", slug="new")
add_many = Step(ME, HOME + "corpora/", "add_many", task="label", file=("ha_test.tsv", "{corrected}"))
relicense = Step(ME, TOGETHER, "describe", licence="For all.")
rank_all = Step(ME, TOGETHER, "rank", rank_by="accuracy")
add_stray = Step(COLLEAGUE, HOME + "corpora/", "add_many", task="label", file=("y.txt", "Y"))
add_board = Step(ME, HOME + "boards/", "add", title="New", slug="new", combine="mean_rank")
add_question = Step(ME, HOME + "questions/", "add", text="Why?", key="why")
move_question = Step(ME, HOME + "questions/", "move_up", "lm")
reweigh = Step(ME, BOARD, "save", **{"weight:qa/birds": "3"})
guidelines = Step(ME, ABOUT, "save", document=("mine.txt", "Mine."))
add_file = Step(ME, DATA, "add_files", file=("lexicon.txt", "Mine."))
propose = Step(ME, DATA, "propose", **{"test-truth": ("mine.txt", "{corrected}")})
other_proposal = propose.by(COLLEAGUE, **{"test-truth": ("theirs.txt", "{corrected}\n")})
apply = Step(ME, DATA, "apply", note="A slip.")
decline = Step(COLLEAGUE, DECLINED, "decline", **REASON)
exclude = Step(ME, HOME + "teams/", "exclude", teams="{team}", note="No paper.")
exclude_as_late = exclude.by(COLLEAGUE, note="Late.")
extend = Step(ME, TEAM, "extend", until=after("deadline", 2), **REASON)
extend_further = extend.by(COLLEAGUE, until=after("deadline", 5))
grant = Step(ME, TEAM, "grant", **REASON)
upload_for = Step(
    ME,
    TEAM,
    "upload",
    place="label/birds/closed",
    label="x",
    is_automatic="on",
    file=("run.txt", "{text}"),
    **REASON,
)
disqualify = Step(ME, RUN, "disqualify", **REASON)
reinstate = Step(ME, RUN, "reinstate", **REASON)
move = Step(ME, RUN, "move", track="open", **REASON)
void = Step(ME, UPLOADED, "void", **REASON)
restore = Step(ME, UPLOADED, "restore", **REASON)
remap = Step(ME, NER_RUN, "map", mapping="A=b", **REASON)
again = Step(ME, HOME + "runs/{failed}/", "again")
invite = Step(ME, PEOPLE, "invite", email="new@example.org")
cancel = Step(ME, PEOPLE, "cancel", "{invitation_id}")
remove_stranger = Step(ME, PEOPLE, "remove", "{stranger}")
create = Step("other organizer", "/new/", "create", title="Winter", slug="winter")
activate = Step(ME, HOME + "teams/", "activate", email="stranger@of.example.org")
unrelated = announce.by(COLLEAGUE)

CASES = [
    Case(create, create.by(COLLEAGUE), "winter"),
    Case(
        Step(
            "other organizer",
            "/new/",
            "import",
            archive=("new.zip", zip_of({"bakeoff.toml": MANIFEST, "fish.txt": TRUTH})),
        ),
        unrelated,
    ),
    Case(Step(ME, HOME, "publish"), extend_deadline, "Set the schedule", is_draft=True),
    Case(Step(ME, HOME, "delete"), write_rules.by(COLLEAGUE), "Changed the rules", is_draft=True),
    Case(Step(ME, HOME, "resend"), unrelated, before=[failed_mail]),
    Case(retitle, by_hand),
    Case(retitle, retitle.by(COLLEAGUE, title="Autumn"), CONFLICT + " “Autumn”"),
    Case(Step(ME, HOME + "schedule/", "save", results_public=after("results_public", 1)), extend_deadline),
    Case(extend_deadline.by(ME, deadline=after("deadline", 1)), extend_deadline, CONFLICT),
    Case(
        Step(ME, HOME + "quotas/", "save", post_total="7"),
        Step(COLLEAGUE, HOME + "quotas/", "save", evaluation_total="30"),
        before=[Step(ME, HOME + "quotas/", "save", post_total="6")],
    ),
    Case(special_quota, special_quota.by(COLLEAGUE, total="9"), "is now: 9"),
    Case(Step(ME, HOME + "quotas/", "remove"), special_quota.by(COLLEAGUE), "is now: 5"),
    Case(write_rules, write_rules.by(COLLEAGUE, rules="Be quick."), CONFLICT + " “Be quick.”"),
    Case(Step(ME, HOME + "rules/", "add", title="Venue", body="Sydney."), write_rules.by(COLLEAGUE)),
    Case(Step(ME, PAGE, "save", title="FAQ"), Step(COLLEAGUE, PAGE, "save", body="Ask anyone.")),
    Case(Step(ME, PAGE, "delete"), Step(COLLEAGUE, PAGE, "save", body="Ask anyone."), "The page was edited"),
    Case(announce, unrelated),
    Case(Step(ME, NEWS, "save", title="Hi"), Step(COLLEAGUE, NEWS, "delete"), REMOVED),
    Case(Step(ME, NEWS, "delete"), Step(COLLEAGUE, NEWS, "save", title="Hi"), "The announcement was edited"),
    Case(
        Step(ME, INQUIRY, "save", answer="For your eyes only."),
        Step(COLLEAGUE, INQUIRY, "save", readers="everyone"),
        "a new answer for everyone",
    ),
    Case(
        Step(ME, PUBLIC_INQUIRY, "take_back"),
        Step(COLLEAGUE, PUBLIC_INQUIRY, "save", answer="They count."),
        "a new answer for everyone",
    ),
    Case(add_corpus, add_corpus.by(COLLEAGUE), "has a corpus ws/new already"),
    Case(Step(ME, ABOUT, "save", title="Fowl"), Step(COLLEAGUE, ABOUT, "save", licence="For all.")),
    Case(guidelines, guidelines.by(COLLEAGUE, document=("theirs.txt", "Theirs.")), "is now theirs.txt"),
    Case(
        Step(ME, NEW_CORPUS, "delete"),
        Step(COLLEAGUE, NEW_CORPUS, "save", licence="Ask."),
        "was edited",
        before=[add_corpus],
    ),
    Case(add_many, unrelated),
    Case(Step(ME, TOGETHER, "answer"), add_stray, "Someone else has sent files", before=[add_stray]),
    Case(Step(ME, TOGETHER, "leave_out"), add_stray, "Someone else has sent files", before=[add_stray]),
    Case(relicense, Step(COLLEAGUE, ABOUT, "save", special_tracks="closed, open, small")),
    Case(relicense, Step(COLLEAGUE, ABOUT, "save", licence="Ask."), CONFLICT + " “Ask.”"),
    Case(rank_all, other_proposal, GONE),
    Case(rank_all, Step(COLLEAGUE, DATA, "drop"), "Other data was proposed", before=[propose, workers]),
    Case(Step(ME, TOGETHER, "roles", answer="label"), other_proposal, GONE),
    Case(Step(ME, TOGETHER, "options", encoding="gbk"), other_proposal, GONE),
    Case(
        Step(ME, TOGETHER, "show", columns="mcc"),
        Step(COLLEAGUE, DATA, "show", columns="kappa"),
        "Other columns",
    ),
    Case(Step(ME, TOGETHER, "apply", note="A slip."), other_proposal, GONE, before=[propose, workers]),
    Case(Step(ME, TOGETHER, "drop"), other_proposal, GONE, before=[propose, workers]),
    Case(
        Step(ME, HOME + "corpora/together/?of=ws/new", "delete"),
        Step(COLLEAGUE, NEW_CORPUS, "save", licence="Ask."),
        "was edited",
        before=[add_corpus],
    ),
    Case(add_question, add_question.by(COLLEAGUE), "has a question why already"),
    Case(move_question, move_question.by(COLLEAGUE), "their order have changed"),
    Case(Step(ME, QUESTION, "save", text="Notes?"), Step(COLLEAGUE, QUESTION, "save", hint="Be brief.")),
    Case(
        Step(ME, QUESTION, "delete"),
        Step("team", "/b/spring/runs/{second}/answers/", "save", **{"answer-remarks": "New."}),
        "Its answers have changed",
    ),
    Case(add_board, add_board.by(COLLEAGUE), "has a board new already"),
    Case(Step(ME, BOARD, "save", title="Both"), reweigh.by(COLLEAGUE)),
    Case(reweigh, reweigh.by(COLLEAGUE, **{"weight:qa/birds": "5"}), CONFLICT + " “5”"),
    Case(Step(ME, BOARD, "delete"), reweigh.by(COLLEAGUE), "The board was edited"),
    Case(add_file, add_file.by(COLLEAGUE, file=("lexicon.txt", "Theirs.")), "They are now: lexicon.txt"),
    Case(Step(ME, DATA, "remove_file"), add_file.by(COLLEAGUE, file=("lexicon.txt", "New.")), GONE),
    Case(propose, other_proposal, "It is now: theirs.txt"),
    Case(Step(ME, DATA, "rank", rank_by="accuracy"), other_proposal, "Other data"),
    Case(Step(ME, DATA, "show", columns=["mcc"]), Step(COLLEAGUE, DATA, "show", columns=["kappa"]), CONFLICT),
    Case(Step(ME, DATA, "roles", answer="label"), other_proposal, GONE),
    Case(
        Step(ME, DATA, "roles", answer="label"),
        Step(COLLEAGUE, DATA, "drop"),
        "Other data was proposed",
        before=[propose, workers],
    ),
    Case(Step(ME, DATA, "drop"), other_proposal, "dropped or replaced", before=[propose, workers]),
    Case(apply, other_proposal, GONE, before=[propose, workers]),
    Case(
        Step(ME, DATA, "undo"),
        other_proposal,
        "Other data was proposed",
        before=[propose, workers, apply, workers],
    ),
    Case(Step(ME, DATA + "insights/", "inspect"), unrelated, before=[workers, team_cases.upload, workers]),
    Case(Step(ME, HOME + "teams/", "approve"), decline, "is now “Declined”", before=[waiting_team]),
    Case(Step(ME, DECLINED, "approve"), decline, "is now “Declined”", before=[waiting_team]),
    Case(decline.by(ME), Step(COLLEAGUE, DECLINED, "approve"), "is now “Approved”", before=[waiting_team]),
    Case(Step(ME, HOME + "teams/", "verify"), unrelated, before=[unverified_account]),
    Case(activate, unrelated, before=[unverified_account]),
    Case(exclude, exclude_as_late, "left out of the ranking: “Late.”"),
    Case(exclude, exclude.by(COLLEAGUE, teams="{declined_number}")),
    Case(Step(ME, HOME + "teams/", "include", teams="{team}"), exclude_as_late, "“Late.”", before=[exclude]),
    Case(extend, extend_further, "The team's evaluation deadline is now"),
    Case(Step(ME, TEAM, "end_extension", **REASON), extend_further, "deadline is now", before=[extend]),
    Case(grant, grant.by(COLLEAGUE), "extra attempts were changed"),
    Case(Step(ME, TEAM, "take_back", **REASON), grant.by(COLLEAGUE), "extra attempts were changed"),
    Case(upload_for, team_cases.upload, "Someone else has sent a run x"),
    Case(disqualify, disqualify.by(COLLEAGUE), GONE),
    Case(reinstate, move.by(COLLEAGUE), "The run has a new note", before=[disqualify]),
    Case(move, move.by(COLLEAGUE), "The run is now in"),
    Case(Step(ME, RUN, "primary", **REASON), team_cases.upload, "The primary run is now run x"),
    Case(void, void.by(COLLEAGUE), GONE, before=[upload_for]),
    Case(restore, restore.by(COLLEAGUE), GONE, before=[upload_for, void]),
    Case(remap, remap.by(COLLEAGUE), "extra row now has"),
    Case(Step(ME, NER_RUN, "unmap"), remap.by(COLLEAGUE), "extra row now has"),
    Case(again, again.by(COLLEAGUE), "failed"),
    Case(Step(ME, HOME + "exports/", "export", "archive"), unrelated),
    Case(invite, invite.by(COLLEAGUE), "has been invited"),
    Case(cancel, cancel.by(COLLEAGUE), GONE),
    Case(remove_stranger, remove_stranger.by(COLLEAGUE), GONE, before=[second_organizer]),
    Case(
        Step(ME, PEOPLE, "resign"),
        remove_stranger.by(COLLEAGUE),
        "needs an organizer",
        before=[second_organizer],
    ),
    Case(Step("stranger", HOME + "invitation/{organizer_invitation}/", "accept"), cancel, "does not work"),
]
