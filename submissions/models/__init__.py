from submissions.models.bakeoff import Bakeoff
from submissions.models.corpus import Corpus
from submissions.models.edition import Edition, EditionFile, Role, Split
from submissions.models.entry import Entry
from submissions.models.mail import Mail
from submissions.models.run import Round, Run, State
from submissions.models.score import Reference, Score
from submissions.models.stored_file import StoredFile
from submissions.models.team import Membership, Team

__all__ = [
    "Bakeoff",
    "Corpus",
    "Edition",
    "EditionFile",
    "Entry",
    "Mail",
    "Membership",
    "Reference",
    "Role",
    "Round",
    "Run",
    "Score",
    "Split",
    "State",
    "StoredFile",
    "Team",
]
