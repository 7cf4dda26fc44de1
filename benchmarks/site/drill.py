"""The full drill: 500 uploads of PKU's size from 50 teams, while the site's parts are killed."""

from benchmarks.tools.timing import Setup
from tests.system.faults.drill import Drill

TEAMS = 50
SCORING_SECONDS = 60  # The default, so that the waits are those of a real site.


def pku(setup: Setup) -> dict[str, str]:
    """A truth of PKU's size for each round. One is written backwards, or it would give the other away."""
    text = (setup.data / "sighan/pku/truth.utf8").read_text(encoding="utf-8-sig")
    return {"evaluation": text, "practice": text.strip()[::-1] + "\n"}


def drill(setup: Setup) -> None:
    truths = pku(setup)
    columns = {}
    for name, production in (("PostgreSQL and Redis", True), ("Embedded", False)):
        folder = setup.scratch / name
        folder.mkdir()
        columns[name] = Drill(
            folder, production=production, truths=truths, teams=TEAMS, seconds=SCORING_SECONDS
        ).run()
    print(f"\n### The drill\n\n| | {' | '.join(columns)} |\n|---|---:|---:|")
    for label in dict.fromkeys(label for figures in columns.values() for label in figures):
        values = (figures.get(label, "") for figures in columns.values())
        cells = (f"{value:.1f} s" if isinstance(value, float) else str(value) for value in values)
        print(f"| {label[0].upper()}{label[1:]} | {' | '.join(cells)} |")
