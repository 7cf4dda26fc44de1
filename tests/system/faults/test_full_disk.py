"""A site whose data folder and temporary files are on a disk that fills up."""

import errno
import os
import subprocess
from pathlib import Path

import httpx
import pytest

from tests import bakeoffs, needs
from tests.system import pages, servers, spring
from tests.system.visitor import Visitor

pytestmark = pytest.mark.slow

MEGABYTE = 2**20


@pytest.fixture
def small_disk(tmp_path):
    """Yields a site on a file system of 100 MB, and the path by which the test reaches that file system.

    It is mounted in a namespace of its own, which needs no privileges. The site's command enters the namespace.
    """
    mount_point = tmp_path / "disk"
    mount_point.mkdir()
    script = 'mount -t tmpfs -o size=100m tmpfs "$0" && echo mounted && exec cat'
    command = [needs.program("unshare"), "--mount", "--map-root-user", "sh", "-c", script, mount_point]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            needs.missing("this system lets no user mount a file system")
        wrapper = tmp_path / "bakeoff-site"
        enter = f"nsenter --target {holder.pid} --user --mount --preserve-credentials"
        wrapper.write_text(f'#!/bin/sh\nexec {enter} "{servers.SITE}" "$@"\n')
        wrapper.chmod(0o700)
        site = servers.Site(tmp_path, wrapper, TMPDIR=str(mount_point))
        site.environment["BAKEOFF_DATA"] = str(mount_point / "data")
        yield site, Path(f"/proc/{holder.pid}/root{mount_point}")


def fill(disk, bytes_left):
    block = bytes(MEGABYTE if bytes_left else 4096)
    with (disk / "ballast").open("ab", buffering=0) as ballast:
        try:
            while ballast.write(block):
                pass
        except OSError as error:
            assert error.errno == errno.ENOSPC
        os.ftruncate(ballast.fileno(), ballast.tell() - bytes_left)


def check_the_form_and_the_api_refuse(visitor, token, run):
    with pytest.raises(httpx.HTTPStatusError) as refusal:
        visitor.upload(run, "evaluation", "b")
    assert pages.says(refusal.value.response, "disk is full")
    response = visitor.client.post(
        f"/api/v1/bakeoffs/spring/entries/{spring.ENTRY}/runs",
        data={"round": "evaluation", "automatic": "true"},
        files={"file": ("run.txt", run)},
        headers={"Authorization": f"Bearer {token}"},
    )
    assert (response.status_code, response.json()["error"]["code"]) == (507, "disk_full")


def test_a_full_disk_refuses_uploads_clearly_and_the_site_goes_on_once_there_is_room(small_disk, tmp_path):
    site, disk = small_disk
    site.load(spring.write(tmp_path))
    with site.serving():
        visitor = Visitor(site.url, "spring", spring.ENTRY)
        receipt = visitor.upload(bakeoffs.run_text(1).encode(), "evaluation")
        servers.wait_for(lambda: pages.says(visitor.client.get(receipt), "Scored"), "the first run")
        token = visitor.token()
        files_folder = disk / "data" / "files"
        files_before = set(filter(Path.is_file, files_folder.iterdir()))

        small_run = bakeoffs.run_text(2).encode()
        large_run = b" " * (4 * MEGABYTE)  # Django spools it to disk as it arrives.
        # First less room than the site keeps in reserve, and then none at all.
        for bytes_left, run in ((4 * MEGABYTE, small_run), (0, small_run), (0, large_run)):
            fill(disk, bytes_left)
            check_the_form_and_the_api_refuse(visitor, token, run)
            assert set(filter(Path.is_file, files_folder.iterdir())) == files_before

        (disk / "ballast").unlink()
        assert pages.says(visitor.client.get(visitor.page), "2 attempts left")
        visitor.wait_for_scores(visitor.upload(bakeoffs.DEVELOPMENT.encode(), "practice"))
    assert [run["state"] for run in site.ask("runs")] == ["scored", "scored"]
