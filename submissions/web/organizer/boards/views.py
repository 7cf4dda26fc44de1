"""The list of boards with the form for a new one, and each board's own form."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from submissions.domain.organizing import boards as board_changes
from submissions.domain.rules import boards as board_rules
from submissions.domain.rules.visibility import Viewer
from submissions.models import Combine, Missing, Split
from submissions.web import lookup, pages
from submissions.web.forms.stale import Fact
from submissions.web.organizer.boards.forms import BoardForm, NewBoardForm, initial_corpora
from submissions.web.pages import Button, Panel


@lookup.for_organizers
def boards(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    with_data = {corpus: 1.0 for corpus in viewer.corpora if corpus.edition(Split.TEST)}
    defaults = {"combine": Combine.MEAN, "missing": Missing.UNRANKED}
    add = Panel(
        "add",
        partial(NewBoardForm, viewer.corpora),
        partial(board_changes.add, viewer),
        button="Add the board",
        done="The board is added.",
        title="Add a board",
        initial=defaults | initial_corpora(viewer.corpora, with_data),
    )
    shown = board_rules.visible(viewer, None)
    tracks = {selection.board: selection.tracks(viewer) for selection in shown}
    listed = []
    for board in viewer.bakeoff.boards.all():
        weights = board_rules.weights_of(board)
        listed.append((board, weights, tracks.get(board), board_changes.misfit(board, weights)))
    context = {"boards": listed, "has_several_corpora": len(viewer.corpora) >= board_rules.FEWEST_CORPORA}
    return pages.respond(request, viewer, "organizer/boards/boards.html", context, add)


@lookup.for_organizers
def board(request: HttpRequest, viewer: Viewer, board: str) -> HttpResponse:
    this_board = get_object_or_404(viewer.bakeoff.boards, slug=board)
    weights = board_rules.weights_of(this_board)
    corpora = [*weights, *(corpus for corpus in viewer.corpora if corpus not in weights)]
    about = pages.values(this_board, BoardForm.base_fields)
    listing = reverse("organize:boards", args=[viewer.bakeoff.slug])
    save = Panel(
        "save",
        partial(BoardForm, corpora),
        partial(board_changes.change, viewer, this_board),
        button="Save",
        done="The board is saved.",
        initial=about | initial_corpora(corpora, weights),
        then=listing,
        edits=True,
    )
    delete = Button(
        "delete",
        lambda _: board_changes.remove(viewer, this_board),
        "The board is removed.",
        listing,
        relies_on=[Fact(("board", this_board.pk, about, weights), "The board was edited.")],
    )
    context = {"title": f"Edit the board “{this_board}”", "deletable": "board"}
    return pages.respond(request, viewer, "organizer/boards/board.html", context, save, delete)
