"""The menus for the metric that ranks, and for the columns that a table shows."""

from typing import Any

from django import forms

from scoring.tasks.base import Metric
from submissions.domain.corrections import proposals
from submissions.domain.organizing import corpora
from submissions.domain.results.lineup import main_metrics
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Edition, Revision
from submissions.web.forms import organizer_facts
from submissions.web.pages import Panel

MOST_CHOICES = 200  # A corpus of many classes has a metric for each.


class RankingForm(forms.Form):
    def __init__(self, edition: Edition, **options: Any) -> None:
        super().__init__(**options)
        self.fields["rank_by"] = forms.ChoiceField(
            label="Rank by",
            choices=ranking_choices(edition),
            initial=edition.ranking.key,
            help_text="Intervals, paired tests and ranks are for this metric. Some appear only once an option is set.",
        )


class ColumnsForm(forms.Form):
    def __init__(self, corpus: Corpus, edition: Edition, **options: Any) -> None:
        super().__init__(**options)
        self.ranking = edition.ranking
        metrics = [metric for metric in edition.metrics if not metric.of_corpus and metric != self.ranking]
        offered = metrics[:MOST_CHOICES]
        self.usual = [metric.key for metric in main_metrics.few(edition, offered)]
        chosen = [metric.key for metric in offered if metric.key in corpus.columns]
        self.fields["columns"] = forms.MultipleChoiceField(
            label=f"Columns beside {self.ranking.label}",
            choices=[(metric.key, metric.label) for metric in offered],
            initial=chosen if corpus.columns else self.usual,
            required=False,
            widget=forms.CheckboxSelectMultiple,
            help_text="For the tables and the report. “All columns”, the CSV and the JSON have every figure.",
        )

    def clean_columns(self) -> list[str]:
        """The ranking metric is stored too, since an empty list stands for the task's usual columns."""
        chosen: list[str] = self.cleaned_data["columns"]
        return [] if chosen == self.usual else [self.ranking.key, *chosen]


def ranking_choices(edition: Edition) -> list[tuple[str, str]]:
    metrics = [metric for metric in edition.metrics if metric.can_rank and not metric.of_corpus]
    offered = dict.fromkeys([*metrics[:MOST_CHOICES], edition.ranking])
    return [(metric.key, _described(metric)) for metric in offered]


def with_ranking(corpus: Corpus, options: dict[str, Any], rank_by: str) -> dict[str, Any]:
    """The task's own choice is left out, so that choosing it again changes nothing."""
    others = {name: value for name, value in options.items() if name != "rank_by"}
    return others if rank_by == corpus.task_class.ranking else others | {"rank_by": rank_by}


def panels(organizer: Viewer, corpus: Corpus, edition: Edition, latest: Revision | Edition) -> list[Panel]:
    """`edition` has the metrics to choose from, and `latest` the files and options that a proposal starts from."""

    def propose(rank_by: str) -> None:
        options = with_ranking(corpus, latest.options, rank_by)
        proposals.propose(organizer, corpus, {}, latest.language, latest.encoding, options)

    return [
        Panel(
            "rank",
            lambda **options: RankingForm(edition, **options),
            propose,
            button="Preview this ranking" if organizer.bakeoff.is_published else "Rank by this",
            relies_on=[organizer_facts.corpus_data(corpus)],
        ),
        Panel(
            "show",
            lambda **options: ColumnsForm(corpus, edition, **options),
            lambda columns: corpora.choose_columns(organizer, corpus, columns),
            button="Save the columns",
            done="The columns are saved.",
            edits=True,
        ),
    ]


def _described(metric: Metric) -> str:
    remarks = [] if metric.key == metric.label else [metric.key]
    if metric.lower_is_better:
        remarks.append("lower is better")
    return f"{metric.label} ({', '.join(remarks)})" if remarks else metric.label
