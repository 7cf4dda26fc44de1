"""The time to unpack an uploaded archive, or to refuse one that is too large."""

import gzip
from contextlib import suppress
from functools import partial

from django.conf import settings

from benchmarks.tools.timing import Setup, heading, report, seconds
from scoring import File, Refusal
from scoring.formats.kinds import packed
from tests.archives import tar, zip_of

MB = 2**20


def archives(setup: Setup) -> None:
    heading("Archives, under the default limits")
    settings.configure(USE_I18N=False)  # Django translates a refusal's message.
    runs = {path.name: path.read_bytes() for path in (setup.data / "sighan").glob("*/runs/*")}
    cases = {
        f"Unpack a zip of {len(runs)} real runs": zip_of(runs),
        "The same as a .tar.gz": tar(runs, "gz"),
        "Refuse a zip that unpacks to 1 GB": zip_of({"a": bytes(1024 * MB)}),
        "Refuse a gzip that unpacks to 10 GB": gzip.compress(bytes(256 * MB)) * 40,
        "Refuse a zip of 100,000 files": zip_of(dict.fromkeys(map(str, range(100_000)), "")),
    }
    for work, data in cases.items():
        report(work, seconds(partial(_unpack, data, work.startswith("Refuse")), 3))


def _unpack(data: bytes, is_too_large: bool) -> None:
    files = None
    with suppress(Refusal):
        files = packed.unpack([File("runs", data)], packed.Budget(256 * MB, 200, 32 * MB))
    if is_too_large != (files is None):
        raise SystemExit("An archive was not treated as its line says.")
