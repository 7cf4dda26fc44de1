from submissions.exchange.exports import Kind
from submissions.management.exporting import ExportCommand


class Command(ExportCommand):
    help = "Write a bakeoff's tables, plots, methods and BibTeX for its overview paper."
    kind = Kind.REPORT
