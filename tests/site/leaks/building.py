"""Fills a `World` with something of everything to hide.

The bakeoff is built as a draft with all its runs, as an imported archive is, so no early stage passes for want of data.
"""

import tomllib
from datetime import timedelta
from unittest import mock

import tomli_w
from django.contrib.auth.models import User

from scoring import File
from submissions.domain.accounts import api_tokens, bootstrap
from submissions.domain.organizing import boards, drafting, organizers, pages_and_news, rulings
from submissions.domain.results import truth_audit
from submissions.domain.results.teams import listing
from submissions.domain.rules import agreements
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import batch_upload, intake, scoring_queue, team_actions
from submissions.domain.teams import decisions, inquiries, members, registration
from submissions.exchange import loading, manifest
from tests import bakeoffs
from tests.site.leaks import corpora, questions
from tests.site.leaks.corpora import marked
from tests.site.leaks.permissions.roles import ROLES
from tests.site.sequences.model.shapes import BLIND
from tests.site.steps import work

DAYS = bakeoffs.DAYS | {"truth_release": 60}
DATES = {name: bakeoffs.START + timedelta(days) for name, days in DAYS.items()}
ROUND_OPENS = {"practice": "training_release", "evaluation": "test_release", "post": "results_public"}
ENCODINGS = {"label": "cp950", "qa": "gb18030", "mt": "big5hkscs"}
# The team has entered it without accepting its licence, and the other team has not entered it.
FISH = {"task": "ws", "slug": "fish", "title": "Fish", "truth": "fish.txt", "licence": "Ask first."}
RUN_MARKERS = {"team": marked("the team's runs"), "other team": marked("the other team's runs")}
SEED = "the-secret-of-the-live-share"
PASSWORD = "a long password"


def fill(world, quality):
    world.clock.now = DATES["registration_opens"]
    _add_accounts(world)
    world.bakeoff = _draft("spring", world.users["organizer"], world.files, world.shape)
    world.ids |= {"slug": "spring", "setup": bootstrap.setup_token()}
    _add_neighbour(world)
    _add_teams(world)
    for task in world.tasks:
        _add_runs(world, task, quality)
    work()
    _add_unlisted_runs(world)
    _add_waiting_file(world)
    _add_inquiries(world)
    questions.ask_and_answer(world)
    _add_organizing(world)
    world.clock.now = DATES["truth_release"]  # A draft is hidden whatever its dates say.


def _add_accounts(world):
    signed_in_roles = [role for role in ROLES if role != "visitor"]
    for name in [*signed_in_roles, "administrator", "teammate", "newcomer"]:
        email = f"{name.replace(' ', '.')}@of.example.org"
        user = bootstrap.ensure_account(email, PASSWORD, administrator=name == "administrator")
        world.users[name] = user
        world.tokens[name] = api_tokens.create(user, "Laptop")
    User.objects.update(date_joined=world.clock.now)  # Its default is the real time.


def _draft(slug, organizer, files_by_task, shape=BLIND):
    stored = {
        "guidelines.txt": "Mark the birds.",
        "fish.txt": bakeoffs.TRUTH,
        "fry.txt": bakeoffs.DEVELOPMENT,
        "lexicon.txt": marked("training data"),
    }
    sections = []
    for task, files in files_by_task.items():
        stored |= {f"{task}/{key}": text for key, text in files.items()}
        sections.append(_corpus_section(task, shape) | {key: f"{task}/{key}" for key in files})
    keys = {
        "slug": slug,
        "title": slug.title(),
        "description": f"The call of {slug}.",
        "rules": "Be fair.",
        "schedule": DATES if shape.has_deadline else DATES | {"truth_release": "never"},
        "shape": shape.name,
        "live_seed": SEED,
        "quotas": {shape.slugs["evaluation"]: {"daily": "unlimited", "total": 20}},
        "quota": [{"round": _slug(shape, "post"), "track": "open", "total": 1}],
        "page": [{"slug": "faq", "title": "Questions", "body": "Ask us."}],
        "corpus": [*sections, FISH | {"development": "fry.txt"} if shape.practice_closes else FISH],
    }
    parsed = manifest.parse(File("bakeoff.toml", tomli_w.dumps(keys | tomllib.loads(shape.more)).encode()))
    loading.ensure_bakeoff(parsed, is_published=False).organizers.add(organizer)
    return loading.load_manifest(parsed, lambda name: File(name, stored[name].encode())).bakeoff


