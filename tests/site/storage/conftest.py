import pytest

from tests.site.people import Person


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    """The stored files of this test alone."""
    settings.DATA_DIR = tmp_path / "data"
    files = settings.DATA_DIR / "files"
    files.mkdir(parents=True)
    settings.STORAGES = settings.STORAGES | {
        "default": {
            "BACKEND": "bakeoff_site.disk.DurableStorage",
            "OPTIONS": {"location": files, "allow_overwrite": True},
        }
    }
    return files


@pytest.fixture
def administrator():
    person = Person("administrator")
    person.user.is_superuser = True
    person.user.save()
    return person
