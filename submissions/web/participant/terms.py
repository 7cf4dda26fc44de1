"""The licence, the declaration of earlier use, and giving an entry up."""

from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.urls import reverse
from django.utils.translation import gettext, ngettext
from django.views.decorators.http import require_POST

from submissions.domain.results import team_runs
from submissions.domain.rules import agreements
from submissions.domain.rules.visibility import Viewer
from submissions.domain.teams import registration
from submissions.models import Team
from submissions.web import lookup, pages
from submissions.web.forms import team_facts, unsent
from submissions.web.pages import Button

LONGEST_EARLIER_USE = 2000


@require_POST
@lookup.for_members
def terms(
    request: HttpRequest, viewer: Viewer, team: Team, task: str, corpus: str, track: str
) -> HttpResponse:
    entry = lookup.team_entry(viewer, task, corpus, track)
    words = request.POST.get("earlier_use", "").replace("\0", "").split()
    use = " ".join(words)[:LONGEST_EARLIER_USE]
    [history] = team_runs.of_entries(viewer, [entry])
    declared = team_facts.earlier_use(viewer, entry.corpus)
    back = entry.get_absolute_url()

    if use:  # It is shown again unless it is declared.
        unsent.keep(request, back, QueryDict(urlencode({"earlier_use": use})))

    def accept(digest: str) -> None:
        agreements.accept_licence(viewer, entry.corpus, digest)
        if use:
            warning = gettext(
                "The licence is accepted. Your earlier use is not declared yet: its own button does that."
            )
            messages.warning(request, warning)

    def declare(_: str) -> None:
        agreements.declare_earlier_use(viewer, entry.corpus, use or "No details given.")
        unsent.forget(request, back)

    def leave(_: str) -> None:
        if withdrawn := registration.leave(entry, viewer.now):
            message = ngettext(
                "Its %(number)s run is withdrawn.", "Its %(number)s runs are withdrawn.", withdrawn
            )
            messages.info(request, message % {"number": withdrawn})

    return pages.press(
        request,
        back,
        Button("accept", accept, then=back),
        Button(
            "declare",
            declare,
            gettext("Your earlier use is declared. You still get your scores."),
            back,
            relies_on=[declared],
        ),
        Button(
            "retract",
            lambda _: agreements.declare_earlier_use(viewer, entry.corpus, ""),
            gettext("The declaration is taken back."),
            back,
            relies_on=[declared],
        ),
        Button(
            "leave",
            leave,
            gettext("You have left %(entry)s.") % {"entry": entry.title},
            reverse("team", args=[viewer.bakeoff.slug]),
            relies_on=[team_facts.all_runs(history)],
        ),
    )
