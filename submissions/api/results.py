"""Standings, a run's analysis and errors, and the comparison of two runs."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from ninja import Query, Router
from pydantic import BaseModel, Field, TypeAdapter

from scoring import Refusal
from scoring.analysis import Breakdown
from submissions.api import errors
from submissions.api.access import BAKEOFF, CORPUS, PUBLIC
from submissions.api.common import Page, Paging, page
from submissions.api.errors import answers
from submissions.domain.questions import tables as answer_tables
from submissions.domain.results import run_analysis, standings
from submissions.domain.results.analyses import asking
from submissions.domain.results.analyses.asking import Missing
from submissions.domain.results.analyses.error_lists import QuotedRow
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules.visibility import Viewer
from submissions.web import lookup
from submissions.web.public import large_answers, unchanged

router = Router()

RETRY_SECONDS = 5
JSON = "application/json; charset=utf-8"

_ROWS = TypeAdapter(list[TableRow])


class Results(BaseModel):
    task: str
    corpus: str
    track: str
    round: str
    live: bool = Field(description="Whether it is taken on the live share.")
    optimistic: bool = Field(
        description="Whether a team's run is picked as the best on the units that rank it."
    )
    trailing: bool = Field(
        description="Whether scores of the last two seconds may be missing. Only a large table ever trails."
    )
    signature: str
    unit: str
    rank_by: str
    lower_is_better: bool
    count: int  # Of all its runs, whatever part was asked for.
    runs: list[TableRow]
    references: list[TableRow]


class Analysis(BaseModel):
    run: TableRow
    breakdown: Breakdown | None  # None while it would give the truth away.


class Stretch(BaseModel):
    text: str
    differs: bool
    tag: str


class Sentence(BaseModel):
    number: int
    lines: list[tuple[str, list[Stretch]]]


class Comparison(BaseModel):
    difference: float
    interval: tuple[float, float] | None
    p: float
    overlap: bool
    won: int | None  # These three are None while they would give the truth away.
    lost: int | None
    tied: int | None
    is_separated: bool | None  # By the table that ranks both, if there is one.
    disqualified: list[int]  # The numbers of those of the two runs that are.


@router.get(
    f"{BAKEOFF}/results/{CORPUS}/{{slug:track}}", response=answers(Results), url_name="results", **PUBLIC
)
def results(
    request: HttpRequest,
    slug: str,
    task: str,
    corpus: str,
    track: str,
    round: str | None = None,
    live: bool | None = None,
    primary: bool = False,
    all_tracks: bool = False,
    post: bool = False,
    answer: str = "",
    limit: int | None = Query(None, ge=1, le=10**9),  # type: ignore[type-arg]
    offset: int = Query(0, ge=0, le=10**9),  # type: ignore[type-arg]
) -> Any:
    """The standings of a corpus, track and round, best first. Without `limit`, a table comes whole.

    `round` is by default the corpus's first official one. With a live share, this is the live table until the final
    one is public, and `live=1` gives the live one afterwards.


    `answer=KEY:VALUE` lists only the runs with that answer to one of the table's questions.
    """
    caching = unchanged.CachePolicy(request)
    viewer = lookup.viewer(request, slug)
    filters = standings.Filters(primary, all_tracks, post, live)
    table = standings.find(viewer, lookup.corpus(viewer, task, corpus), track, round, filters, may_trail=True)
    if table is None:
        raise Http404
    table = answer_tables.with_answers(viewer, table, answer)
    readable = table.notices_for(viewer)
    is_trailing = table.trailing is not None
    places = range(len(table.rows))[offset : offset + limit if limit else None]

    def pieces() -> Iterator[bytes]:
        """Pydantic writes the JSON here, since Ninja would validate and copy every row again."""
        frame = Results(
            task=task,
            corpus=corpus,
            track=track,
            round=table.round.slug,
            live=table.is_live,
            optimistic=table.is_optimistic,
            trailing=is_trailing,
            signature=table.edition.signature,
            unit=table.edition.unit,
            rank_by=table.edition.ranking.key,
            lower_is_better=table.edition.ranking.lower_is_better,
            count=len(table.rows),
            runs=[],
            references=table.references,
        )
        before, _, after = frame.model_dump_json().encode().partition(b'"runs":[]')
        yield before + b'"runs":['
        rows = table.with_notices(readable, table.rows[places.start : places.stop])
        for number, block in enumerate(large_answers.blocks(table, rows)):
            yield (b"," if number else b"") + _ROWS.dump_json(list(block))[1:-1]
        yield b"]" + after

    def write() -> bytes:
        with large_answers.turn(table, len(places)):
            return b"".join(pieces())

    if large_answers.is_streamed(table, len(places)):
        return large_answers.streamed(pieces(), {"Content-Type": JSON})
    content = (
        write()
        if limit or offset
        else table.derived(write, "JSON", task, corpus, track, readable, is_trailing)
    )
    response = HttpResponse(content, content_type=JSON)
    return caching.apply(response, viewer, table.scopes, table.trailing)


@router.get(f"{BAKEOFF}/runs/{{int:number}}/analysis", response=answers(Analysis), **PUBLIC)
def analyse_run(request: HttpRequest, slug: str, number: int) -> Any:
    viewer = lookup.viewer(request, slug)
    visible = _visible_run(viewer, number)
    breakdown = asking.wait_for(lambda: run_analysis.breakdown(viewer, visible))
    if isinstance(breakdown, Missing):
        return _without_analysis(breakdown)
    return Analysis(run=visible.row, breakdown=breakdown)


@router.get(f"{BAKEOFF}/runs/{{int:number}}/errors", response=answers(Page[Sentence]))
def list_errors(request: HttpRequest, slug: str, number: int, paging: Query[Paging], kind: str = "") -> Any:
    """Your run's sentences beside the truth, if you have that truth. The worst comes first."""
    viewer = lookup.viewer(request, slug)
    visible = _visible_run(viewer, number)
    if not viewer.may_see_errors(visible.run):
        raise Http404
    browser = asking.wait_for(lambda: run_analysis.errors(visible, kind))
    if isinstance(browser, Missing):
        return _without_analysis(browser)

    def sentence(row: QuotedRow) -> Sentence:
        lines = [(label, [Stretch(**piece._asdict()) for piece in pieces]) for label, pieces in row.lines]
        return Sentence(number=row.number, lines=lines)

    return page(browser, paging, sentence)


