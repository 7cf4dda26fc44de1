import io
import json
import zipfile

import pytest

ENGINES = ["sqlite", "postgresql"]
both_engines = pytest.mark.parametrize("engine", ENGINES)


def stored(site):
    return {path.name: path for path in (site.folder / "data" / "files").glob("*") if path.is_file()}


def rewritten(backup, change):
    """A sound zip, whose members have gone through `change`."""
    data = io.BytesIO()
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(data, "w") as new:
        for name in old.namelist():
            if (content := change(name, old.read(name))) is not None:
                new.writestr(name, content)
    return data.getvalue()


def described(backup, **keys):
    return rewritten(
        backup, lambda name, data: json.dumps(json.loads(data) | keys) if name == "backup.json" else data
    )
