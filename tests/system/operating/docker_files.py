"""What the files in docker/ say, read without a Docker engine."""

import os
import re
import secrets
import shlex
import shutil
import subprocess
import sys

from tests import needs
from tests.system.operating.installing import COMPILE_ON_IMPORT
from tests.system.servers import clean_environment

DOCKER = needs.ROOT / "docker"
SECRETS = ("BAKEOFF_SECRET_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD", "BAKEOFF_METRICS_TOKEN")


def instructions():
    """The Dockerfile, as pairs of an instruction and its arguments."""
    lines = (DOCKER / "Dockerfile").read_text().replace("\\\n", " ").splitlines()
    return [line.split(maxsplit=1) for line in lines if line and not line.startswith("#")]


def build_image(root):
    """Follow the Dockerfile's COPY and pip lines. Returns the variables that a container would get from it."""
    subprocess.run([sys.executable, "-m", "venv", root], check=True)
    (root / "source").mkdir()
    variables = COMPILE_ON_IMPORT | {"PATH": os.pathsep.join([str(root / "bin"), os.environ["PATH"]])}
    for instruction, arguments in instructions():
        arguments = re.sub(r"(?<![\w/])/source", f"{root}/source", arguments)
        if instruction == "COPY":
            *sources, target = arguments.split()
            for source in sources:
                _copy(source, target)
        elif instruction == "RUN" and arguments.startswith("pip "):
            environment = clean_environment(**variables)
            subprocess.run(arguments, shell=True, check=True, env=environment, capture_output=True)
        elif instruction == "ENV":
            variables |= dict(pair.split("=") for pair in shlex.split(arguments))
    return variables


def _copy(source, target):
    ignore_file = (DOCKER / "Dockerfile.dockerignore").read_text()
    assert f"!{source}" in ignore_file.splitlines()
    path = needs.ROOT / source
    if path.is_dir():
        shutil.copytree(path, target)
    else:
        shutil.copy(path, target)


def operators_variables(url, email_url):
    """What env.example asks an operator to fill in."""
    addresses = {"BAKEOFF_URL": url, "EMAIL_URL": email_url, "BAKEOFF_EMAIL_FROM": "bakeoff@example.org"}
    return addresses | {name: secrets.token_hex(32) for name in SECRETS}


def compose_config(folder, variables):
    """Run `docker-compose config` on a copy of docker/, with these variables in its .env."""
    shutil.copytree(DOCKER, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".env"))
    settings = "".join(f"{name}={value}\n" for name, value in variables.items())
    (folder / ".env").write_text((DOCKER / "env.example").read_text() + settings)
    command = [needs.program("docker-compose"), "config", "--format", "json"]
    return subprocess.run(command, cwd=folder, env=clean_environment(), capture_output=True, text=True)
