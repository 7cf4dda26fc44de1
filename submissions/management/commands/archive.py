from submissions.exchange.exports import Kind
from submissions.management.exporting import ExportCommand


class Command(ExportCommand):
    help = "Write a whole bakeoff to one zip, which `load` reads. It holds the truth."
    kind = Kind.ARCHIVE
    is_zip = True
