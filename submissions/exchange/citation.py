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
    fields = {
        # The second pair of braces keeps a team's name whole, and the title's capitals.
        "author": f"{{{latex.escape(author)}}}",
        "title": f"{{{latex.escape(title)}}}",
        "year": str(run.received_at.year),
        "note": latex.escape(note),
        "url": url,
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return Citation(
        f"{author} ({run.received_at.year}). {title}. {note}. {url}",
        f"@misc{{{bakeoff.slug}-run-{run.pk},\n{lines}}}",
    )
