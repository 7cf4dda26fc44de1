"""The report's tables of the corpora, and of who took part in each."""

from collections import defaultdict
from collections.abc import Iterator

from scoring import Refusal
from scoring.tasks.parts.count_names import spell_statistics
from scoring.tasks.segments.scripts import LONGEST_WORD
from submissions.domain.datasets.sources import Sources
from submissions.domain.results import team_counts
from submissions.domain.results.standings import Standings
from submissions.domain.rules import participation
from submissions.domain.rules.visibility import Viewer
from submissions.exchange.report.table import Table
from submissions.models import Edition, Role, Split

Statistics = list[tuple[str, str]]  # Labels, with their figures spelled out.
TRACKS_A_PART = 15
UNSPACED_LANGUAGES = ("zh", "yue", "lzh", "ja", "th", "lo", "km", "my", "bo")
LONGEST_WORD_ANYWHERE = 20  # On average.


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
    labels: list[str] = []
    test_sets = dict.fromkeys(standings.corpus.edition(Split.TEST) for standings in task_standings)
    for edition in filter(None, test_sets):
        encoding = edition.encoding.upper() or "UTF-8"
        for data_name, statistics in _statistics(edition):
            figures = dict(statistics)
            described.append(([edition.corpus.title, encoding, data_name], figures))
            labels += [label for label in figures if label not in labels]
    rows = [names + [figures.get(label, "–") for label in labels] for names, figures in described]
    corpus = task_standings[0].corpus
    return Table(
        name=f"corpora-{corpus.task}",
        caption=f"{corpus.task_title}: the corpora.",
        header=["Corpus", "Encoding", "Data", *labels],
        rows=rows,
        text_columns=3,
    )


def _statistics(edition: Edition) -> Iterator[tuple[str, Statistics]]:
    training = _training_statistics(Sources.of(edition), edition.language)
    if training:
        yield training
    yield "Test", spell_statistics(_without_false_words(dict(edition.statistics), edition.language).items())


def _training_statistics(sources: Sources, language: str) -> tuple[str, Statistics] | None:
    file = sources.file(Role.TRAINING)
    if not file:
        return None
    try:
        counts = sources.make_task().statistics(file.decode(sources.encoding or None), None)
    except Refusal:  # The file may be a word list, which some tasks cannot read as a corpus.
        return None
    counts = _without_false_words(counts, language)
    if "words" in counts and counts["words"] == counts.get("sentences"):
        return "Word list", spell_statistics([("word_types", counts["word_types"])])
    return "Training", spell_statistics(counts.items())


def _without_false_words(counts: dict[str, float], language: str) -> dict[str, float]:
    """Where a text is not segmented, what was counted as words is single characters or whole clauses."""
    if not (counts.get("words") and counts.get("characters")):
        return counts
    word_length = counts["characters"] / counts["words"]
    longest = LONGEST_WORD if language.partition("-")[0] in UNSPACED_LANGUAGES else LONGEST_WORD_ANYWHERE
    if 1 < word_length <= longest:
        return counts
    return {key: number for key, number in counts.items() if key not in ("words", "word_types", "oov_rate")}


def participants(viewer: Viewer) -> Table:
    taking_part = team_counts.Participation(viewer)
    teams = taking_part.teams
    shows_names = viewer.shows_names()
    team_headings = ["Team", "Affiliation", "Country or region"] if shows_names else ["Team"]
    track_headings = [
        f"{corpus.task} {corpus.slug} {track}" for corpus, track in participation.corpus_tracks(viewer)
    ]
    rows = []
    for team, (name, run_counts) in zip(teams, taking_part.by_team(teams), strict=True):
        row = [name]
        if shows_names:
            row += [team.affiliation, str(team.country.name or "")]
        row += [str(count or "–") for count in run_counts]
        rows.append(row)
    round, *other_rounds = viewer.bakeoff.official_rounds
    kind = "official" if other_rounds else round.name
    caption = f"The {len(rows):,} teams, and their {taking_part.runs:,} {kind} runs by corpus and track."
    return Table(
        "participation",
        caption,
        team_headings + track_headings,
        rows,
        len(team_headings),
        figures_a_part=TRACKS_A_PART,
    )
