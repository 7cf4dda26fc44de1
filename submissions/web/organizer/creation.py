"""Creating a bakeoff, from forms, a manifest or a bundle."""

from functools import partial

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from submissions.domain.organizing import drafting, organizers
from submissions.domain.rules import shapes
from submissions.exchange import importing
from submissions.models import Job
from submissions.web import pages
from submissions.web.fields import FilesField, ShortNameField, SingleLineField
from submissions.web.organizer.rounds.fields import ShapeField
from submissions.web.pages import Panel


class NewBakeoffForm(forms.Form):
    title = SingleLineField(max_length=200)
    slug = ShortNameField(
        label="Short name", help_text="For its address, as in /b/spring-2027/. It cannot be changed."
    )
    shape = ShapeField(list(shapes.SHAPES), initial=shapes.DEFAULT, required=False)

    def clean_shape(self) -> str:
        return str(self.cleaned_data["shape"] or shapes.DEFAULT)


class ZipForm(forms.Form):
    archive = FilesField(label="Zip file", limit_setting="DATA_UPLOAD_BYTES")


@never_cache
@login_required
def new(request: HttpRequest) -> HttpResponse:
    user = request.user
    assert user.is_authenticated
    if not organizers.may_create(user):
        return render(request, "organizer/creation/not_allowed.html", status=403)
    from_forms = Panel(
        "create",
        NewBakeoffForm,
        partial(drafting.create, user, timezone.now()),
        button="Create the draft",
        title="From forms",
        hint="A checklist then leads you through the rules, the schedule and the corpora. You can adjust the rounds.",
        then=lambda bakeoff: reverse("organize:dashboard", args=[bakeoff.slug]),
    )
    from_zip = Panel(
        "import",
        ZipForm,
        lambda archive: importing.begin(user, archive[0]),
        button="Import the draft",
        title="From a manifest or a bundle",
        hint="A zip with one bakeoff.toml and the files that it names, or a Codabench or CodaLab bundle for result "
        "submissions. You can change everything afterwards.",
        then=lambda job: reverse("job", args=[job.pk]),
    )
    latest = Job.objects.filter(kind=Job.Kind.IMPORT, user=user).order_by("pk").last()
    return pages.respond(
        request, None, "organizer/creation/new.html", {"latest": latest}, from_forms, from_zip
    )
