"""Bakeoffs of labelled texts, whose manifests are given as data."""

from datetime import timedelta

import tomli_w

from scoring.stats import shares
from submissions.domain.datasets import scorers
from submissions.exchange import loading
from submissions.models import Corpus, Part
from tests import bakeoffs
from tests.site.browser import Browser

ITEMS = 120
SEED = "a-seed-for-the-tests"
LIVE = {"slug": "evaluation", "live_share": 0.3}


def day(number):
    return bakeoffs.START + timedelta(days=number)


def label(item):
    return "ab"[item * item % 7 % 2]


def key(item, corpus="sw"):
    return f"{corpus}{item * 7919 % 10007}"


def truth(corpus="sw", items=range(ITEMS), renamed=()):
    lines = [
        f"{key(item, corpus)}{'x' * (item in renamed)}\t{corpus} text {item}\t{label(item)}\n"
        for item in items
    ]
    return "id\ttext\tlabel\n" + "".join(lines)


def run(team, wrong=0, corpus="sw", items=range(ITEMS), **keys):
    """Its first items are wrong."""
    lines = [f"{key(item, corpus)}\t{'ab'[(label(item) == 'b') != (item < wrong)]}\n" for item in items]
    place = {"team": team, "task": "label", "corpus": corpus, "track": "closed"}
    return place | {"text": "id\tlabel\n" + "".join(lines)} | keys


def write(folder, corpora=None, runs=(), toml="", **keys):
    """`corpora` has each one's truth, by its slug."""
    folder.mkdir(exist_ok=True)
    sections = []
    for slug, text in (corpora or {"sw": truth()}).items():
        (folder / f"{slug}.tsv").write_text(text)
        (folder / f"{slug}-dev.tsv").write_text(truth(slug, range(5000, 5030)))
        files = {"truth": f"{slug}.tsv", "development": f"{slug}-dev.tsv"}
        sections.append({"task": "label", "slug": slug, "title": slug.upper(), **files})
    listed = []
    for number, section in enumerate(map(dict, runs)):
        (folder / f"run{number}.tsv").write_text(section.pop("text"))
        listed.append(section | {"file": f"run{number}.tsv"})
    schedule = {name: day(days) for name, days in bakeoffs.DAYS.items()} | keys.pop("schedule", {})
    content = {"slug": "spring", "title": "Spring", "schedule": schedule, "corpus": sections, "run": listed}
    (folder / "bakeoff.toml").write_text(tomli_w.dumps(content | keys) + toml)
    return folder / "bakeoff.toml"


def load(folder, **keys):
    loaded = loading.load(write(folder, **keys))
    loading.score_here(loaded.run_ids)
    loaded.bakeoff.refresh_from_db()
    return loaded.bakeoff


def live_rows(corpus="sw"):
    """The positions of the live items in the truth that is in force."""
    whole = Corpus.objects.get(slug=corpus).edition("test")
    share = scorers.share_of(whole.find_part(Part.LIVE))
    return shares.chosen_rows(share, scorers.scorer(whole).named_rows()).tolist()


def public(path, **query):
    return Browser().get(f"/api/v1/bakeoffs/spring/{path}".rstrip("/"), query)
