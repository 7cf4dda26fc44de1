"""An organizer's two steps to correct a corpus, and a release that changes a scorer."""

import io

from submissions.domain.datasets import scorers
from submissions.management import database
from submissions.models import Revision
from tests.site.forms import upload
from tests.site.steps import work

PAGE = "/b/spring/organize/corpora/ws/news/"


UNCHANGED_SETTINGS = {"language": "zh-Hans", "encoding": "gb18030"}


def propose(organizer, page=PAGE, settings=UNCHANGED_SETTINGS, **texts):
    """Each keyword names a file's field, such as `test_truth`. Returns the page with the preview."""
    files = {name.replace("_", "-"): upload("new.txt", text) for name, text in texts.items()}
    organizer.do(page, "propose", **settings, **files)
    work()
    return organizer.get(page)


def apply(organizer, note="Spring is two words.", page=PAGE):
    response = organizer.do(page, "apply", revision=Revision.objects.get().pk, note=note)
    work()
    return response


def release_with_new_scorer(monkeypatch, task):
    """Give the task version 9, and upgrade. Returns what that prints."""
    monkeypatch.setattr(task, "version", 9)
    scorers.make_room()
    printed = io.StringIO()
    with monkeypatch.context() as patch:
        patch.setattr(database, "migrate", lambda: None)
        database.upgrade(printed.write)
    return printed.getvalue()


TAGGED = "北\tB-{0}\n京\tI-{0}\n好\tO\n\n张\tB-PER\n来\tO\n\n"
