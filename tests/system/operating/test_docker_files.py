"""The files in docker/, without starting their services."""

import json
import subprocess

import pytest

from tests import needs
from tests.system.operating import docker_files

VARIABLES = docker_files.operators_variables("https://bakeoff.example.org", "smtp://mail.example.org")
REQUIRED = [name for name in VARIABLES if name != "BAKEOFF_METRICS_TOKEN"]


@pytest.mark.slow
def test_every_service_restarts_and_is_checked_and_only_the_proxy_is_exposed(tmp_path):
    result = docker_files.compose_config(tmp_path, VARIABLES)
    assert (result.returncode, result.stderr) == (0, "")
    services = json.loads(result.stdout)["services"]
    assert services.pop("upgrade")["restart"] == "no"
    assert set(services) == {
        "proxy",
        "web",
        "worker",
        "background",
        "analyses",
        "scorers",
        "scheduler",
        "postgres",
        "redis",
    }
    for name, service in services.items():
        assert service["restart"] == "unless-stopped", name
        assert service["healthcheck"]["test"], name
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    for name in ("postgres", "redis", "web", "proxy"):
        assert any(volume["type"] == "volume" and "source" in volume for volume in services[name]["volumes"])


@pytest.mark.slow
@pytest.mark.parametrize("name", REQUIRED)
def test_compose_has_no_default_for_a_secret_or_an_address(tmp_path, name):
    result = docker_files.compose_config(tmp_path, VARIABLES | {name: ""})
    assert result.returncode != 0
    assert f"{name} is missing a value: set it in .env" in result.stderr


@pytest.mark.slow
def test_a_secret_that_is_typed_into_the_example_arrives_as_it_is(tmp_path):
    secret = '$HOME ${HOME} #%41"\\n'
    names = ["BAKEOFF_SECRET_KEY", "BAKEOFF_GITHUB_CLIENT_SECRET"]
    example = (docker_files.DOCKER / "env.example").read_text()
    assert all(f"{name}=''" in example for name in names)
    result = docker_files.compose_config(tmp_path, VARIABLES | dict.fromkeys(names, f"'{secret}\\''"))
    environment = json.loads(result.stdout)["services"]["web"]["environment"]
    # Compose prints a file that it could read again, so each $ is doubled.
    assert {environment[name].replace("$$", "$") for name in names} == {f"{secret}'"}


def test_the_image_ends_as_the_user_that_it_made():
    instructions = docker_files.instructions()
    [user] = (arguments for instruction, arguments in instructions if instruction == "USER")
    user_id = user.partition(":")[0]
    assert int(user_id) > 0
    assert any(f"useradd --uid {user_id} " in arguments for _, arguments in instructions)


@pytest.mark.slow
def test_the_caddyfile_is_as_caddy_would_write_it():
    caddyfile = docker_files.DOCKER / "Caddyfile"
    formatted = subprocess.run([needs.program("caddy"), "fmt", caddyfile], capture_output=True, text=True)
    assert formatted.stdout == caddyfile.read_text()
