"""Reads and checks a run for a custom scorer. Nothing here sees the true answers."""

from collections.abc import Callable, Mapping

from scoring.formats import records
from scoring.formats.kinds import binary
from scoring.formats.records import Records
from scoring.formats.text import File
from scoring.messages import gettext as _
from scoring.programs.evaluation import CustomScorer, objection
from scoring.refusal import Refusal, ScorerFailed, quote
from scoring.tasks.custom import folders, names
from scoring.tasks.custom.folders import Wanted
from scoring.tasks.custom.layout import JSON, Layout
from scoring.tasks.custom.pieces import Pieces
from scoring.tasks.custom.reader import BLOCKS, NONE, RECORDS, answers_of
from scoring.tasks.custom.sides import AnswerList, Folder, Side
from scoring.tasks.items import joining

OBJECTION_CHARACTERS = 500

Decode = Callable[[bytes], str]


def read(layout: Layout, run: File, text_of: Decode, wanted: list[Wanted], notices: list[str]) -> Side:
    run_names = layout.run_names if layout.is_program else []
    files = names.under_wanted(names.unpacked(run), run_names, notices)
    if layout.is_program and layout.items == NONE:
        return _whole(files, text_of)
    if len(files) > max(1, len(run_names)):
        raise Refusal(_("The archive holds {count:,} files, and a run is one.").format(count=len(files)))
    texts = {name: text_of(data) for name, data in files.items()}
    if not layout.is_program:
        [text], [of_file] = texts.values(), wanted
        return _answers(layout, text, of_file, notices)
    if len(texts) == 1:
        return folders.of_run(texts, wanted, layout.reader(), notices)
    if not wanted:
        return _whole(files, text_of)
    try:
        return folders.of_run(texts, wanted, layout.reader(), notices)
    except Refusal as refusal:  # These were joined to the truth itself, so the cause may quote it.
        raise ScorerFailed(str(refusal)) from None


def read_without_scorer(
    layout: Layout, run: File, text_of: Decode, wanted: list[Wanted], notices: list[str]
) -> Side:
    """A scoring program may take what a function would not, so nothing is refused."""
    try:
        read(layout, run, text_of, wanted, notices)
    except Refusal as refusal:
        notices.append(
            _("The run may not fit, which only the scorer can tell: {cause}").format(cause=refusal.cause)
        )
    return AnswerList([])


def check(scorer: CustomScorer, run: Side, notices: list[str]) -> None:
    if not (scorer.runs_check and scorer.code.may_check and isinstance(run, AnswerList)):
        return
    try:
        text = objection(scorer, run.answers)
    except ScorerFailed:
        notices.append(
            _("The organizers' own check could not finish with this run, so it may not get a score.")
        )
        return
    if text is not None:
        cause = quote(" ".join(text.split()), OBJECTION_CHARACTERS)[1:-1]
        raise Refusal(cause or _("The organizers' own check refuses the run."))


def sample(layout: Layout, wanted: list[Wanted]) -> str | None:
    """There is none for a program, whose layout only its authors know."""
    if layout.is_program or layout.items == NONE or len(wanted) != 1:
        return None
    expected = wanted[0].expected
    if layout.items not in ("", RECORDS):
        return ("0\n\n" if layout.items == BLOCKS else "0\n") * expected.count
    named = layout.roles.answer
    header = list(named) if len(named) > 1 else ["answer"]
    columns = [["0"] * expected.count] * len(header)
    if expected.ids is not None:
        header, columns = ["id", *header], [expected.ids, *columns]
    return records.write(Records(header, columns))


def _answers(layout: Layout, text: str, wanted: Wanted, notices: list[str]) -> AnswerList:
    run = layout.reader().run(text, wanted.expected.count)
    if len(run.answer_places) < len(layout.roles.answer):
        cause = _("Each row needs {count} answers, under the names that the organizers give.")
        raise Refusal(cause.format(count=len(layout.roles.answer)), line=run.records.lines[0])
    rows = joining.rows_for(run, wanted.expected, notices)
    answers = answers_of(run, layout.values == JSON)
    return AnswerList([answers[row] for row in rows])


def _whole(files: Mapping[str, bytes], text_of: Decode) -> Folder:
    """Text is given in UTF-8, as the truth is. A program may also read arrays or a spreadsheet."""
    if not any(files.values()):
        raise Refusal(_("The file has no rows of data."))
    as_given = {name for name, data in files.items() if binary.kind_of(data)}
    return Folder(
        {name: Pieces(data if name in as_given else text_of(data).encode()) for name, data in files.items()}
    )
