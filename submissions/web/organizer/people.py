"""Co-organizers."""

from functools import partial

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from submissions.domain.organizing import organizers as co_organizers
from submissions.domain.rules.visibility import Viewer
from submissions.models import OrganizerInvitation
from submissions.web import lookup, pages
from submissions.web.pages import Button, Panel


class InvitationForm(forms.Form):
    email = forms.EmailField(label="Their e-mail address", max_length=254)


@lookup.for_organizers
def organizers(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    bakeoff = viewer.bakeoff
    people = bakeoff.organizers.order_by("email")
    invitations = bakeoff.invitations.filter(expires_at__gt=viewer.now)

    def link(invitation: OrganizerInvitation) -> str:
        return request.build_absolute_uri(reverse("organize:accept", args=[bakeoff.slug, invitation.token]))

    links = [(invitation, link(invitation)) for invitation in invitations]
    return pages.respond(
        request,
        viewer,
        "organizer/people/organizers.html",
        {"people": people, "invitations": links},
        Panel(
            "invite",
            InvitationForm,
            partial(co_organizers.invite, viewer),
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
    )


@never_cache
@login_required
def accept(request: HttpRequest, slug: str, token: str) -> HttpResponse:
    """The invited person may not see the bakeoff yet, so the token alone admits them, even to a draft."""
    now = timezone.now()
    invitation = get_object_or_404(OrganizerInvitation, bakeoff__slug=slug, token=token, expires_at__gt=now)
    button = Button(
        "accept",
        lambda _: co_organizers.accept(Viewer(invitation.bakeoff, request.user, now), invitation),
        "You are an organizer now.",
        reverse("organize:dashboard", args=[slug]),
    )
    return pages.respond(request, None, "organizer/people/accept.html", {"invitation": invitation}, button)
