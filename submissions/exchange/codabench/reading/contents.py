"""A bundle's files. Its parts may be folders, zips or single files, and all count against one budget."""

import os
import posixpath
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from scoring import File, Refusal
from scoring.formats.kinds import packed
from scoring.refusal import naming

NAME = "competition.yaml"

Files = dict[str, bytes]  # By their paths.


def of_folder(folder: Path, budget: packed.Budget) -> list[File]:
    """Links are not followed, since a bundle may come from someone else and its files are handed out."""
    files = []
    for parent, folders, names in os.walk(folder):
        budget.count_entries(len(folders) + len(names))
        folders[:] = sorted(name for name in folders if not packed.is_clutter(name))
        for path in (Path(parent, name) for name in sorted(names) if not packed.is_clutter(name)):
            if path.is_file() and not path.is_symlink():
                name = path.relative_to(folder).as_posix().encode(errors="replace").decode()
                budget.count_file(name, path.stat().st_size)
                files.append(File.read(path, name))
    return files


class Contents:
    def __init__(self, files: Iterable[File], budget: packed.Budget) -> None:
        everything = {_normalized(file.name): file.data for file in files}
        self._files = _below(_root(everything), everything)
        self._budget = budget
        self._parts: dict[str, Files] = {}

    def file(self, name: str) -> File | None:
        data = self._files.get(_normalized(name))
        return None if data is None else File(name, data)

    def at_top(self) -> list[File]:
        return [File(path, data) for path, data in self._files.items() if "/" not in path]

    def part(self, name: str) -> Files:
        """It is empty if the bundle lacks it. A zip within such a zip stays whole."""
        path = _normalized(name)
        if name and path not in self._parts:
            self._parts[path] = self._find(path)
        return self._parts[path] if name else {}

    def _find(self, path: str) -> Files:
        if path in self._files:
            with naming(path):
                members = packed.unpack([File(posixpath.basename(path), self._files[path])], self._budget)
            return {_normalized(member.name): member.data for member in members}
        # A repository usually keeps the folder of which its script makes the zip.
        return _below(path, self._files) or _below(path.removesuffix(".zip"), self._files)


def without_wrapper(files: Files) -> Files:
    """Without the one folder that holds them all, if there is one."""
    tops = {path.partition("/")[0] for path in files}
    return (_below(tops.pop(), files) if len(tops) == 1 else {}) or files


def _root(files: Files) -> str:
    folders = [posixpath.dirname(path) for path in files if posixpath.basename(path) == NAME]
    folders.sort(key=_depth)
    if not folders:
        raise Refusal(f"The bundle has no {NAME}.")
    if len(folders) > 1 and _depth(folders[0]) == _depth(folders[1]):
        raise Refusal(f"This holds several bundles, such as {folders[0]} and {folders[1]}. Give one of them.")
    return folders[0]


def _depth(folder: str) -> int:
    return len(folder.split("/")) if folder else 0


def _below(folder: str, files: Files) -> Files:
    start = f"{folder}/" if folder else ""
    return {path.removeprefix(start): data for path, data in files.items() if path.startswith(start)}


def _normalized(path: str) -> str:
    return unicodedata.normalize("NFC", posixpath.normpath(path.replace("\\", "/")))
