"""A corpus's starter kit: the data that the viewer may have now, and the commands that go with it."""

import json
import re
import shlex
from importlib.resources import files
from itertools import chain

from django.template.loader import render_to_string
from django.utils.translation import gettext

from scoring.signature import frozen_options
from submissions.domain.datasets import answer_sets, downloads
from submissions.domain.datasets.downloads import Offer, OfferedFile
from submissions.domain.rules import schedule
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import kit_scorer, zips
from submissions.exchange.client import installing, wheel
from submissions.exchange.kit_scorer import KitScorer
from submissions.models import Corpus, Role, Round, Split, StoredFile
from submissions.models.teams.entry import CLOSED_TRACK

YOUR_RUN = "YOUR-RUN"
YOUR_RESOURCES = "YOUR-RESOURCES"
PLAIN_ANSWER = re.compile(r"[^\s,\[]+")  # Any other needs a JSON list.


def name(corpus: Corpus) -> str:
    return f"{corpus.slug}-{corpus.task}-kit"


def members(viewer: Viewer, corpus: Corpus, site: str) -> zips.Members:
    """In the reader's language. Empty if the viewer may have no file yet."""
    kit = list(_members(viewer, corpus, site, wheel_folder="."))
    return [*kit, (f"{name(corpus)}/{wheel.file_name()}", wheel.content())] if kit else []


def note_fetch(viewer: Viewer, corpus: Corpus) -> None:
    """The team counts as having fetched each file of the kit."""
    downloads.note_fetch(viewer, corpus, _offers(viewer, corpus))


def _offers(viewer: Viewer, corpus: Corpus) -> list[Offer]:
    return [offer for offer in downloads.available(viewer, corpus) if not offer.is_local]


def _members(viewer: Viewer, corpus: Corpus, site: str, wheel_folder: str) -> zips.Members:
    offers = _offers(viewer, corpus)
    if not offers:
        return []
    scorer = kit_scorer.of(corpus, offers)
    commands = _commands(viewer, corpus, offers, site, scorer)
    context = {
        "has_scorer": bool(scorer.contents),
        "corpus": corpus,
        "offers": offers,
        "site": site,
        "install": installing.command(f"{wheel_folder}/{wheel.file_name()}", corpus),
        "task_package": installing.task_package(corpus),
        "commands": commands,
        "asks_for_run": any(YOUR_RUN in line for line in commands["submit"]),
        "asks_for_resources": any(YOUR_RESOURCES in line for line in commands["submit"]),
    }
    contents: dict[str, bytes | StoredFile] = {
        "README.txt": render_to_string("kit/README.txt", context).encode(),
        "SHA256SUMS": "".join(f"{offer.copy.sha256}  {offer.file_name}\n" for offer in offers).encode(),
        "model_output.py": files("scoring").joinpath("model_output.py").read_bytes(),
        **scorer.contents,
    }
    if corpus.licence:
        contents["LICENCE.txt"] = f"{corpus.licence}\n".encode()
    for offer in offers:
        contents[offer.file_name] = offer.copy
    return [(f"{name(corpus)}/{path}", content) for path, content in contents.items()]


def members_of_all(member: Viewer, site: str) -> zips.Members:
    """The kit of each entered corpus, with a list that says why one is missing. Empty if all are."""
    kits = {
        corpus: list(_members(member, corpus, site, wheel_folder="..")) for corpus in member.entered_corpora
    }
    if not any(kits.values()):
        return []
    lines = [member.bakeoff.title, ""]
    for corpus, kit in kits.items():
        lines.append(f"{corpus.full_title}: {f'{name(corpus)}/' if kit else _why_missing(member, corpus)}")
        if corpus.data_link:
            lines.append(
                "  " + gettext("A third party hands out data at %(link)s") % {"link": corpus.data_link}
            )
    readme = "".join(f"{line}\n" for line in lines).encode()
    return [("README.txt", readme), (wheel.file_name(), wheel.content()), *chain.from_iterable(kits.values())]


def _why_missing(member: Viewer, corpus: Corpus) -> str:
    cause = member.why_no_data(corpus) or gettext("This site has released none of its files yet.")
    return gettext("not here. %(cause)s") % {"cause": cause}


