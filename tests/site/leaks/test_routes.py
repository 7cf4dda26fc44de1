"""The tables and the URL configuration list the same routes."""

from collections import defaultdict
from urllib.parse import urlsplit

import pytest
from django.urls import Resolver404, URLResolver, get_resolver, resolve

from submissions.api import api
from tests.site.leaks.changes import CHANGES
from tests.site.leaks.routes import ROUTES

pytestmark = pytest.mark.no_database

ANY_IDS = defaultdict(lambda: "1", corpus="task/corpus")


def patterns(resolver, prefix=""):
    for own in resolver.url_patterns:
        route = prefix + str(own.pattern).removeprefix("^")
        yield from patterns(own, route) if isinstance(own, URLResolver) else [route]


def route_of(address):
    try:
        return resolve(urlsplit(address.format_map(ANY_IDS)).path).route
    except Resolver404:
        return f"{address}, which leads nowhere"


def test_each_route_has_a_row_and_each_row_a_route():
    assert {route_of(row.address) for row in ROUTES + CHANGES} == set(patterns(get_resolver()))


def test_each_operation_of_the_api_has_a_row_and_each_row_an_operation():
    operations = {
        (method.upper(), route_of(path.replace("{corpus}", "corpus")))
        for path, methods in api.get_openapi_schema()["paths"].items()
        for method in methods
    }
    routes = {route for _, route in operations}
    declared = {(row.method, route_of(row.address)) for row in ROUTES + CHANGES}

    assert {(method, route) for method, route in declared if route in routes} == operations
