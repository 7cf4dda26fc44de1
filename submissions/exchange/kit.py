"""A corpus's starter kit: the data that the viewer may have now, and the commands that go with it."""

import json
import shlex
from importlib.resources import files

from django.template.loader import render_to_string
from django.utils import translation

from submissions.domain.common.languages import ENGLISH
from submissions.domain.datasets import downloads
from submissions.domain.datasets.downloads import OfferedFile
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import zips
from submissions.models import Corpus, Role, Round, Split


def name(corpus: Corpus) -> str:
    return f"{corpus.slug}-{corpus.task}-kit"


@translation.override(ENGLISH)
def write(viewer: Viewer, corpus: Corpus, site: str) -> bytes | None:
    """None if the viewer may have no file yet. The team counts as having fetched each one."""
    offers = [offer for offer in downloads.available(viewer, corpus) if not offer.copy.is_local]
    if not offers:
        return None
    context = {
        "corpus": corpus,
        "offers": offers,
        "site": site,
        "commands": _commands(viewer, corpus, offers, site),
    }
    contents = {
        "README.txt": render_to_string("kit/README.txt", context).encode(),
        "SHA256SUMS": "".join(f"{offer.copy.sha256}  {offer.file_name}\n" for offer in offers).encode(),
        "model_output.py": files("scoring").joinpath("model_output.py").read_bytes(),
        **({"LICENCE.txt": f"{corpus.licence}\n".encode()} if corpus.licence else {}),
    }
    for offer in offers:
        contents[offer.file_name] = offer.copy.read().data
        downloads.note_fetch(viewer, corpus, offer)
    return zips.write((f"{name(corpus)}/{path}", content) for path, content in contents.items())


def _commands(viewer: Viewer, corpus: Corpus, offers: list[OfferedFile], site: str) -> dict[str, list[str]]:
    """By their purpose, for each split whose sample run is in the kit."""

    def names(split: Split, role: Role) -> list[str]:
        return [
            offer.file_name
            for offer in offers
            if (offer.copy.edition.split, offer.copy.role) == (split, role)
        ]

    def given(option: str, split: Split, role: Role) -> list[str]:
        return [word for file_name in names(split, role) for word in (option, file_name)]

    track = next(
        (entry.track for entry in viewer.entries if entry.corpus == corpus), viewer.bakeoff.tracks[0]
    )
    test_round = Round.POST if viewer.has_come(viewer.bakeoff.results_public) else Round.EVALUATION
    commands: dict[str, list[list[str]]] = {
        "check": [],
        "score": [],
        "login": [["login", site]],
        "submit": [],
    }
    for split, round in ((Split.DEVELOPMENT, Round.PRACTICE), (Split.TEST, test_round)):
        edition = corpus.edition(split)
        for sample in names(split, Role.SAMPLE):
            assert edition
            task = [corpus.task, *["--language", edition.language] * bool(edition.language)]
            for key, value in edition.options.items():
                task += ["--option", f"{key}={json.dumps(value, ensure_ascii=False)}"]
            commands["check"].append(["check", *task, *given("--input", split, Role.INPUT), sample])
            if truth := given("--truth", split, Role.TRUTH):
                more = given("--training", Split.TEST, Role.TRAINING) + given(
                    "--documents", split, Role.DOCUMENTS
                )
                commands["score"].append(["score", *task, *truth, *more, sample])
            # The sample itself is sent only for practice: the other rounds' attempts are few.
            run = sample if round == Round.PRACTICE else "YOUR-RUN"
            resources = ["--resources", "None."] * (track != "closed")
            place = ["--entry", f"{corpus}/{track}", "--round", round.value]
            commands["submit"].append(
                ["submit", viewer.bakeoff.slug, run, *place, *resources, "--automatic", "--wait"]
            )
    return {purpose: [shlex.join(["bakeoff", *words]) for words in own] for purpose, own in commands.items()}
