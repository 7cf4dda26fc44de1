"""Scores a run several times, each time in a fork, so that the scorer's imports are paid once.

The job is a pickle on standard input. Each outcome is a line of JSON on standard output.
"""

import ast
import gc
import importlib
import json
import os
import pickle
import re
import shutil
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from .forks import in_fork, print_error

LOG_BYTES = 20_000
SCORES_BYTES = 200_000
REFUSAL_CHARACTERS = 500
SCORE_FILES = ("scores.json", "scores.txt")  # Codabench looks for them in this order.

ROOT = os.environ.get("SANDBOX_ROOT", "")
PROGRAM, OUTPUT = Path(f"{ROOT}/app/program"), Path(f"{ROOT}/app/output")
INPUT, WORKPLACE, LOG = (Path(f"{ROOT}/tmp/{name}") for name in ("input", "work", "log"))
APP = re.compile(r"""(?<![\w./})-])/app(?=/(?:input|output|program)\b|/?["'])""")

Job = dict[str, Any]


def main() -> None:
    del sys.path[0]  # This package's folder is no place for a scorer to import from.
    job: Job = pickle.load(sys.stdin.buffer)
    outcomes = os.fdopen(os.dup(1), "w")
    log = os.open(LOG, os.O_RDWR | os.O_CREAT | os.O_APPEND)
    for stream in (1, 2):
        os.dup2(log, stream)
    _make_workplace()

    def report(outcome: dict[str, Any]) -> None:
        size = os.fstat(log).st_size
        tail = os.pread(log, LOG_BYTES, max(0, size - LOG_BYTES)).decode(errors="replace")
        os.ftruncate(log, 0)
        print(json.dumps({**outcome, "log": tail}), file=outcomes, flush=True)

    try:
        evaluate = _ready_program(job) if job["command"] else _ready_function(job)
    except BaseException:
        print_error()
        report({"status": 1})
        return
    gc.freeze()  # A fork then copies less, and finds its own open files quickly.
    for group in job["left_out"]:
        _empty(OUTPUT)
        status = in_fork(partial(evaluate, group), job["seconds"])
        if status == 0 and group is not None:
            os.ftruncate(log, 0)
        report({"status": status, "files": _score_files()})
        if status:
            return


def _make_workplace() -> None:
    """Codabench starts a program in its own folder, and CodaLab in the one above. This is like both."""
    INPUT.mkdir()
    WORKPLACE.mkdir()
    links = {"program": PROGRAM, "input": INPUT, "output": OUTPUT}
    links |= {path.name: path for path in PROGRAM.iterdir()}
    for name, target in links.items():
        (WORKPLACE / name).symlink_to(target)
    os.environ["PATH"] += f"{os.pathsep}{PROGRAM}"
    os.chdir(WORKPLACE)
    if ROOT:  # Without a sandbox there is no /app, and the program is a copy.
        Path(ROOT, "app/input").symlink_to(INPUT)
        for path in filter(Path.is_file, PROGRAM.rglob("*")):
            if b"\0" not in (content := path.read_bytes()):
                path.write_bytes(os.fsencode(_rooted(os.fsdecode(content))))


def _rooted(text: str) -> str:
    return APP.sub(lambda found: ROOT + found[0], text)


def _ready_function(job: Job) -> Callable[[int | None], None]:
    module = _run_file(PROGRAM / job["script"], "scorer")
    if not callable(getattr(module, "score", None)):
        sys.exit("The file has no function score(truth, run).")

    def write(outcome: dict[str, Any]) -> None:
        (OUTPUT / "scores.json").write_text(json.dumps(outcome, default=_as_plain))

    def check(_group: int | None) -> None:
        try:
            getattr(module, "check", len)(job["run"])
        except ValueError as error:
            write({"refusal": str(error)[:REFUSAL_CHARACTERS]})

    def score(group: int | None) -> None:
        kept = [row for row, of_row in enumerate(job["groups"]) if of_row != group]
        figures = module.score(*([job[side][row] for row in kept] for side in ("truth", "run")))
        if not isinstance(figures, Mapping):
            sys.exit(f"score must return a dict of figures, and it returned {type(figures).__name__}.")
        lower = getattr(module, "LOWER_IS_BETTER", ())
        keys = [lower] if isinstance(lower, str) else sorted(map(str, lower))
        write({"figures": {str(key): value for key, value in figures.items()}, "lower": keys})

    return score if "truth" in job else check


def _as_plain(value: Any) -> Any:
    """NumPy's scalars, fractions and the like become numbers. Anything else is named by its type."""
    with suppress(Exception):
        return float(value)
    return type(value).__name__


def _ready_program(job: Job) -> Callable[[int | None], None]:
    command = [_rooted(word.replace("/tmp/input", "/app/input") if ROOT else word) for word in job["command"]]
    script = _script_of(command)
    if script and len(job["left_out"]) > 1:
        _import_libraries(script)

    def evaluate(group: int | None) -> None:
        _write_files(job, group)
        if not script:
            _become(command)
        sys.argv = command[1:]
        _run_file(script, "__main__")

    return evaluate


def _become(command: list[str]) -> NoReturn:
    try:
        os.execvp(command[0], command)
    except OSError as error:
        sys.exit(f"The command in the metadata cannot start “{command[0]}”: {error.strerror}.")


def _script_of(command: list[str]) -> Path | None:
    """If the command only runs a Python file, which can then be run in a fork."""
    is_python = command[0] == "python" and len(command) > 1 and command[1].endswith(".py")
    return Path(command[1]).resolve() if is_python else None


def _write_files(job: Job, group: int | None) -> None:
    for folder in ("ref", "res"):
        _empty(INPUT / folder)
        for name, (head, rows, joiner, tail, items) in job[folder].items():
            path = INPUT / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            kept = [row for row, item in zip(rows, items, strict=True) if job["groups"][item] != group]
            path.write_bytes(head + joiner.join(kept).encode() + tail)


def _import_libraries(script: Path) -> None:
    """The program's own modules are left to each fork, since they may read the files as they are imported."""
    local_files = {path.stem: path for path in PROGRAM.rglob("*")}
    waiting, seen = [script], {script}
    while waiting:
        for name in _imported_names(waiting.pop()):
            if (path := local_files.get(name.partition(".")[0])) is None:
                with suppress(Exception, SystemExit):
                    importlib.import_module(name)
                continue
            sources = set(path.rglob("*.py")) if path.is_dir() else {path}
            waiting += sorted(sources - seen)
            seen |= sources


def _imported_names(source: Path) -> list[str]:
    names = []
    with suppress(SyntaxError, ValueError, OSError):
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return names


def _run_file(path: Path, name: str) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    sys.path.insert(0, str(path.parent))
    exec(compile(path.read_bytes(), path, "exec"), module.__dict__)
    return module


def _score_files() -> dict[str, str]:
    for name in SCORE_FILES:
        if (OUTPUT / name).is_file():
            with (OUTPUT / name).open("rb") as stream:
                return {name: stream.read(SCORES_BYTES).decode("utf-8-sig", "replace")}
    return {}


def _empty(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for path in folder.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
