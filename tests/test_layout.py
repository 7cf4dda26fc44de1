"""The repository stays easy to find one's way in."""

import re
from collections import Counter

from tests.needs import ROOT

FOLDERS = ["bakeoff_site", "benchmarks", "scoring", "submissions", "templates", "tests"]
MOST_FILES = 18
LONGEST_TEMPLATE_LINE = 160


def files_below(folder):
    return [path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts]


def test_no_folder_nears_twenty_files():
    counts = Counter(path.parent for name in FOLDERS for path in files_below(ROOT / name))
    assert {
        folder: count
        for folder, count in counts.items()
        if count > MOST_FILES and folder.name != "migrations"
    } == {}


def test_no_template_has_a_line_too_long_to_read():
    """The formatter wraps what it can, but neither a long tag nor a mail's text."""
    longest = {path: max(map(len, path.read_text().splitlines())) for path in files_below(ROOT / "templates")}
    assert {path: length for path, length in longest.items() if length > LONGEST_TEMPLATE_LINE} == {}


def test_every_file_that_the_architecture_names_exists():
    named = re.findall(r"`([\w/]+\.py)`", (ROOT / "docs" / "architecture.md").read_text())
    sources = [path.as_posix() for name in FOLDERS for path in files_below(ROOT / name)]
    assert len(named) > 40
    assert [name for name in named if not any(path.endswith(f"/{name}") for path in sources)] == []
