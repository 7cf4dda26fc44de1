"""The participants' forms. "team" is the primary contact."""

from tests.site.sending.cases import CONFLICT, GONE, REMOVED, Case, Step

TEAM = "/b/spring/team/"
DETAILS = TEAM + "details/"
MEMBERS = TEAM + "members/"
ENTRY = "/b/spring/entries/label/birds/closed/"
UNLICENSED = "/b/spring/entries/ws/fish/closed/"
EMPTY_ENTRY = "/b/spring/entries/qa/birds/open/"
EDIT = "/b/spring/runs/{run}/edit/"
RUN = {"round": "evaluation", "automatic": "on", "file": ("run.txt", "{text}")}
NAMED_RUN = RUN | {"file": ("birds_test_result_LABEL_C_x.txt", "{text}")}

describe = Step("teammate", DETAILS, "save", description="A new system.")
register = Step("stranger", TEAM, "enter", name="Birch")
upload = Step("team", ENTRY, **RUN, label="x")
answer = Step(
    "team", "/b/spring/uploads/{upload}/", **{"file{part}-entry": "{entry}", "file{part}-label": "x"}
)
declare_use = Step("team", ENTRY, "declare", earlier_use="In 2006.")
retract = Step("team", ENTRY, "retract")
name_resources = Step("team", EDIT, "declare", declaration="A lexicon.")
move = Step("team", EDIT, "move", track="open")
leave_team = Step("teammate", MEMBERS, "leave")
hand_over = Step("team", MEMBERS, "contact", "{member}")
join = Step("stranger", "/b/spring/join/{team_invitation}/", "join")
renew = Step("team", MEMBERS, "renew")
give_motto = Step("team", TEAM + "answers/registration/", "save", **{"answer-motto": "Ours."})
give_budget = Step("team", ENTRY + "answers/", "save", **{"answer-budget": "Small."})
remark = Step("team", "/b/spring/runs/{run}/answers/", "save", **{"answer-remarks": "Mine."})
show_budget = Step("organizer", "/b/spring/organize/questions/budget/", "save", visibility="with_results")

CASES = [
    Case(give_motto, give_motto.by("teammate", **{"answer-motto": "On!"}), CONFLICT + " “On!”"),
    Case(give_budget, show_budget, "is now shown with the results"),
    Case(register, show_budget, "is now shown with the results"),
    Case(remark, Step("teammate", remark.address, "save", **{"answer-lm": "no"})),
    Case(register, describe),
    Case(Step("team", TEAM + "inquiries/", "ask", text="When?"), describe),
    Case(
        Step("team", TEAM, "enter", entries="ner/birds/open"),
        Step("teammate", TEAM, "enter", entries="mt/birds/open"),
    ),
    Case(Step("team", DETAILS, "save", affiliation="Elm Lab"), describe),
    Case(describe.by("team", description="Mine."), describe, CONFLICT + " “A new system.”"),
    Case(Step("team", MEMBERS, "remove", "{member}"), leave_team, GONE),
    Case(hand_over, leave_team, GONE),
    Case(renew, hand_over, "Only the team's primary contact"),
    Case(leave_team, hand_over, "Make another member the primary contact"),
    Case(join, renew, "This invitation does not work"),
    Case(upload, upload.by("teammate"), "Someone else has sent a run x"),
    Case(upload, upload.by("teammate", label="y")),
    Case(Step("team", ENTRY, **NAMED_RUN), upload.by("teammate"), "Someone else has sent a run x"),
    Case(Step("team", "/b/spring/upload/", "upload", **NAMED_RUN), upload.by("teammate"), "has sent a run x"),
    Case(answer, upload.by("teammate"), "Someone else has sent a run x"),
    Case(answer, answer.by("teammate", **{"file{part}-entry": "none"}), "has answered for it already"),
    Case(
        Step("team", UNLICENSED, "accept"),
        Step("organizer", "/b/spring/organize/corpora/ws/fish/about/", "save", licence="Pay."),
        "The licence has changed",
    ),
    Case(
        Step("team", TEAM, "accept_all"),
        Step("organizer", "/b/spring/organize/corpora/ws/fish/about/", "save", licence="Pay."),
        "The licence has changed",
    ),
    Case(declare_use, declare_use.by("teammate", earlier_use="In 2005."), "declared earlier use: “In 2005.”"),
    Case(retract, retract.by("teammate"), "taken its declaration back", before=[declare_use]),
    Case(
        Step("team", EMPTY_ENTRY, "leave"),
        Step(
            "teammate",
            EMPTY_ENTRY,
            round="practice",
            automatic="on",
            declaration="None.",
            file=("run.txt", "{qa_practice_text}"),
        ),
        "The entry's runs have changed",
    ),
    Case(Step("team", EMPTY_ENTRY, "leave"), Step("teammate", EMPTY_ENTRY, "leave"), REMOVED),
    Case(Step("team", ENTRY, "primary", "{run}"), upload.by("teammate"), "The primary run is now run x"),
    Case(
        Step("team", ENTRY, "withdraw", "{run}"),
        Step("teammate", ENTRY, "primary", "{run}"),
        "primary run is now run a",
    ),
    Case(
        Step("team", ENTRY, "unchoose", "{run}"),
        Step("teammate", ENTRY, "unchoose", "{run}"),
        "The primary run is now run",
        before=[Step("team", ENTRY, "primary", "{run}")],
    ),
    Case(name_resources, name_resources.by("teammate", declaration="A parser."), CONFLICT),
    Case(move, move.by("teammate"), "The run is now in", before=[name_resources]),
]
