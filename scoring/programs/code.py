"""An organizer's scorer as it is given: a Python file, or a CodaLab or Codabench scoring program."""

import hashlib
import io
import re
import shlex
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from scoring import limits
from scoring.formats.kinds import binary, packed
from scoring.formats.text import File
from scoring.refusal import Refusal, naming, quote

MOST_FILES = 5000
NAME_BYTES, PATH_BYTES = 200, 600
METADATA = ("metadata.yaml", "metadata")  # Codabench looks for them in this order.
SCRIPT = "scorer.py"
# The key, and the lines that are indented below it.
COMMAND = re.compile(r"""^["']?command["']?[ \t]*:(.*(?:\n(?:[ \t].*)?$)*)""", re.M)
QUOTED = re.compile(r"""(?:"((?:[^"\\]|\\.)*)"|'((?:[^']|'')*)')(?:\s+#.*)?""", re.S)
DEFINES_SCORE = re.compile(rb"^def score\(", re.M)
KINDS = "A scorer is a Python file with score(truth, run), or a folder or zip with metadata or metadata.yaml."


@dataclass(frozen=True)
class Code:
    files: Mapping[str, bytes]  # By their paths in the program's folder.
    command: str = ""  # Of a scoring program.
    script: str = ""  # Otherwise, the file that has the function `score`.

    @classmethod
    def of(cls, file: File) -> "Code":
        """Nothing of it is run."""
        with naming(file.name):
            if binary.kind_of(file.data) is None:
                return cls({SCRIPT: _python_source(file)}, script=SCRIPT)
            members = unpacked(file)
            files = {path: data for path, data in members.items() if "__pycache__" not in path.split("/")}
            return _as_program(files) or _as_function(files)

    @cached_property
    def digest(self) -> str:
        """The same for a folder and for its zip, whatever either is called."""
        digest = hashlib.sha256()
        for path, data in sorted(self.files.items()):
            digest.update(hashlib.sha256(path.encode()).digest() + hashlib.sha256(data).digest())
        return digest.hexdigest()[:12]

    @property
    def may_check(self) -> bool:
        """If not, no sandbox need be started to find out."""
        return bool(self.script and re.search(rb"\bcheck\b|import \*", self.files[self.script]))

    @property
    def requirements(self) -> str:
        return self.files.get("requirements.txt", b"").decode("utf-8-sig", "replace")


def read(path: str | Path) -> File:
    """A file as it is, or a folder as its zip."""
    folder = Path(path)
    if not folder.is_dir():
        return File.read(path)
    budget = _budget()
    files = {}
    with naming(str(path)):
        for member in sorted(filter(Path.is_file, folder.rglob("*"))):
            name = member.relative_to(folder).as_posix()
            if not packed.is_clutter(name):
                budget.count_file(name, member.stat().st_size)
                files[name] = File.read(member).data
    return zipped(str(path), files)


def zipped(name: str, files: Mapping[str, bytes]) -> File:
    """The same files always give the same bytes."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for path in sorted(files):
            archive.writestr(zipfile.ZipInfo(path), files[path])
    return File(name, data.getvalue())


def unpacked(file: File) -> dict[str, bytes]:
    """An archive's files by their paths, or any other file by its name."""
    files = {member.name: member.data for member in packed.unpack([file], _budget())}
    if binary.kind_of(file.data) and not _can_be_written(set(map(PurePosixPath, files))):
        raise packed.damaged()
    return files


def _can_be_written(paths: set[PurePosixPath]) -> bool:
    """No name is too long for a disk, and none is both a file's and a folder's."""
    for path in paths:
        sizes = [len(part.encode(errors="replace")) for part in path.parts]
        if not sizes or max(sizes) > NAME_BYTES or sum(sizes) + len(sizes) > PATH_BYTES:
            return False
    return all(paths.isdisjoint(path.parents) for path in paths)


def _budget() -> packed.Budget:
    return packed.Budget(limits.FILE_BYTES, MOST_FILES, limits.FILE_BYTES)


def _python_source(file: File) -> bytes:
    if PurePosixPath(file.name).name in METADATA:
        raise Refusal("This is only a scoring program's metadata. Give its whole folder, or a zip of that.")
    if not re.search(rb"\bscore\b", file.data):
        raise Refusal(f"The file has no function score. {KINDS}")
    return file.data.replace(b"\r\n", b"\n")


def _as_program(files: Mapping[str, bytes]) -> Code | None:
    found = [path for path in map(PurePosixPath, files) if path.name in METADATA]
    if not found:
        return None
    metadata = min(found, key=lambda path: (len(path.parts), METADATA.index(path.name)))
    folders = sorted({str(path.parent) for path in found if len(path.parts) == len(metadata.parts)})
    if len(folders) > 1:
        names = " and ".join(map(quote, folders[:2]))
        raise Refusal(f"It holds several programs, such as {names}. Give the scoring program alone.")
    return Code(_below(metadata.parent, files), command=_command(files[str(metadata)]))


def _as_function(files: Mapping[str, bytes]) -> Code:
    """A Python file may come with modules and data of its own."""
    scripts = [path for path, data in files.items() if path.endswith(".py") and DEFINES_SCORE.search(data)]
    if len(scripts) != 1:
        raise Refusal(f"It has neither metadata nor exactly one Python file with a function score. {KINDS}")
    script = PurePosixPath(scripts[0])
    return Code(_below(script.parent, files), script=script.name)


def _below(folder: PurePosixPath, files: Mapping[str, bytes]) -> dict[str, bytes]:
    paths = [path for path in map(PurePosixPath, files) if path.is_relative_to(folder)]
    return {str(path.relative_to(folder)): files[str(path)] for path in paths}


def _command(metadata: bytes) -> str:
    """The one value that is needed of the YAML, in any of its styles."""
    found = COMMAND.search(metadata.decode("utf-8-sig", "replace").replace("\r", ""))
    value = found[1].strip() if found else ""
    if quoted := QUOTED.fullmatch(value):
        value = re.sub(r"\\(.)", r"\1", quoted[1]) if quoted[1] else (quoted[2] or "").replace("''", "'")
    elif value.startswith(("|", ">")):
        value = value.partition("\n")[2]
    else:
        value = re.sub(r"(?:^|\s)#.*", "", value)
    command = " ".join(line.strip().removesuffix("\\") for line in value.split("\n")).strip()
    if not command:
        raise Refusal(
            "The metadata has no command, such as `command: python $program/score.py $input $output`."
        )
    try:
        shlex.split(command)
    except ValueError as error:
        raise Refusal(f"The metadata's command cannot be read: {error}.") from None
    return command
