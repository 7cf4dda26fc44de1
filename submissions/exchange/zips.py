"""Writing zips."""

import io
import zipfile
from collections.abc import Iterable

Files = Iterable[tuple[str, bytes]]


def write(files: Files) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, content in files:
            archive.writestr(name, content)
    return data.getvalue()
