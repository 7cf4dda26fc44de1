"""A run's name on a page."""

from collections import Counter

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from submissions.domain.results import run_names
from submissions.domain.results.opponents import Shortlist
from submissions.domain.results.table_rows import UNRANKED_IN_WORDS, TableRow
from submissions.domain.rules.visibility import Viewer
from submissions.models import Run
from submissions.models.teams.entry import track_name
from submissions.templatetags.text import chinese

register = template.Library()


@register.filter
def with_run(team: str, label: str | None) -> SafeString:
    """The team, and then "run b" set apart. Give no label where the team has only one run."""
    if not label:
        return chinese(team)
    return format_html(
        '{} <small class="muted run">{}</small>', chinese(team), run_names.label_in_words(label)
    )


@register.filter
def why_unranked_run(row: TableRow) -> str:
    return gettext(UNRANKED_IN_WORDS[row.unranked_because]) if row.unranked_because else ""


@register.simple_tag
def opponent_options(opponents: Shortlist, viewer: Viewer, compared: Run) -> SafeString:
    """A template's loop would take several times as long."""
    every_run = {compared, *(run for _, runs in opponents.groups for run in runs)}
    runs_in_table = Counter((run.entry_id, run.round) for run in every_run)
    message = gettext("%(run)s, %(track)s track, %(round)s")
    track_names = {track: track_name(track) for track in {run.entry.track for run in every_run}}
    round_names = {round.slug: round.name for round in viewer.bakeoff.rounds}

    def describe(run: Run) -> str:
        label = run.label if runs_in_table[run.entry_id, run.round] > 1 else None
        text = message % {
            "run": run_names.name(viewer.name_of(run.entry.team), label),
            "track": track_names[run.entry.track],
            "round": round_names[run.round],
        }
        return f"{text} ({gettext('disqualified')})" if run.is_disqualified else text

    def options(runs: list[Run]) -> SafeString:
        return format_html_join(
            "", '<option value="{}">{}</option>', [(run.pk, describe(run)) for run in runs]
        )

    groups = [(heading, options(runs)) for heading, runs in opponents.groups]
    return format_html_join("", '<optgroup label="{}">{}</optgroup>', groups)
