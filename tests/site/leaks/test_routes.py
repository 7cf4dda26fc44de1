"""The tables and the URL configuration list the same routes."""

from collections import defaultdict
from urllib.parse import urlsplit

import pytest
from django.urls import Resolver404, URLResolver, get_resolver, resolve

from submissions.api import api
from tests.site.leaks.permissions.changes import CHANGES
from tests.site.leaks.permissions.routes import ROUTES

pytestmark = pytest.mark.no_database

ANY_IDS = defaultdict(lambda: "1", corpus="task/corpus")


def patterns(resolver, prefix=""):
    for pattern in resolver.url_patterns:
        route = prefix + str(pattern.pattern).removeprefix("^")
        if isinstance(pattern, URLResolver):
            yield from patterns(pattern, route)
        else:
            yield route


def route_of(address):
    try:
        return resolve(urlsplit(address.format_map(ANY_IDS)).path).route
    except Resolver404:
        return f"{address}, which leads nowhere"


def test_the_tables_list_exactly_the_sites_routes():
    assert {route_of(endpoint.address) for endpoint in ROUTES + CHANGES} == set(patterns(get_resolver()))


def test_the_tables_list_exactly_the_operations_of_the_api():
    operations = {
        (method.upper(), route_of(path.replace("{corpus}", "corpus")))
        for path, methods in api.get_openapi_schema()["paths"].items()
        for method in methods
    }
    routes = {route for _, route in operations}
    declared = {(endpoint.method, route_of(endpoint.address)) for endpoint in ROUTES + CHANGES}

    assert {(method, route) for method, route in declared if route in routes} == operations
