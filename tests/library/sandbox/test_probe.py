"""The test at the start finds a sandbox that leaks, and says why one does not start."""

import sys

import pytest

from scoring.programs import sandbox
from scoring.programs.sandbox import bubblewrap, probe, running

NO_NAMESPACE = "bwrap: No permissions to create new namespace"
COMPLAINTS = [
    (NO_NAMESPACE, {"sys/kernel/unprivileged_userns_clone": "0"}, "unprivileged_userns_clone is 0"),
    (
        "bwrap: Creating new namespace failed",
        {"sys/user/max_user_namespaces": "0"},
        "max_user_namespaces is 0",
    ),
    (
        NO_NAMESPACE,
        {"self/status": "Seccomp:\t2", "self/attr/current": "docker-default (enforce)"},
        "seccomp",
    ),
    (
        "bwrap: Failed to make / slave: Permission denied",
        {"self/attr/current": "docker-default (enforce)"},
        "The AppArmor profile docker-default forbids",
    ),
    (
        "bwrap: setting up uid map: Permission denied",
        {"sys/kernel/apparmor_restrict_unprivileged_userns": "1"},
        "AppArmor restricts user namespaces",
    ),
    ("bwrap: Unknown option --size", {}, "too old"),
    ("bwrap: Something else", {}, "did not start"),
]


@pytest.mark.usefixtures("working_sandbox")
@pytest.mark.parametrize(("complaint", "kernel", "reason"), COMPLAINTS)
def test_bubblewraps_complaint_is_explained(tmp_path, monkeypatch, complaint, kernel, reason):
    for name, value in kernel.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(value)
    (tmp_path / "bwrap").write_text(f"#!/bin/sh\necho '{complaint}' >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(probe, "PROC", tmp_path)
    problem = sandbox.problem()
    assert reason in problem
    assert complaint in problem


@pytest.mark.usefixtures("working_sandbox")
def test_without_bubblewrap_nothing_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "Bubblewrap is not installed" in sandbox.problem()
    with pytest.raises(sandbox.Unavailable):
        sandbox.run(["/usr/bin/touch", str(tmp_path / "ran")])
    assert not (tmp_path / "ran").exists()


def test_macos_is_named(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert sandbox.problem() == "The sandbox needs Linux, and this is macOS."


@pytest.mark.usefixtures("working_sandbox")
def test_a_shared_network_is_found(monkeypatch):
    monkeypatch.setattr(
        bubblewrap, "ISOLATION", [word for word in bubblewrap.ISOLATION if word != "--unshare-net"]
    )
    assert sandbox.problem() == "The sandbox does not hold: a program in it could reach the network."


def test_a_sandbox_that_confines_nothing_is_found(monkeypatch):
    monkeypatch.setattr(
        probe, "run", lambda *given, **options: running.run(*given, **options, confined=False)
    )
    assert (
        "read a file of the site and read a variable of the site and reach the network" in sandbox.problem()
    )
