"""Damage and its repair, with a real S3 server and the real commands."""

import hashlib

import pytest

from tests import bakeoffs
from tests.system import servers, spring
from tests.system.operating.bucket import Bucket

TRUTH = hashlib.sha256(bakeoffs.TRUTH.encode()).hexdigest()


@pytest.mark.slow
def test_a_damaged_object_is_found_and_repaired_from_a_backup(tmp_path):
    with Bucket(tmp_path / "bucket") as bucket:
        site = servers.Site(tmp_path, **bucket.variables)
        site.load(spring.write(tmp_path))
        assert site.run("backup", "backup.zip").returncode == 0
        assert bucket.client.head_object(Bucket="bakeoff", Key=TRUTH)["Metadata"]
        bucket.client.put_object(Bucket="bakeoff", Key=TRUTH, Body=b"Half")

        check = site.run("files")
        assert check.returncode == 1
        assert f"Lost or damaged: {TRUTH}: truth.txt" in check.stdout
        assert f"damaged/{TRUTH}" in bucket.names()
        assert "All are whole" in site.run("files", "--repair-from", "backup.zip").stdout
        assert f"damaged/{TRUTH}" not in bucket.names()

        site.environment["BAKEOFF_S3_BUCKET"] = "missing"
        assert "The bucket cannot be used" in site.run("files").stderr
