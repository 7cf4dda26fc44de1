"""An account's tokens for the API."""

from django import forms
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import never_cache

from scoring import Refusal
from submissions.domain.accounts import api_tokens
from submissions.web import lookup, pages
from submissions.web.fields import SingleLineField
from submissions.web.forms import once, unsent
from submissions.web.pages import Button


class TokenForm(forms.Form):
    name = SingleLineField(
        label=gettext_lazy("What it is for"),
        max_length=80,
        help_text=gettext_lazy("Such as the machine that will hold it."),
    )


@once.answers_with_page
@never_cache
@login_required
def tokens(request: HttpRequest) -> HttpResponse:
    user = request.user
    assert user.is_authenticated
    if "revoke" in request.POST:
        revoke = Button(
            "revoke",
            lambda pk: lookup.by_id(user.tokens.all(), pk).delete(),
            gettext("The token is revoked."),
        )
        return pages.carry_out(request, revoke, request.path)
    form = TokenForm(request.POST or None, initial=unsent.take(request).dict())
    secret = None
    if form.is_valid():
        try:
            # No redirect follows, since the secret would have to be stored to be shown after one.
            secret = _make_token(request, user, form.cleaned_data["name"])
            form = TokenForm()
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    context = {
        "form": form,
        "secret": secret,
        "tokens": user.tokens.all(),
        "site": request.build_absolute_uri("/"),
    }
    return render(request, "account/tokens.html", context, status=400 if form.errors else 200)


def _make_token(request: HttpRequest, user: User, name: str) -> str:
    """The secret follows from the sending, so a double click shows the first click's and makes no other."""
    seed = once.seed(request)
    if seed and once.is_repeat(request):
        return api_tokens.recall(user, seed)
    secret = api_tokens.create(user, name, seed)
    once.mark(request, has_acted=True)
    return secret
