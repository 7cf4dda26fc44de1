from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.contrib.auth.password_validation import validate_password
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from submissions.domain import accounts
from submissions.models import Mail


class SetupForm(forms.Form):
    email = forms.EmailField()
    password = forms.CharField(
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


@never_cache
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not accounts.is_setup_token(token):
        raise Http404
    form = SetupForm(request.POST or None)
    if form.is_valid():
        login(request, accounts.ensure_account(**form.cleaned_data, administrator=True))
        messages.success(request, "You are this site's administrator.")
        return redirect("home")
    return render(request, "administrator/setup.html", {"form": form})


@never_cache
@login_required
def outbox(request: HttpRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise Http404
    page = Paginator(Mail.objects.order_by("-pk"), 50).get_page(request.GET.get("page"))
    return render(request, "administrator/outbox.html", {"page": page})
