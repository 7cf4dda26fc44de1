"""The walk notices what it is meant to."""

import json
from urllib.parse import quote

import pytest
from django.http import HttpResponse, HttpResponseNotModified

from tests.archives import zip_of
from tests.site.leaks.answers import Answer
from tests.site.leaks.corpora import MARKERS
from tests.site.leaks.permissions.endpoints import API, BAKEOFF, get
from tests.site.leaks.permissions.routes import RESULTS, TRUTH
from tests.site.leaks.walk import Walk
from tests.site.leaks.world import World

LATIN, CHINESE = MARKERS["test answers"]
HIDING_PLACES = {
    "in capitals": HttpResponse(LATIN.upper()),
    "across tags": HttpResponse(f"<mark>{CHINESE[0]}</mark>{CHINESE[1]}"),
    "across lines": HttpResponse(f"<mark\n>\n  {CHINESE[0]}\n</mark>\n{CHINESE[1]}"),
    "in JSON": HttpResponse(json.dumps(CHINESE)),
    "in a header": HttpResponse(headers={"Location": f"/?q={quote(CHINESE)}"}),
    "in a member's name": HttpResponse(zip_of({CHINESE: ""})),
    "in a zip in a zip": HttpResponse(zip_of({"a.zip": zip_of({"b": CHINESE.encode("utf-16")})})),
}


@pytest.mark.parametrize("response", HIDING_PLACES.values(), ids=HIDING_PLACES)
@pytest.mark.no_database
def test_a_marker_is_found(response):
    assert Answer.of(response).holds((LATIN, CHINESE))
    assert not Answer.of(response).holds(MARKERS["withheld answers"])


@pytest.mark.no_database
def test_a_phrase_is_found_across_a_line_break():
    assert Answer.of(HttpResponse("Their disk\n    broke")).holds(("Their disk broke",))


def test_a_marker_is_found_in_each_local_encoding_and_in_the_archive(world):
    planted = {
        "/data/label/birds/test-local-truth": "test classes",
        "/data/qa/birds/development-local-truth": "withheld answers",
        "/data/mt/birds/test-local-truth": "test answers",
        "/organize/exports/{archive}.zip": "the other team's runs",
    }
    for address, name in planted.items():
        download = world.ask("organizer", get(BAKEOFF + address, TRUTH))
        assert download.holds(MARKERS[name]) == set(MARKERS[name])


CACHED_RESPONSES = {}  # Each client has its own middleware, and they must share the cache.


def cache_by_address(get_response):
    def middleware(request):
        return CACHED_RESPONSES.setdefault(request.path, get_response(request))

    return middleware


def etag_by_address(get_response):
    def middleware(request):
        response = HttpResponseNotModified() if "If-None-Match" in request.headers else get_response(request)
        response["ETag"] = f'"{request.path}"'
        return response

    return middleware


def cache_for_proxies(get_response):
    def middleware(request):
        response = get_response(request)
        response["Cache-Control"] = "public, max-age=60"
        return response

    return middleware


def test_careless_caches_are_noticed(clock, settings):
    world = World(clock, ["label", "qa"])
    usual = settings.MIDDLEWARE
    faults_by_middleware = {
        "cache_by_address": ["answers 200 to those who may not", "gives away the signature"],
        "etag_by_address": ["answers 304 to the ETag of another body"],
        "cache_for_proxies": ["lets a proxy keep it"],
    }
    for middleware, faults in faults_by_middleware.items():
        settings.MIDDLEWARE = [f"{__name__}.{middleware}", *usual]
        world.go_to("deadline")
        walk = Walk(world)
        walk.visit([get(API + "/results/{corpus}/closed", RESULTS)])
        for fault in faults:
            assert fault in walk.report, walk.report
