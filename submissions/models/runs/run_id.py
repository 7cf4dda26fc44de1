"""The form of the id that a team gives a run, such as a or b2. Models call it `label`."""

import re

LONGEST = 8
STORED = re.compile(rf"[a-z0-9]{{1,{LONGEST}}}")
TYPED = re.compile(rf"[A-Za-z0-9]{{0,{LONGEST}}}")  # In either case, or empty for the next free id.
