"""A board's settings, with a tick and a weight for each corpus."""

from typing import Any

from django import forms

from submissions.domain.rules.boards import HEAVIEST, LIGHTEST, Weights
from submissions.models import Combine, Corpus, Missing, Split
from submissions.web.fields import ShortNameField, SingleLineField


class BoardForm(forms.Form):
    """Its cleaned data have `weights` in place of the corpora's fields."""

    title = SingleLineField(max_length=200, help_text="Such as “All languages”.")
    combine = forms.ChoiceField(
        label="A team's overall score",
        choices=Combine.choices,
        help_text="Metrics that differ in direction or scale, such as F and an error rate, need the ranks.",
    )
    missing = forms.ChoiceField(label="A team that lacks a corpus", choices=Missing.choices)
    parallel = forms.BooleanField(
        label="The corpora are parallel",
        required=False,
        help_text="They are translations of each other, unit by unit and in the same order. Their errors then go "
        "together, and the intervals allow for that.",
    )

    def __init__(self, corpora: list[Corpus], **options: Any) -> None:
        super().__init__(**options)
        self.corpora = corpora
        for corpus in corpora:
            self.fields[_tick(corpus)] = forms.BooleanField(label=corpus.title, required=False)
            self.fields[_weight(corpus)] = forms.FloatField(
                label=f"Weight of {corpus.full_title}",
                required=False,
                min_value=LIGHTEST,
                error_messages={"min_value": "Give a weight above 0, or take the tick away."},
                max_value=HEAVIEST,
            )

    def fields_by_corpus(self) -> list[tuple[Corpus, str, forms.BoundField, forms.BoundField]]:
        return [
            (corpus, _ranked_by(corpus), self[_tick(corpus)], self[_weight(corpus)])
            for corpus in self.corpora
        ]

    def clean(self) -> dict[str, Any]:
        weights = {}
        for corpus in self.corpora:
            is_ticked = self.cleaned_data.pop(_tick(corpus), False)
            weight = self.cleaned_data.pop(_weight(corpus), None)
            if is_ticked:
                weights[corpus] = weight or 1
        return self.cleaned_data | {"weights": weights}


class NewBoardForm(BoardForm):
    slug = ShortNameField(label="Short name", help_text="For its address, such as all. It cannot be changed.")
    field_order = ["title", "slug"]


def initial_corpora(corpora: list[Corpus], weights: Weights) -> dict[str, object]:
    initial: dict[str, object] = {}
    for corpus in corpora:
        initial[_tick(corpus)] = corpus in weights
        initial[_weight(corpus)] = str(weights.get(corpus, 1)).removesuffix(".0")
    return initial


def _tick(corpus: Corpus) -> str:
    return f"corpus:{corpus}"


def _weight(corpus: Corpus) -> str:
    return f"weight:{corpus}"


def _ranked_by(corpus: Corpus) -> str:
    edition = corpus.edition(Split.TEST)
    return f"ranked by {edition.ranking.label}" if edition else "no data yet"
