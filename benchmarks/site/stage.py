"""A running site for the pages' benchmark, with its database and cache."""

import http.client
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from typing import Any

import django
import psycopg
import pytest

from tests.system.servers import Redis, Site, postgresql


class Stage:
    """A running site, with a process that works in its database."""

    def __init__(self, stack: ExitStack, folder: Path, **variables: str) -> None:
        folder.mkdir()
        self.site = Site(folder, BAKEOFF_API_RATE="1000000", **variables)
        spawn = multiprocessing.get_context("spawn")
        self.process = stack.enter_context(ProcessPoolExecutor(1, spawn, _set_up, (self.site.environment,)))
        self.connection = http.client.HTTPConnection("127.0.0.1", self.site.port, timeout=120)
        stack.callback(self.connection.close)

    def backstage(self, function: str, *arguments: object) -> Any:
        """Calls that function of `backstage.py` in the process that has this site's settings."""
        return self.process.submit(_call, function, *arguments).result()

    def get(
        self, address: str, headers: dict[str, str] | None = None
    ) -> tuple[float, http.client.HTTPResponse]:
        """The seconds and the response. One connection is used, so that one web process answers."""
        start = time.perf_counter()
        self.connection.request("GET", address, headers=headers or {})
        response = self.connection.getresponse()
        response.read()
        return time.perf_counter() - start, response

    def seconds(self, address: str, headers: dict[str, str] | None = None) -> float:
        duration, response = self.get(address, headers)
        if response.status != 200:
            raise SystemExit(f"{address} answers {response.status}.")
        return duration


def start_services(stack: ExitStack, folder: Path, names: list[str]) -> dict[str, dict[str, str]]:
    """For each site, the variables that give it a database and a cache of its own."""
    variables: dict[str, dict[str, str]] = {name: {} for name in names}
    try:
        server = stack.enter_context(postgresql())
        with psycopg.connect(f"{server}/postgres", autocommit=True) as database:
            for name in names:
                database.execute(f"CREATE DATABASE {name}".encode())
                variables[name]["DATABASE_URL"] = f"{server}/{name}"
    except (pytest.skip.Exception, pytest.fail.Exception) as missing:
        print(f"\nPages are timed on SQLite: {missing}.")
    try:
        redis = Redis(folder)
        redis.start()
        stack.callback(redis.stop)
        for number, name in enumerate(names):
            variables[name]["REDIS_URL"] = f"{redis.url.removesuffix('/0')}/{number}"
    except (pytest.skip.Exception, pytest.fail.Exception) as missing:
        print(f"\nPages are timed without Redis: {missing}.")
    return variables


def _set_up(environment: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(environment, DJANGO_SETTINGS_MODULE="bakeoff_site.settings")
    django.setup()


def _call(function: str, *arguments: object) -> object:
    return getattr(import_module("benchmarks.site.backstage"), function)(*arguments)