def _commands(
    viewer: Viewer, corpus: Corpus, offers: list[Offer], site: str, scorer: KitScorer
) -> dict[str, list[str]]:
    """Command lines by their purpose, for each split whose sample run is in the kit."""
    commands: dict[str, list[str]] = {"check": [], "score": [], "login": [_line("login", site)], "submit": []}
    for split in Split:
        rounds = _rounds_to_send_to(viewer, corpus, split)
        for sample in _sample_names(corpus, offers, split):
            task = _task_arguments(corpus, split) + scorer.arguments
            inputs = _file_options("--input", offers, split, Role.INPUT)
            commands["check"].append(_line("check", *task, *inputs, *_answers_option(corpus), sample))
            truth = _file_options("--truth", offers, split, Role.TRUTH)
            if folder := scorer.truth_folders.get(split):
                truth = ["--truth", folder]
            if truth and (scorer.arguments or not corpus.task_class.takes_scorer):
                training = _file_options("--training", offers, Split.TEST, Role.TRAINING)
                documents = _file_options("--documents", offers, split, Role.DOCUMENTS)
                provided = inputs if _has_provided_input(corpus, split) else []
                sources = [*truth, *provided, *training, *documents]
                commands["score"].append(_line("score", *task, *sources, sample))
            commands["submit"] += [_submit_line(viewer, corpus, round, sample) for round in rounds]
    return commands


def _sample_names(corpus: Corpus, offers: list[Offer], split: Split) -> list[str]:
    """A scoring program has no sample run."""
    samples = _file_names(offers, split, Role.SAMPLE)
    has_input = bool(_file_names(offers, split, Role.INPUT))
    return [YOUR_RUN] if has_input and not samples and corpus.task_class.takes_scorer else samples


def _rounds_to_send_to(viewer: Viewer, corpus: Corpus, split: Split) -> list[Round]:
    """Those that are open, or else the next, or else the last."""
    rounds = [round for round in corpus.rounds if round.data == split]

    def has_closed(round: Round) -> bool:
        closes = schedule.team_deadline(viewer.team, round) if viewer.team else round.closes_at
        return closes is not None and closes < viewer.now

    remaining = [round for round in rounds if not has_closed(round)]
    open_rounds = [round for round in remaining if viewer.has_come(round.opens_at)]
    return open_rounds or remaining[:1] or rounds[-1:]


def _line(*arguments: str) -> str:
    return shlex.join(["bakeoff", *arguments])


def _file_names(offers: list[Offer], split: Split, role: Role) -> list[str]:
    of_editions = [offer for offer in offers if isinstance(offer, OfferedFile)]
    return [
        offer.file_name for offer in of_editions if offer.copy.edition.split == split and offer.role == role
    ]


def _file_options(option: str, offers: list[Offer], split: Split, role: Role) -> list[str]:
    arguments = []
    for file_name in _file_names(offers, split, role):
        arguments += [option, file_name]
    return arguments


def _task_arguments(corpus: Corpus, split: Split) -> list[str]:
    edition = corpus.edition(split)
    assert edition
    arguments = [corpus.task]
    if edition.language:
        arguments += ["--language", edition.language]
    frozen = frozen_options(corpus.task, edition.options, edition.signature)
    options = edition.options | frozen | edition.trial.get("options", {})
    if edition.ranking.is_rating:  # Teams have no ratings to score with.
        del options["rank_by"]
    for key, value in options.items():
        arguments += ["--option", f"{key}={json.dumps(value, ensure_ascii=False)}"]
    return arguments


def _answers_option(corpus: Corpus) -> list[str]:
    answers = answer_sets.of_corpus(corpus)
    if not answers:
        return []
    are_plain = all(PLAIN_ANSWER.fullmatch(answer) for answer in answers)
    return ["--answers", ",".join(answers) if are_plain else json.dumps(answers, ensure_ascii=False)]


def _has_provided_input(corpus: Corpus, split: Split) -> bool:
    """Its ids join a run to a truth that has none."""
    edition = corpus.edition(split)
    return bool(edition and edition.file(Role.SOURCE))


def _submit_line(viewer: Viewer, corpus: Corpus, round: Round, sample: str) -> str:
    entered_tracks = [entry.track for entry in viewer.entries if entry.corpus == corpus]
    track = entered_tracks[0] if entered_tracks else corpus.tracks[0]
    # The sample itself is sent only where that costs nothing that counts.
    run = sample if round.data == Split.DEVELOPMENT and not round.is_official else YOUR_RUN
    options = ["--entry", f"{corpus}/{track}", "--round", round.slug]
    if track != CLOSED_TRACK:
        options += ["--resources", YOUR_RESOURCES if run == YOUR_RUN else "None."]
    return _line("submit", viewer.bakeoff.slug, run, *options, "--automatic", "--wait")
