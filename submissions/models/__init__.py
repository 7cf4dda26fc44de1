from submissions.models import triggers
from submissions.models.agreement import Agreement
from submissions.models.bakeoff import Bakeoff
from submissions.models.corpus import Corpus, GuidelinesFile
from submissions.models.edition import Copy, Edition, EditionFile, Role, Split
from submissions.models.entry import Entry
from submissions.models.job import Job
from submissions.models.log import Admission, LogEntry
from submissions.models.mail import Mail
from submissions.models.newcomer import OrganizerInvitation, SignUp
from submissions.models.preference import Preference
from submissions.models.quota import SpecialQuota
from submissions.models.revision import Revision, RevisionFile
from submissions.models.ruling import ExtraRow, ExtraScore, Note
from submissions.models.run import Round, Run
from submissions.models.score import Reference, Score
from submissions.models.stamp import Stamp
from submissions.models.stored_file import StoredFile
from submissions.models.team import Approval, Membership, Team
from submissions.models.text import Announcement, Page
from submissions.models.token import Token
from submissions.models.upload import Upload, UploadPart
from submissions.models.usage import Fetch, Use
from submissions.models.work import State

__all__ = [
    "Admission",
    "Agreement",
    "Announcement",
    "Approval",
    "Bakeoff",
    "Copy",
    "Corpus",
    "Edition",
    "EditionFile",
    "Entry",
    "ExtraRow",
    "ExtraScore",
    "Fetch",
    "GuidelinesFile",
    "Job",
    "LogEntry",
    "Mail",
    "Membership",
    "Note",
    "OrganizerInvitation",
    "Page",
    "Preference",
    "Reference",
    "Revision",
    "RevisionFile",
    "Role",
    "Round",
    "Run",
    "Score",
    "SignUp",
    "SpecialQuota",
    "Split",
    "Stamp",
    "State",
    "StoredFile",
    "Team",
    "Token",
    "Upload",
    "UploadPart",
    "Use",
    "triggers",
]
