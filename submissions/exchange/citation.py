"""How to cite a run."""

from dataclasses import dataclass

from submissions.domain.analyses import Seen
from submissions.exchange import latex


@dataclass(frozen=True)
class Citation:
    text: str
    bibtex: str


def of(seen: Seen, url: str) -> Citation:
    run, metric, author = seen.run, seen.edition.ranking, seen.row.team or ""
    bakeoff = run.entry.corpus.bakeoff
    title = f"{run.get_round_display()} run {run.label} in {bakeoff.title}. {run.entry.title}"
    note = f"{metric.label} {metric.format(seen.score.value)}. Signature {seen.edition.signature}"
    year = run.received_at.year
    bibtex = latex.bibtex(f"{bakeoff.slug}-run-{run.pk}", author, title, year, url, note)
    return Citation(f"{author} ({year}). {title}. {note}. {url}", bibtex.strip())
