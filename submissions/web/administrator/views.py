"""The site's administrator: the first account, the outbox, the stored files, and who may create bakeoffs."""

from contextlib import suppress

from allauth.mfa.models import Authenticator
from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from submissions.domain.accounts import bootstrap
from submissions.domain.organizing import organizers
from submissions.domain.storage import damage, unused
from submissions.models import Mail
from submissions.web import lookup, pages
from submissions.web.pages import Button
from submissions.web.providers import registering

MOST_DAMAGED_SHOWN = 20


class SetupForm(forms.Form):
    email = forms.EmailField()
    password = forms.CharField(
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


@never_cache
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not bootstrap.is_setup_token(token):
        raise Http404
    form = SetupForm(request.POST or None)
    if form.is_valid():
        login(request, bootstrap.ensure_account(**form.cleaned_data, administrator=True))
        messages.success(
            request, "You are this site's administrator. Under People you can let others create bakeoffs."
        )
        return redirect("home")
    return render(request, "administrator/setup.html", {"form": form})


@never_cache
@login_required
def outbox(request: HttpRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise Http404
    page = pages.paged(request, Mail.objects.order_by("-pk"))
    return render(request, "administrator/outbox.html", {"page": page})


@never_cache
@login_required
def people(request: HttpRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise Http404
    permission = organizers.creation_permission()
    users = User.objects.filter(is_active=True)

    def allow(pk: str) -> None:
        permission.user_set.add(lookup.by_id(users, pk))

    def forbid(pk: str) -> None:
        permission.user_set.remove(lookup.by_id(users, pk))

    def remove_second_factor(pk: str) -> None:
        Authenticator.objects.filter(user=lookup.by_id(users, pk)).delete()

    search = request.GET.get("search", "").replace("\0", "").strip()
    matches = users.filter(email__icontains=search).annotate(
        may_create=Exists(permission.user_set.filter(pk=OuterRef("pk"))),
        has_second_factor=Exists(Authenticator.objects.filter(user=OuterRef("pk"))),
    )
    page = pages.paged(request, matches.order_by("-may_create", "email"))
    return pages.respond(
        request,
        None,
        "administrator/people.html",
        {"page": page, "search": search, "providers": registering.rows(), "files": _stored_files()},
        Button("allow", allow, "They can create bakeoffs now."),
        Button("forbid", forbid, "They can create no more bakeoffs, and keep those that they have."),
        Button("unlock", remove_second_factor, "Their password alone signs them in now."),
    )


def _stored_files() -> dict[str, object]:
    facts: dict[str, object] = {
        "unused": unused.awaiting_deletion().count(),
        "foreign": unused.foreign().count(),
    }
    with suppress(OSError):  # The rest of the page needs no storage.
        damaged = sorted(damage.known())
        facts |= {"damaged": damage.described(damaged[:MOST_DAMAGED_SHOWN]), "damaged_count": len(damaged)}
    return facts
