"""`bakeoff-site run` refuses to start on wrong settings or old tables."""

import socket

import pytest

from tests.system.operating.docker_files import operators_variables
from tests.system.servers import Site


@pytest.fixture
def closed():
    """A host and port that refuse connections. The port is held, so that no other test's server takes it."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{holder.getsockname()[1]}"


@pytest.fixture
def variables(closed):
    return operators_variables("https://bakeoff.example.org", f"smtp://{closed}")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BAKEOFF_SECRET_KEY", ""),
        ("BAKEOFF_SECRET_KEY", "secret"),
        ("BAKEOFF_URL", "http://bakeoff.example.org"),
        ("BAKEOFF_URL", "bakeoff.example.org"),
        ("BAKEOFF_DEBUG", "on"),
        ("BAKEOFF_UPLOAD_MB", "32M"),
        ("DATABASE_URL", ""),
        ("DATABASE_URL", "postgres://bakeoff:hunter/22@{closed}/bakeoff"),
        ("DATABASE_URL", "postgres://bakeoff:hunter22@{closed}/bakeoff"),
        ("REDIS_URL", ""),
        ("EMAIL_URL", ""),
        ("AWS_SECRET_ACCESS_KEY", ""),
    ],
)
def test_a_missing_or_unsafe_setting_stops_the_start_and_names_itself(
    tmp_path, closed, variables, name, value
):
    variables |= {
        "DATABASE_URL": f"postgres://{closed}/bakeoff",
        "REDIS_URL": f"redis://{closed}",
        "BAKEOFF_S3_BUCKET": "bakeoff",
        "BAKEOFF_S3_ENDPOINT": f"http://{closed}",
        "AWS_ACCESS_KEY_ID": "key",
        "AWS_SECRET_ACCESS_KEY": "secret",
        "AWS_EC2_METADATA_DISABLED": "true",  # Without a key, boto3 would ask the network for one.
    }
    variables[name] = value.format(closed=closed)
    result = Site(tmp_path, **variables).run("run", "web")
    assert result.returncode == 1
    assert name in result.stderr
    assert "Traceback" not in result.stderr
    assert "hunter" not in result.stderr


@pytest.mark.slow
def test_nothing_runs_on_a_database_that_is_not_upgraded(production, variables):
    production.environment |= variables
    assert "Run `bakeoff-site upgrade` first" in production.run("run", "worker").stderr
