"""The order in which people expect names: "Site 2" comes before "Site 10"."""

import re

NUMBER = re.compile("0*([0-9]+)")


def natural(name: str) -> str:
    """A key to sort by. Each number is led by its length, so that the shorter sorts first."""
    padded = NUMBER.sub(lambda number: f"{len(number[1]):04}{number[1]}", name.casefold())
    return f"{padded}\0{name}"  # The name itself settles "Site 02" against "Site 2".
