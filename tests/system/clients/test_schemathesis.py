"""Requests generated from the API's schema, against a running site."""

import json
import re
import subprocess

import pytest

from tests import bakeoffs
from tests.system import spring
from tests.system.servers import SITE, clean_environment
from tests.system.visitor import PASSWORD, Visitor

pytestmark = [pytest.mark.slow, pytest.mark.takes(seconds=45)]

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# With real names in the path, the requests reach the operations and not only their 404.
REAL_NAMES = {
    "slug": "spring",
    "task": "ws",
    "corpus": "news",
    "track": "closed",
    "key": "training",
    "number": 3,
}


def test_schemathesis_finds_no_server_error_or_schema_violation(production, tmp_path):
    runs = [
        {"team": "Rival", "id": "a", "text": bakeoffs.run_text(0)},
        {"team": "Rival", "id": "b", "text": bakeoffs.run_text(9)},
    ]
    production.environment["BAKEOFF_API_RATE"] = "1000000"
    production.load(spring.write(tmp_path, spring.AFTER_RESULTS, runs=runs))
    with production.serving() as site:
        visitor = Visitor(site.url, "spring", spring.ENTRY)
        visitor.upload(bakeoffs.DEVELOPMENT.replace("河水", "河 水").encode(), "practice")
        visitor.send(site.setup_link, email=visitor.email, password=PASSWORD)
        run_schemathesis(site, visitor.token(), "fuzzing", path_parameters={})
        run_schemathesis(site, visitor.token(), "coverage,fuzzing", path_parameters=REAL_NAMES)
    assert "Traceback" not in site.output


def run_schemathesis(site, token, phases, path_parameters):
    lines = [f'"path.{name}" = {json.dumps(value)}' for name, value in path_parameters.items()]
    (site.folder / "schemathesis.toml").write_text("\n".join(["[parameters]", *lines]))
    command = [SITE.with_name("schemathesis"), "run", f"{site.url}/api/v1/openapi.json"]
    command += ["--checks", CHECKS, "--phases", phases, "--max-examples", "15", "--seed", "2006"]
    command += [
        "--header",
        f"Authorization: Bearer {token}",
        "--warnings",
        "off",
    ]  # They would bury the errors.
    result = subprocess.run(
        command, cwd=site.folder, env=clean_environment(), capture_output=True, text=True, timeout=900
    )
    assert result.returncode == 0, result.stdout[-6000:]
    operations_tested = int(re.search(r"Tested: (\d+)", result.stdout)[1])
    assert operations_tested > 35
