"""How to cite a run."""

from dataclasses import dataclass

from django.utils import translation
from django.utils.translation import gettext

from submissions.domain.common.languages import ENGLISH
from submissions.domain.results.run_analysis import VisibleRun
from submissions.domain.rules import barring
from submissions.exchange import latex


@dataclass(frozen=True)
class Citation:
    text: str
    bibtex: str


def of(seen: VisibleRun, url: str) -> Citation:
    """The BibTeX is in English, since it goes into papers in any language."""
    run = seen.run
    key = f"{run.entry.corpus.bakeoff.slug}-run-{run.pk}"
    author = seen.row.team or ""
    year = run.received_at.year
    text = f"{author} ({year}). {_title(seen)}. {_note(seen)}. {url}"
    with translation.override(ENGLISH):
        bibtex = latex.bibtex(key, author, _title(seen), year, url, _note(seen))
    return Citation(text, bibtex.strip())


def _title(seen: VisibleRun) -> str:
    run = seen.run
    return gettext("%(round)s run %(label)s in %(bakeoff)s. %(entry)s") % {
        "round": run.in_round.label,
        "label": run.label,
        "bakeoff": run.entry.corpus.bakeoff.title,
        "entry": run.entry.title,
    }


def _note(seen: VisibleRun) -> str:
    metric = seen.edition.ranking
    note = gettext("%(metric)s %(score)s. Signature %(signature)s") % {
        "metric": gettext(metric.label),
        "score": metric.format(seen.row.metrics[metric.key]),
        "signature": seen.edition.signature,
    }
    if seen.edition.is_live:
        note = gettext("On the live share. %(note)s") % {"note": note}
    elif seen.edition.whole:
        note = gettext("On the units outside the live share. %(note)s") % {"note": note}
    if seen.run.is_disqualified:
        return gettext("Disqualified by the organizers. %(note)s") % {"note": note}
    if barring.is_excluded(seen.run.entry.team, seen.run.in_round):
        return gettext("Left out of the official ranking. %(note)s") % {"note": note}
    return note
