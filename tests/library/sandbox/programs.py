"""Small programs for the sandbox. Each ends by itself, so it is harmless even if a limit fails."""

import secrets
import textwrap

import psutil

from scoring.programs import sandbox

MB = 2**20


def python(source, *arguments, **options):
    return sandbox.run(["python", "-c", textwrap.dedent(source), *map(str, arguments)], **options)


def printed(source, *arguments, **options):
    outcome = python(source, *arguments, **options)
    assert (outcome.status, outcome.cause) == (0, None), outcome.stderr.decode()
    return outcome.stdout.decode().strip()


def new_mark():
    return f"mark-{secrets.token_hex(8)}"


def processes_with(mark):
    processes = psutil.process_iter(["cmdline"])
    return [process for process in processes if mark in (process.info["cmdline"] or [])]
