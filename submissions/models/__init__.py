from submissions.models.accounts.preference import Preference
from submissions.models.accounts.token import Token
from submissions.models.background.analysis import Analysis, AnalysisBlock
from submissions.models.background.job import Job
from submissions.models.background.mail import Mail
from submissions.models.background.work import State
from submissions.models.bakeoffs.bakeoff import Bakeoff
from submissions.models.bakeoffs.board import Board, BoardCorpus, Combine, Missing
from submissions.models.bakeoffs.log_entry import Admission, LogEntry
from submissions.models.bakeoffs.newcomer import OrganizerInvitation, SignUp
from submissions.models.bakeoffs.page import Announcement, Page
from submissions.models.bakeoffs.quota import SpecialQuota
from submissions.models.bakeoffs.round import Counts, Round
from submissions.models.caching import triggers
from submissions.models.caching.stamp import Stamp
from submissions.models.datasets.corpus import Corpus, ExtraFile, GuidelinesFile
from submissions.models.datasets.edition import Copy, Edition, EditionFile, Exposure, Part, Role, Split
from submissions.models.datasets.revision import Revision, RevisionFile
from submissions.models.datasets.unplaced_file import UnplacedFile
from submissions.models.forms.held_file import HeldFile
from submissions.models.forms.sending import Sending
from submissions.models.questions.answer import Answer, AnswerFile
from submissions.models.questions.question import Asked, Question
from submissions.models.runs.remainder import Remainder
from submissions.models.runs.ruling import ExtraRow, ExtraScore, Note
from submissions.models.runs.run import Failure, Run
from submissions.models.runs.score import Reference, Score
from submissions.models.runs.upload import Upload, UploadPart
from submissions.models.storage.custody import Custody, ListedFile
from submissions.models.stored_file import StoredFile
from submissions.models.teams.agreement import Agreement
from submissions.models.teams.entry import Entry
from submissions.models.teams.inquiry import Inquiry
from submissions.models.teams.round_mail import RoundMail
from submissions.models.teams.team import Approval, Membership, Team
from submissions.models.teams.usage import Fetch, Use

__all__ = [
    "Admission",
    "Agreement",
    "Analysis",
    "AnalysisBlock",
    "Announcement",
    "Answer",
    "AnswerFile",
    "Approval",
    "Asked",
    "Bakeoff",
    "Board",
    "BoardCorpus",
    "Combine",
    "Copy",
    "Corpus",
    "Counts",
    "Custody",
    "Edition",
    "EditionFile",
    "Entry",
    "Exposure",
    "ExtraFile",
    "ExtraRow",
    "ExtraScore",
    "Failure",
    "Fetch",
    "GuidelinesFile",
    "HeldFile",
    "Inquiry",
    "Job",
    "ListedFile",
    "LogEntry",
    "Mail",
    "Membership",
    "Missing",
    "Note",
    "OrganizerInvitation",
    "Page",
    "Part",
    "Preference",
    "Question",
    "Reference",
    "Remainder",
    "Revision",
    "RevisionFile",
    "Role",
    "Round",
    "RoundMail",
    "Run",
    "Score",
    "Sending",
    "SignUp",
    "SpecialQuota",
    "Split",
    "Stamp",
    "State",
    "StoredFile",
    "Team",
    "Token",
    "UnplacedFile",
    "Upload",
    "UploadPart",
    "Use",
    "triggers",
]
