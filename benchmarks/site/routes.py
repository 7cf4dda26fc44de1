"""An address for every route of the site, and the three kinds of reader, in a seeded bakeoff."""

from collections.abc import Iterator
from secrets import token_urlsafe
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone

from benchmarks.site.crowd import Crowd
from submissions.domain.accounts import api_tokens
from submissions.domain.results.teams import listing
from submissions.models import Run, Upload

# These routes send files.
DOWNLOADS = {
    "client",
    "guidelines",
    "checksums",
    "kit",
    "download",
    "run_file",
    "team_rows",
    "account_data",
    "organize:export",
    "api:download_file",
    "api:download_kit",
    "api:download_run",
    "api:download_rows",
    "api:download_export",
    "answer_file",
    "organize:answers",
    "organize:items_to_rate",
    "api:download_answer",
    "api:download_sheets",
}
TABLE_QUERIES = ["", "?sort=team&page=2", "?round=post", "?primary=1&all_tracks=1&post=1"]


def addresses(crowd: Crowd) -> list[tuple[str, str]]:
    """Pairs of a route's name and an address. They come from the URL configuration, so none is missed."""
    bakeoff = crowd.bakeoff
    team = bakeoff.teams.get(number=1)
    team_runs = Run.objects.filter(entry__team=team)
    first, *_, last = team_runs.filter(round="evaluation", entry__track="closed").order_by("pk")[:7]
    invitation, _ = bakeoff.invitations.get_or_create(expires_at=timezone.now().replace(year=2999))
    usual = {"slug": bakeoff.slug, "task": "ws", "corpus": "news", "track": "closed", "page": "faq"}
    usual |= {"number": str(last.pk), "token": team.invitation, "key": "training", "member": "1", "part": "1"}
    usual |= {"board": "all", "round": "evaluation", "provider_id": "campus"}
    upload = Upload.objects.get_or_create(team=team, round="post")[0].pk
    practice = team_runs.filter(round="practice").values_list("pk", flat=True)[0]
    special: dict[str, dict[str, Any]] = {
        "outcome": {"number": upload},
        "api:get_upload": {"number": upload},
        "errors": {"number": practice},
        "api:list_errors": {"number": practice},
        "job": {"number": bakeoff.jobs.earliest("pk").pk},
        "team_results": {"key": listing.address_key(team, shows_names=True)},
        "organize:team": {"number": 1},
        "organize:page": {"number": bakeoff.pages.get().pk},
        "organize:announcement": {"number": bakeoff.announcements.earliest("pk").pk},
        "organize:question": {"key": bakeoff.questions.earliest("pk").key},
        "organize:inquiry": {"number": bakeoff.inquiries.earliest("pk").pk},
        "organize:accept": {"token": invitation.token},
    }
    queries = {
        "results": [*TABLE_QUERIES, "?format=csv"],
        "api:results": ["", "?limit=50"],
        "compare": [f"?a={first.pk}&b={last.pk}", f"?a={first.pk}"],
        "api:compare_runs": [f"?a={first.pk}&b={last.pk}"],
        "api:place_of_a_file": ["?file_name=run.txt"],
        "organize:runs": ["", "?round=evaluation", "?show=undeclared"],
    }
    route_names: dict[str, str] = {}
    for name, keys in _routes(get_resolver().url_patterns):
        if name not in DOWNLOADS:
            path = reverse(name, kwargs={key: (usual | special.get(name, {}))[key] for key in keys})
            for query in queries.get(name, [""]):
                # The API has a name for each method of an address, and the first is kept.
                route_names.setdefault(path + query, name)
    return [(name, address) for address, name in route_names.items()]


def readers(crowd: Crowd) -> dict[str, dict[str, str]]:
    """The HTTP headers that each kind of reader sends."""
    member = User.objects.get(memberships__team__number=1, memberships__bakeoff=crowd.bakeoff)
    return {"visitor": {}, "member": signed_in(member), "organizer": signed_in(crowd.organizer)}


def signed_in(user: User) -> dict[str, str]:
    client = Client(headers={"Host": "localhost"})
    name = settings.SESSION_COOKIE_NAME
    password = token_urlsafe()
    user.set_password(password)
    user.save()
    client.force_login(user)
    client.post(reverse("account_reauthenticate"), {"password": password})  # Some pages ask for it.
    return {
        "Cookie": f"{name}={client.cookies[name].value}",
        "Authorization": f"Bearer {api_tokens.create(user, 'reader')}",
    }


def _routes(patterns: list[Any], prefix: str = "", keys: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    for pattern in patterns:
        all_keys = (*keys, *pattern.pattern.regex.groupindex)
        if isinstance(pattern, URLResolver):
            yield from _routes(
                pattern.url_patterns, f"{pattern.namespace}:" if pattern.namespace else prefix, all_keys
            )
        elif pattern.name and not pattern.callback.__module__.startswith("allauth."):
            yield prefix + pattern.name, all_keys
