"""The scorers' sandbox within the Compose file's privileges, as an ordinary user."""

import json
import sys

import pytest

from tests.system.operating import container, docker_files
from tests.system.operating.test_docker_files import VARIABLES

pytestmark = pytest.mark.usefixtures("working_sandbox")


@pytest.mark.slow
@pytest.mark.takes(seconds=25)
def test_the_sandboxs_own_tests_pass_there():
    tests = ["-m", "pytest", "-q", "-p", "no:cacheprovider", "tests/library/sandbox"]
    result = container.run("env", "CI=true", "HOME=/nonexistent", sys.executable, *tests)
    assert result.returncode == 0, result.stdout + result.stderr


def test_a_profile_without_the_mounts_turns_it_off_and_is_named():
    source = "from scoring.programs import sandbox; print(sandbox.problem())"
    assert container.run(sys.executable, "-c", source).stdout == "None\n"
    assert "seccomp profile" in container.run(sys.executable, "-c", source, without=["mount"]).stdout


@pytest.mark.slow
def test_only_the_services_that_score_get_the_profiles_and_none_gets_a_capability(tmp_path):
    result = docker_files.compose_config(tmp_path, VARIABLES | {"BAKEOFF_APPARMOR": "bakeoff"})
    services = json.loads(result.stdout)["services"]
    built = {name: service for name, service in services.items() if "build" in service}
    for name, service in built.items():
        profiles = [] if name in ("scheduler", "upgrade") else ["seccomp=./seccomp.json", "apparmor=bakeoff"]
        assert service["security_opt"] == ["no-new-privileges:true", *profiles]
        assert service["cap_drop"] == ["ALL"]
        assert not {"cap_add", "privileged"} & service.keys()