def _slug(shape, round):
    """A shape without a post round takes those runs in its official one."""
    return shape.slugs.get(round, shape.slugs["evaluation"])


def _corpus_section(task, shape):
    return {
        "task": task,
        "slug": "birds",
        "title": "Birds",
        "guidelines_file": "guidelines.txt",
        "files": ["lexicon.txt"],
        "encoding": ENCODINGS.get(task, "utf-8"),
        "withhold_development": task == "qa" or shape.practice_closes,
        "licence": "For research." if task == "label" else "",
    }


def _add_neighbour(world):
    """The other organizer's bakeoff, in which they have a team too."""
    user = world.users["other organizer"]
    autumn = _draft("autumn", user, {})
    drafting.publish(Viewer(autumn, user, world.clock.now))
    registration.create_team(autumn, user, "Neighbours", world.clock.now)
    user.user_permissions.add(organizers.creation_permission())


def _add_teams(world):
    now = world.clock.now
    bakeoff = world.bakeoff
    for role, name in {"other team": "Sycamore", "team": "Alder", "newcomer": "Hazel"}.items():
        details = {"description": f"{name}'s system.", "affiliation": f"{name} Lab"}
        world.teams[role] = registration.create_team(bakeoff, world.users[role], name, now, **details)

    licensed = bakeoff.corpora.get(task="label")
    for role in ("team", "other team"):
        for corpus in bakeoff.corpora.filter(slug="birds"):
            registration.enter(world.teams[role], corpus, "closed", now)
        agreements.accept_licence(world.viewer(role), licensed, agreements.licence_digest(licensed))

    team = world.teams["team"]
    unaccepted = bakeoff.corpora.get(slug="fish")
    registration.enter(team, unaccepted, "closed", now)
    registration.enter(team, bakeoff.corpora.get(task="qa"), "open", now)
    members.join(team, world.users["teammate"])
    declined = world.teams["newcomer"]
    decisions.decline(world.viewer(), declined, "Too late.")
    world.ids |= {
        "team": team.number,
        "team_key": listing.address_key(team, shows_names=True),
        "other_team_key": listing.address_key(world.teams["other team"], shows_names=True),
        "declined_key": listing.address_key(declined, shows_names=True),
        "member": world.users["teammate"].memberships.get().pk,
        "declined": declined.pk,
        "invitation": declined.invitation,
        "licence": agreements.licence_digest(unaccepted),
        "token": world.users["team"].tokens.get().pk,
        "stranger": world.users["stranger"].pk,
    }


def _admit(world, role, task, round, label, quality=0):
    """A run that carries its team's marker, sent as its round opens."""
    entry = world.teams[role].entries.get(corpus__task=task, corpus__slug="birds", track="closed")
    marker = RUN_MARKERS[role]
    file = File(f"{marker}.txt", corpora.run(task, marker, quality, round).encode())
    world.clock.now = DATES[ROUND_OPENS[round]]
    return intake.admit(
        entry,
        entry.corpus.bakeoff.round(_slug(world.shape, round)),
        label,
        file,
        declaration="None." if label == "b" else "",
        received_at=world.clock.now,
        uploaded_by=world.users[role],
    )


def _add_runs(world, task, quality):
    world.ids_by_task[task] = {
        "practice": _admit(world, "team", task, "practice", "a").pk,
        "run": _admit(world, "team", task, "evaluation", "a", quality).pk,
        "second": _admit(world, "team", task, "evaluation", "b", 1 + 2 * quality).pk,
        "others": _admit(world, "other team", task, "evaluation", "a", 2).pk,
        "post": _admit(
            world, "team", task, "post", "a" if "post" in world.shape.slugs else "p", 2 + quality
        ).pk,
        "corpus": f"{task}/birds",
        "text": corpora.run(task, "new", 3),
    }
    others_entry = world.teams["other team"].entries.get(runs=world.ids_by_task[task]["others"])
    registration.set_primary_label(others_entry, _slug(world.shape, "evaluation"), "a")
    if task == "qa":
        world.ids["withheld"] = world.ids_by_task[task]["practice"]


