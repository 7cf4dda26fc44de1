"""Co-organizers."""

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from submissions.domain.organizing import organizers as co_organizers
from submissions.domain.rules.visibility import Viewer
from submissions.models import OrganizerInvitation
from submissions.web import lookup, pages
from submissions.web.forms import organizer_facts, stale
from submissions.web.forms.unsent import Gone
from submissions.web.pages import Button, Panel

# It is the same whether or not the bakeoff exists, so it tells nothing of a draft.
DEAD_LINK = (
    "This invitation does not work. An organizer's invitation works once, within a week, and ends if it is "
    "cancelled or replaced, or if its sender stops being an organizer. Ask for a new one, and check that you "
    "copied all of the link."
)


class InvitationForm(forms.Form):
    email = forms.EmailField(label="Their e-mail address", max_length=254)


@lookup.for_organizers
def organizers(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    bakeoff = viewer.bakeoff
    people = bakeoff.organizers.order_by("email")
    invitations = bakeoff.invitations.filter(expires_at__gt=viewer.now)

    def link(invitation: OrganizerInvitation) -> str:
        return request.build_absolute_uri(reverse("organize:accept", args=[bakeoff.slug, invitation.token]))

    def invite(email: str) -> None:
        stale.require(request, map(organizer_facts.invitation, invitations.filter(email=email.lower())))
        co_organizers.invite(viewer, email)

    links = [(invitation, link(invitation)) for invitation in invitations]
    return pages.respond(
        request,
        viewer,
        "organizer/people/organizers.html",
        {"people": people, "invitations": links},
        Panel(
            "invite",
            InvitationForm,
            invite,
            button="Invite",
            done="The invitation is made. It works once, within a week.",
            title="Add a co-organizer",
        ),
        Button(
            "cancel",
            lambda pk: co_organizers.cancel(viewer, lookup.by_id(invitations, pk)),
            "The invitation is void.",
        ),
        Button(
            "remove",
            lambda pk: co_organizers.remove(viewer, lookup.by_id(people, pk)),
            "The organizer is removed.",
        ),
        Button(
            "resign",
            lambda _: co_organizers.remove(viewer, viewer.account),
            "You have stepped down.",
            reverse("home"),
        ),
        facts=map(organizer_facts.invitation, invitations),
    )


@never_cache
@login_required
def accept(request: HttpRequest, slug: str, token: str) -> HttpResponse:
    """The invited person may not see the bakeoff yet, so the token alone admits them, even to a draft."""
    now = timezone.now()
    invitation = OrganizerInvitation.objects.filter(
        bakeoff__slug=slug, token=token, expires_at__gt=now
    ).first()
    if invitation is None:
        raise Gone("The link does not work", DEAD_LINK)
    button = Button(
        "accept",
        lambda _: co_organizers.accept(Viewer(invitation.bakeoff, request.user, now), invitation),
        "You are an organizer now.",
        reverse("organize:dashboard", args=[slug]),
    )
    return pages.respond(request, None, "organizer/people/accept.html", {"invitation": invitation}, button)
