"""Races, failures and restarts, brought about on purpose."""

import threading
from concurrent.futures import ThreadPoolExecutor

from django.core.cache import caches
from django.db import connection

from submissions.domain.caching import lru


def at_once(function, arguments):
    """Call the function with each argument, in threads that start together, and return the results."""
    gate = threading.Barrier(len(arguments))

    def call(argument):
        gate.wait(30)
        try:
            return function(argument)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(call, arguments))


def failing(error):
    """A stand-in for any function, which raises the error."""

    def fail(*args, **kwargs):
        raise error

    return fail


def forget_figures():
    """As on a site that has just started with an empty cache."""
    lru.clear_all()
    caches["figures"].clear()
