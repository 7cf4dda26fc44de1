"""An account's tokens for the API."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import never_cache

from scoring import Refusal
from submissions.domain.accounts import api_tokens
from submissions.web import lookup
from submissions.web.fields import SingleLineField


class TokenForm(forms.Form):
    name = SingleLineField(
        label=gettext_lazy("What it is for"),
        max_length=80,
        help_text=gettext_lazy("Such as the machine that will hold it."),
    )


@never_cache
@login_required
def tokens(request: HttpRequest) -> HttpResponse:
    user = request.user
    assert user.is_authenticated
    if "revoke" in request.POST:
        lookup.by_id(user.tokens.all(), request.POST["revoke"]).delete()
        messages.success(request, gettext("The token is revoked."))
        return redirect(request.path)
    form = TokenForm(request.POST or None)
    secret = None
    if form.is_valid():
        try:
            # No redirect follows, since the secret would have to be stored to be shown after one.
            secret = api_tokens.create(user, form.cleaned_data["name"])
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
