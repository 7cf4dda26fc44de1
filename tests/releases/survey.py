"""Everything that a site holds and shows, as JSON. It runs in a process of that site.

It uses only Django and public addresses, so that one release can record what a later one is held to.
"""

import hashlib
import json

from django.apps import apps
from django.core.files.storage import default_storage
from django.test import Client

ROUNDS = ("practice", "evaluation", "post")
# Any write and any migration may replace the stamps.
UNSTABLE_MODELS = {"submissions.stamp"}


def print_survey():
    survey = {"rows": rows(), "files": file_hashes(), "tables": tables()}
    print(json.dumps(survey, default=_as_text))


def rows():
    """By model, and then by primary key."""
    by_model = {}
    for model in apps.get_models(include_auto_created=True):
        name = model._meta.label_lower
        if name not in UNSTABLE_MODELS:
            key = model._meta.pk.attname
            by_model[name] = {str(row[key]): row for row in model._base_manager.order_by("pk").values()}
    return by_model


def file_hashes():
    _, names = default_storage.listdir("")
    hashes = {}
    for name in sorted(names):
        with default_storage.open(name) as stream:
            hashes[name] = hashlib.sha256(stream.read()).hexdigest()
    return hashes


def tables():
    """Each results table that a visitor can get from the API, by its address."""
    visitor = Client(SERVER_NAME="localhost")
    by_address = {}
    for corpus in apps.get_model("submissions.Corpus").objects.all():
        for track in corpus.bakeoff.tracks:
            for round in ROUNDS:
                address = f"/api/v1/bakeoffs/{corpus.bakeoff.slug}/results/{corpus}/{track}?round={round}"
                response = visitor.get(address)
                if response.status_code == 200:
                    by_address[address] = response.json()
    return by_address


def _as_text(value):
    if isinstance(value, bytes | memoryview):
        return hashlib.sha256(value).hexdigest()
    return str(value)
