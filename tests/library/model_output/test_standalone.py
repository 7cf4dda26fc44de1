import doctest
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

from scoring import model_output
from tests.library.model_output.test_answers import WINDOW
from tests.needs import ROOT


def test_the_file_works_alone_with_only_numpy(tmp_path):
    shutil.copy(model_output.__file__, tmp_path)
    (tmp_path / "numpy").symlink_to(Path(np.__file__).parent)
    program = f"""
import importlib.util
from model_output import *
print(importlib.util.find_spec("scoring"), importlib.util.find_spec("pytest"))
print(label_words([0, 0], label_pieces([0, 0], ["B-PER"]), 1), best_answer(**{WINDOW}).text)
"""
    # These flags leave only the standard library and the current folder on the path.
    command = [sys.executable, "-S", "-E", "-c", program]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.splitlines() == ["None None", "['B-PER'] Ana met Bo"], done.stderr


def test_the_documented_calls_give_what_the_page_shows():
    failed, tried = doctest.testfile(str(ROOT / "docs/models.md"), module_relative=False, encoding="utf-8")
    assert tried and not failed
