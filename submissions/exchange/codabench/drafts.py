"""A new draft from a bundle, for an organizer or for the server's operator."""

from collections.abc import Iterable
from importlib.util import find_spec
from typing import TYPE_CHECKING

from django.db import transaction
from django.utils import timezone

from scoring import File, Refusal
from scoring.formats.kinds import packed
from submissions.domain.background.jobs import Progress
from submissions.domain.corrections import proposals
from submissions.domain.organizing import drafting
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import loading
from submissions.exchange.codabench.converting import materials, words
from submissions.exchange.codabench.reading.contents import Contents
from submissions.exchange.merge import values
from submissions.exchange.merge.history import History
from submissions.models import Bakeoff, Job, Split

if TYPE_CHECKING:
    from submissions.exchange.codabench.reading.opening import Opened

PACKAGES = ("yaml", "markdownify")  # They come with the extra for scorers, so their users are imported late.


def read(files: Iterable[File], budget: packed.Budget) -> "Opened":
    """It refuses what can be refused quickly."""
    if not all(map(find_spec, PACKAGES)):
        raise Refusal('To read a bundle, the site must be installed with its extra: pip install ".[scorers]"')
    from submissions.exchange.codabench.reading import opening

    return opening.read(Contents(files, budget))


def load(files: list[File], budget: packed.Budget) -> Bakeoff:
    """For the server's operator. Loading the same bundle again changes nothing."""
    known = Bakeoff.objects.filter(log__text=_log_text(files)).first()
    return known or create(files, budget, None, Progress())


def create(files: list[File], budget: packed.Budget, job: Job | None, progress: Progress) -> Bakeoff:
    """All or nothing."""
    opened = read(files, budget)
    from submissions.exchange.codabench import conversion

    converted = conversion.convert(opened, _free_slug(opened.bundle.title), timezone.now(), progress)
    manifest = converted.prepared.manifest
    with transaction.atomic():
        # Another bakeoff may have taken the name while the scorers were tried.
        manifest = manifest.model_copy(update={"slug": _free_slug(opened.bundle.title)})
        bakeoff = loading.ensure_bakeoff(manifest, is_published=False)
        if bakeoff.log.exists():
            raise Refusal(
                f"Another bakeoff has just taken the short name “{bakeoff.slug}”. Import the bundle again."
            )
        History.starting_from(values.on_site(bakeoff)).save(bakeoff)
        actor = loading.operator(bakeoff)
        if job and job.user:
            bakeoff.organizers.add(job.user)
            actor = Viewer(bakeoff, job.user, actor.now)
            job.bakeoff = bakeoff
            job.save(update_fields=["bakeoff"])
        audit_log.record(actor, _log_text(files))
        bakeoff = loading.store(actor, converted.prepared, progress).bakeoff
        for planned in converted.corpora:
            if waiting := planned.waiting_files:
                corpus = bakeoff.corpora.get(slug=planned.slug)
                proposals.propose(actor, corpus, waiting, "", "", planned.outcomes[Split.TEST].choice.options)
        drafting.note_not_carried_over(actor, converted.notes)
    return bakeoff


def _free_slug(title: str) -> str:
    """A bundle has no short name by which its organizer could avoid another bakeoff's."""
    return words.free_slug(title, "bakeoff", set(Bakeoff.objects.values_list("slug", flat=True)))


def _log_text(files: list[File]) -> str:
    sha256 = materials.digest((file.name, file.data) for file in files)
    return f"Created the bakeoff from the bundle with the digest {sha256[:32]}."
