"""What the tests of loading share."""

import pytest
from django.apps import apps

from scoring import Refusal
from submissions.models import Stamp
from tests.bakeoffs import run_text

RUNS = [{"team": "Alder", "text": run_text(10)}, {"team": "Alder", "id": "b", "text": run_text(20)}]


def everything():
    return {
        model: list(model.objects.order_by("pk").values())
        for model in apps.get_app_config("submissions").get_models()
        if model is not Stamp
    }


def refused(load, **manifest):
    """The cause of a load's refusal, which must have changed nothing."""
    before = everything()
    with pytest.raises(Refusal) as refusal:
        load(**manifest)
    assert everything() == before
    return str(refusal.value)
