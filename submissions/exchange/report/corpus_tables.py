"""The report's tables of the corpora, and of who took part in each."""

from collections import defaultdict
from collections.abc import Iterator

from scoring import Refusal
from scoring.tasks.parts.count_names import spell_statistics
from scoring.tasks.parts.counting import without_false_words
from submissions.domain.datasets.sources import Sources
from submissions.domain.results import team_counts
from submissions.domain.results.standings import Standings
from submissions.domain.rules.visibility import Viewer
from submissions.exchange.report.table import Table
from submissions.models import Edition, Role, Split

Statistics = list[tuple[str, str]]  # Labels, with their figures spelled out.
TRACKS_A_PART = 10
STATISTICS_A_PART = 8
MOST_WORDS_A_LISTED_LINE = 1.01  # On average. A real word list has a stray space or two.


def by_task(official: list[Standings]) -> dict[str, list[Standings]]:
    """For each task, the standings of one track on each set of units of its corpora."""
    by_edition = {standings.edition: standings for standings in official}
    grouped = defaultdict(list)
    for standings in by_edition.values():
        grouped[standings.corpus.task].append(standings)
    return grouped


def corpora(task_standings: list[Standings]) -> Table:
    """The statistics of one task's training and test data."""
    described = []
    test_sets = dict.fromkeys(standings.corpus.edition(Split.TEST) for standings in task_standings)
    for edition in filter(None, test_sets):
        encoding = edition.encoding.upper() or "UTF-8"
        for data_name, statistics in _statistics(edition):
            described.append(([edition.corpus.title, encoding, data_name], dict(statistics)))
    # The fullest row sets the order of the columns.
    fullest_first = sorted((figures for _, figures in described), key=len, reverse=True)
    labels = list(dict.fromkeys(label for figures in fullest_first for label in figures))
    rows = [names + [figures.get(label, "–") for label in labels] for names, figures in described]
    corpus = task_standings[0].corpus
    return Table(
        name=f"corpora-{corpus.task}",
        caption=f"{corpus.task_title}: the corpora.",
        header=["Corpus", "Encoding", "Data", *labels],
        rows=rows,
        text_columns=3,
        figures_a_part=STATISTICS_A_PART,
    )


def _statistics(edition: Edition) -> Iterator[tuple[str, Statistics]]:
    training = _training_statistics(Sources.of(edition), edition.language)
    if training:
        yield training
    yield "Test", spell_statistics(edition.shown_statistics.items())


def _training_statistics(sources: Sources, language: str) -> tuple[str, Statistics] | None:
    file = sources.file(Role.TRAINING)
    if not file:
        return None
    try:
        counts = sources.make_task().statistics(file.decode(sources.encoding or None), None)
    except Refusal:  # The file may be a word list, which some tasks cannot read as a corpus.
        return None
    counts = without_false_words(counts, language)
    if "words" in counts and counts["words"] <= MOST_WORDS_A_LISTED_LINE * counts.get("sentences", 0):
        return "Word list", spell_statistics([("word_types", counts["word_types"])])
    return "Training", spell_statistics(counts.items())


def participants(viewer: Viewer) -> Table:
    taking_part = team_counts.Participation(viewer)
    teams = taking_part.teams
    texts = {"Team": [viewer.name_of(team) for team in teams]}
    if viewer.shows_names():
        details = {
            "Affiliation": [team.affiliation for team in teams],
            "Country or region": [str(team.country.name or "") for team in teams],
        }
        texts |= {heading: cells for heading, cells in details.items() if any(cells)}
    rows = [
        [*cells, *(str(count or "–") for count in taking_part.run_counts(team))]
        for team, *cells in zip(teams, *texts.values(), strict=True)
    ]
    round, *other_rounds = viewer.bakeoff.official_rounds
    kind = "official" if other_rounds else round.name
    legend = dict.fromkeys(
        f"“{corpus.task} {corpus.slug}” is {corpus.full_title}" for corpus, _ in taking_part.columns
    )
    return Table(
        name="participation",
        caption=f"The {len(rows):,} teams, and their {taking_part.runs:,} {kind} runs by corpus and track.",
        header=[*texts, *(f"{corpus.task} {corpus.slug} {track}" for corpus, track in taking_part.columns)],
        rows=rows,
        text_columns=len(texts),
        notes=["; ".join(legend) + "."] if legend else [],
        figures_a_part=TRACKS_A_PART,
    )
