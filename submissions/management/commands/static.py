from submissions.exchange.exports import Kind
from submissions.management.exporting import ExportCommand


class Command(ExportCommand):
    help = "Write a bakeoff's public pages as plain files, for any web host."
    kind = Kind.STATIC
