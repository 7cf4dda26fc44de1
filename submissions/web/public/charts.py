"""The plots of a run's page, of a comparison, and of live scores."""

from typing import NamedTuple

from scoring.analysis import Section
from submissions.domain.results.live.activity import Record, Timeline
from submissions.domain.results.live.progress import Progress
from submissions.exchange.scale import Mark, Scale, Tick


class SectionPlot:
    """A bar for each group of a breakdown's section, and a line at the score on the whole test set."""

    def __init__(self, section: Section, overall: float | None) -> None:
        values = [overall]
        for group in section.groups:
            values.append(group.value)
            values.extend(group.interval or ())
        self.section = section
        self.scale = Scale(values)
        self.bars = [(group, self.scale.bar(group.value, group.interval)) for group in section.groups]
        self.marks = [] if overall is None else [self.scale.mark("overall", overall)]


class DifferencePlot:
    """One bar for the difference between two runs, and a line at zero."""

    def __init__(self, difference: float, interval: tuple[float, float] | None) -> None:
        self.scale = Scale([0, difference, *(interval or ())])
        self.bar = self.scale.bar(difference, interval)
        self.marks = [self.scale.mark("zero", 0)]


class ProgressPlot:
    """A bar for each of a team's live scores."""

    def __init__(self, progress: Progress) -> None:
        key = progress.edition.ranking.key
        figures = [(step.score.metrics.get(key), step.score.intervals.get(key)) for step in progress.steps]
        self.scale = Scale(number for value, interval in figures for number in (value, *(interval or ())))
        self.bars = [
            (step, self.scale.bar(*figure)) for step, figure in zip(progress.steps, figures, strict=True)
        ]
        self.marks: list[Mark] = []


class Stair(NamedTuple):
    """A record's place, and the place where the line goes on."""

    record: Record
    x: str
    y: str
    next_x: str
    next_y: str


class TimePlot:
    """The best score as a staircase. Larger scores are always higher up, so it descends where lower is better."""

    def __init__(self, timeline: Timeline) -> None:
        records = timeline.records
        scale = Scale(record.score for record in records)
        start = records[0].at
        span = (timeline.end - start).total_seconds() or 1
        xs = [f"{(record.at - start).total_seconds() / span:.2%}" for record in records]
        ys = [_from_top(scale.place(record.score)) for record in records]
        self.ticks = [Tick(_from_top(tick.at), tick.label) for tick in scale.ticks]
        self.steps = list(map(Stair, records, xs, ys, [*xs[1:], "100%"], [*ys[1:], ys[-1]]))


def _from_top(place: str) -> str:
    return f"{100 - float(place.removesuffix('%')):.2f}%"
