"""An organizer's own scorer on the data page: its files, its settings, and what its trial showed."""

from functools import partial
from typing import Any

from django import forms
from django.conf import settings

from submissions.domain.common import sandboxing
from submissions.domain.datasets.programs import sharing
from submissions.domain.datasets.sources import REQUIREMENTS, SCORER, Slot
from submissions.domain.organizing import custom_scorers
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Role, Split
from submissions.web.pages import Panel

FILES: dict[Slot, tuple[str, str]] = {
    SCORER: (
        "Scorer",
        "A Python file with score(truth, run), or the zip of a CodaLab or Codabench scoring program.",
    ),
    (Split.TEST, Role.TRIAL): (
        "Trial run",
        "Any system's output on the test input. The scorer is tried on it and on the truth itself, twice each.",
    ),
    REQUIREMENTS: (
        "Requirements",
        "A requirements.txt, if the scorer needs more than NumPy, SciPy, pandas, scikit-learn and RapidFuzz. "
        "A zip may hold its own.",
    ),
    (Split.DEVELOPMENT, Role.TRIAL): (
        "Development trial run",
        "Only if there is development data, and its truth cannot stand for a run.",
    ),
}
TRUTH_HINT = " A scoring program may take several files, or the zip of its reference data."


class SettingsForm(forms.Form):
    time_limit = forms.IntegerField(label="Time limit, in seconds", min_value=1)
    share_scorer = forms.BooleanField(
        label="Put the scorer into the starter kit",
        required=False,
        help_text="Teams can then score offline. A scorer that holds a hidden truth is left out.",
    )

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.fields["time_limit"].help_text = (
            f"For scoring one run once. This site allows up to {settings.SCORER_SECONDS:,}. "
            "An interval takes 40 more scorings, each with this limit."
        )


def panels(organizer: Viewer, corpus: Corpus) -> list[Panel]:
    if not corpus.task_class.takes_scorer:
        return []
    return [
        Panel(
            "scorer",
            SettingsForm,
            partial(custom_scorers.configure, organizer, corpus),
            button="Save these settings",
            done="The scorer's settings are saved.",
            initial={"time_limit": corpus.time_limit, "share_scorer": corpus.share_scorer},
            edits=True,
        )
    ]


def context(corpus: Corpus) -> dict[str, Any]:
    if not corpus.task_class.takes_scorer:
        return {}
    return {
        "sandbox_problem": sandboxing.problem(),
        "held_truth": sharing.held_truth(corpus) if corpus.share_scorer else "",
    }
