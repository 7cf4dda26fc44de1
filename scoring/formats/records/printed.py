"""Lists as Python prints them into a table's cell."""

import re

NUMPY_SCALAR = re.compile(r"""np\.\w+\(([-+.\w]++|'[^']*+'|"[^"]*+")\)|np\.(True|False)_""")


def without_numpy_types(cell: str) -> str:
    """NumPy 2 prints the members of a list as np.int64(4) and np.str_('joy')."""
    return NUMPY_SCALAR.sub(r"\1\2", cell) if "np." in cell else cell