def _add_unlisted_runs(world):
    """One has failed with an error that quotes the truth, and one is withdrawn."""
    task = world.tasks[0]
    failed = _admit(world, "team", task, "evaluation", "c")
    with mock.patch.object(scoring_queue, "results_of", side_effect=ValueError(marked("test answers"))):
        work()
    withdrawn = _admit(world, "team", task, "evaluation", "d")
    team_actions.withdraw(withdrawn, world.clock.now)
    world.ids |= {"failed": failed.pk, "withdrawn": withdrawn.pk}


def _add_waiting_file(world):
    """Its name does not say which entry it is for, so it waits for the team's answer."""
    marker = RUN_MARKERS["team"]
    file = File(f"{marker}.txt", corpora.run(world.tasks[0], marker).encode())
    upload = batch_upload.receive(
        world.viewer("team"),
        [file],
        world.viewer("team").bakeoff.round(world.shape.slugs["evaluation"]),
        declaration="",
        is_automatic=True,
    )
    world.ids |= {"upload": upload.pk, "part": upload.parts.get().pk}


def _add_inquiries(world):
    """The other team's name is a secret for longest, so its question is the public one."""
    organizer = world.viewer()
    private = inquiries.ask(world.viewer("team"), "May we use a gazetteer?")
    inquiries.answer_team(organizer, private, "Only the small atlas.")
    taken_back = inquiries.ask(world.viewer("team"), "Is there a prize?")
    inquiries.publish(organizer, taken_back, "What does the winner get?", "A golden whisk.")
    inquiries.answer_team(organizer, taken_back, "A golden whisk.")
    public = inquiries.ask(world.viewer("other team"), "Sycamore's tagger drops blank lines. Do they count?")
    inquiries.publish(organizer, public, "Do blank lines count?", "They are skipped.", is_mailed_to_all=True)
    world.ids |= {"inquiry": private.pk, "public_inquiry": public.pk}


def _add_organizing(world):
    organizer = world.viewer()
    pages_and_news.announce(organizer, title="Welcome", body="Good luck.", is_mailed=True)
    entries = list(world.teams["team"].entries.all())
    decisions.grant_attempts(
        organizer, entries, organizer.bakeoff.round(world.shape.slugs["evaluation"]), 1, "Their disk broke."
    )
    if "ner" in world.tasks:
        run = world.teams["other team"].entries.get(corpus__task="ner").runs.get()
        rulings.add_extra_row(organizer, run, {"b": "A"}, "Two names for one type.")
    truth_audit.start(organizer, world.bakeoff.corpora.get(task="label"))
    _add_boards(world)
    world.unused_invitation = organizers.invite(organizer, "colleague@example.org")

    world.clock.now = DATES["truth_release"] + timedelta(9)  # An invitation made now is valid at every stage.
    invitation = organizers.invite(world.viewer(), world.users["stranger"].email)
    world.ids |= {
        "page": world.bakeoff.pages.get().pk,
        "news": world.bakeoff.announcements.get().pk,
        "quota": world.bakeoff.special_quotas.get().pk,
        "organizer_invitation": invitation.token,
        "archive": world.export("archive"),
        "report": world.export("report"),
    }
    world.leave_a_job_waiting()


def _add_boards(world):
    """The practice table of qa/birds is public, so the second board shows that one public corpus opens nothing."""
    corpora = {str(corpus): corpus for corpus in world.viewer().corpora}
    by_rank = {"combine": "mean_rank", "missing": "worst"}
    boards.add(world.viewer(), "all", dict.fromkeys(corpora.values(), 1), title="All", **by_rank)
    boards.add(world.viewer(), "two", {corpora["qa/birds"]: 1, corpora["label/birds"]: 2}, title="Two")
    world.ids["board"] = "two"
