"""An organizer's two steps to correct a corpus."""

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


TAGGED = "北\tB-{0}\n京\tI-{0}\n好\tO\n\n张\tB-PER\n来\tO\n\n"
