"""A manifest is guarded as a whole, since its corpora and texts come into force together."""

from collections.abc import Mapping

from submissions.domain.background.jobs import Progress
from submissions.domain.datasets import hidden_truth
from submissions.domain.datasets.editions import Draft
from submissions.domain.datasets.exposures import Findings
from submissions.domain.datasets.holdings import Holdings
from submissions.exchange.manifest import Manifest, Read
from submissions.exchange.merge import values
from submissions.models import Bakeoff, Edition, Split


def refuse(
    bakeoff: Bakeoff | None,
    manifest: Manifest,
    read: Read,
    splits: Mapping[str, Mapping[Split, Edition | Draft]],
    progress: Progress,
) -> Findings:
    """`splits` has the data that each corpus will have, by its name."""
    before = Holdings.of(bakeoff)
    after = before.copy()
    after.set_settings(manifest.given(values.SETTINGS))
    for page in manifest.pages:
        for body in page.given(["body"]).values():
            after.set_page(page.slug, body)
    for section in manifest.corpora:
        after.set_data(section.name, splits[section.name])
        after.describe(section.name, section.given(values.ABOUT_CORPUS))
        if section.given(["files"]):
            after.set_extra_files(section.name, [read(name) for name in section.files])
        for name in section.given(["guidelines_file"]).values():
            after.set_guidelines_file(section.name, read(name) if name else None)
    return hidden_truth.refuse_new_leaks(bakeoff, before, after, progress)
