"""The names of extra files, which must survive a zip, any team's disk and `sha256sum`."""

import re
import unicodedata
from collections.abc import Iterable

from scoring import File, Refusal, limits
from submissions.models.stored_file import short_name

MOST_FILES = 100
LONGEST_NAME = 140  # In bytes. A download puts the corpus's name before it.
FORBIDDEN_ON_WINDOWS = re.compile(r'[\\:*?"<>|]')
# Reading an archive of the bakeoff would skip a file of such a name, or take it for the manifest.
RESERVED = re.compile(
    r"(\..*|.*~|bakeoff\.toml|thumbs\.db|desktop\.ini|__macosx|pax_global_header)?", re.IGNORECASE
)


def by_name(files: Iterable[File]) -> dict[str, File]:
    named: dict[str, File] = {}
    for file in files:
        name = _name_of(file)
        if len(file.data) > limits.FILE_BYTES:
            raise Refusal(f"{name} is larger than the limit of {limits.FILE_BYTES // 2**20} MB a file.")
        if name.casefold() in map(str.casefold, named):
            raise Refusal(f"Two extra files are called {name}. Rename one, or give their folder as a zip.")
        named[name] = File(name, file.data)
        require_few(len(named))
    return named


def require_few(number: int) -> None:
    if number > MOST_FILES:
        raise Refusal(f"A corpus can have {MOST_FILES} extra files. Give more of them as one zip.")


def _name_of(file: File) -> str:
    name = short_name(File(file.name.replace("\\", "/"), b""))
    name = FORBIDDEN_ON_WINDOWS.sub("_", unicodedata.normalize("NFC", name)).strip()
    if RESERVED.fullmatch(name):
        raise Refusal(f"An extra file cannot be called “{name}”. Rename it, or put it in a zip.")
    if len(name.encode()) > LONGEST_NAME:
        raise Refusal(f"The name of the extra file {name} is too long for some disks. Shorten it.")
    return name