@router.get(f"{BAKEOFF}/comparison", response=answers(Comparison), **PUBLIC)
def compare_runs(request: HttpRequest, slug: str, a: int, b: int) -> Any:
    """Of two runs, by their numbers. `p` is uncorrected."""
    viewer = lookup.viewer(request, slug)
    first = _visible_run(viewer, a)
    second = _visible_run(viewer, b)
    tested = asking.wait_for(lambda: run_analysis.paired_test(first, second))
    if tested is None:
        raise Refusal("Both runs must have a defined score on the same data.")
    if isinstance(tested, Missing):
        return _without_analysis(tested)
    compared = run_analysis.compare(viewer, first, second, tested)
    answer = asdict(compared.figures)
    if not compared.has_counts:
        answer.update(won=None, lost=None, tied=None)
    answer["is_separated"] = compared.is_separated if compared.table else None
    answer["disqualified"] = [visible.run.pk for visible in (first, second) if visible.run.is_disqualified]
    return answer


def _without_analysis(missing: Missing) -> HttpResponse:
    """Not 202, which a program could take for the figures."""
    if missing is Missing.FAILED:
        return errors.response(500, "The analysis failed. The fault is the site's, and no score is affected.")
    answer = errors.response(503, "The analysis is still being made. Ask again as Retry-After says.")
    answer["Retry-After"] = str(RETRY_SECONDS)
    return answer


def _visible_run(viewer: Viewer, number: int) -> run_analysis.VisibleRun:
    visible = run_analysis.visible_run(viewer, lookup.listed_run(viewer, str(number)))
    if visible is None:
        raise Http404
    return visible
