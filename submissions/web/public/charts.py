"""The plots of a run's page and of a comparison."""

from scoring.analysis import Section
from submissions.exchange.scale import Scale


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
