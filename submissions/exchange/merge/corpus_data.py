"""A manifest's corpora: their new data is worked out beside the old, and then put in force."""

from dataclasses import dataclass, field, replace

from scoring import Checker, Refusal, languages
from scoring.refusal import naming
from submissions.domain.background.jobs import Progress
from submissions.domain.corrections import applying, proposals, rescoring
from submissions.domain.datasets import editions, hidden_truth, parts, reproducing, scorers
from submissions.domain.datasets.exposures import Findings
from submissions.domain.datasets.sources import Slot, Sources
from submissions.domain.datasets.unread import Unread
from submissions.domain.organizing import corpora
from submissions.domain.rules.visibility import Viewer
from submissions.exchange.manifest import CorpusSection, Manifest, Read
from submissions.exchange.merge import leaks, listed_data, values
from submissions.exchange.merge.ratings import Binder
from submissions.exchange.merge.values import Values
from submissions.models import Bakeoff, Corpus, Edition, Run, Split, stored_file


@dataclass(frozen=True)
class Plan:
    """What a load will put in force for one corpus."""

    corpus: Corpus | None  # None if the load creates it.
    data_before: Values
    splits: dict[Split, Edition | editions.Draft]  # A split that does not change has its current edition.
    unread: dict[Split, Unread] = field(default_factory=dict)  # Only an archive can have these.
    findings: Findings = field(default_factory=Findings)
    choice: parts.Choice | None = None  # An archive's live units.

    @property
    def drafts(self) -> dict[Split, editions.Draft]:
        return {split: data for split, data in self.splits.items() if isinstance(data, editions.Draft)}

    def checker(self, split: Split) -> Checker | None:
        data = self.splits.get(split)
        if isinstance(data, editions.Draft):
            return data.scorer.organizers_checker.expecting(data.answer_set)
        return scorers.checker(data, is_for_organizers=True) if data else None


def find(bakeoff: Bakeoff | None, section: CorpusSection) -> Corpus | None:
    return Corpus.objects.filter(bakeoff=bakeoff, task=section.task, slug=section.slug).first()


def changed_sections(manifest: Manifest, given: Values, site: Values) -> list[CorpusSection]:
    def is_changed(section: CorpusSection) -> bool:
        return any(site.get(key) != value for key, value in values.data_of(given, section).items())

    return list(filter(is_changed, manifest.corpora))


def plan_all(
    bakeoff: Bakeoff | None, manifest: Manifest, read: Read, given: Values, site: Values, progress: Progress
) -> dict[str, Plan]:
    """Try every new file, and store nothing. The plans are by the corpus's name."""
    existing = {section.name: find(bakeoff, section) for section in manifest.corpora}
    changed = changed_sections(manifest, given, site)
    wanted = {
        section.name: _sources(
            section, existing[section.name], read, dict(listed_data.first_runs(bakeoff, manifest, section))
        )
        for section in changed
    }
    progress.expect(sum(map(len, wanted.values())) * editions.DRAFT_STEPS)

    binder = Binder(bakeoff, manifest, read, site)
    plans = {}
    for section in manifest.corpora:
        corpus = existing[section.name]
        with naming(f"corpus {section.name}"):
            sources = binder.bind(section, corpus, wanted[section.name]) if section.name in wanted else None
            splits = _plan_splits(section, corpus, sources, progress)
        plans[section.name] = Plan(corpus, values.data_of(site, section), splits)
    by_corpus = {name: plan.splits for name, plan in plans.items()}
    findings = leaks.refuse(bakeoff, manifest, read, by_corpus, progress)
    return {name: replace(plan, findings=findings) for name, plan in plans.items()}


def prepare(plan: Plan) -> None:
    """Do the slow part before any lock is taken. Nobody sees an edition until it is in force."""
    for split, draft in plan.drafts.items():
        if plan.corpus:
            rescoring.rescore_all(editions.save(plan.corpus, split, draft))
        else:
            files = [file for _, file in draft.sources.files + draft.derived]
            for file in files + [copy.file for copy in draft.copies]:
                stored_file.store(file)


def store(actor: Viewer, section: CorpusSection, plan: Plan, read: Read) -> Corpus:
    about = section.given(values.ABOUT_CORPUS + values.ABOUT_SCORER)
    # The columns are checked below, once the metrics are known.
    defaults = about | {"columns": [], "special_tracks": section.tracks}
    corpus, _ = actor.bakeoff.corpora.get_or_create(task=section.task, slug=section.slug, defaults=defaults)
    if values.data_on_site(corpus) != plan.data_before:
        raise Refusal(f"The data of {corpus} changed on the site during this load. Load again.")
    _put_in_force(actor, corpus, plan, section.correction)
    corpora.require_columns(corpus, section.columns)
    if section.given(["files"]):
        corpora.set_extra_files(actor, corpus, [read(name) for name in section.files])
    document = read(section.guidelines_file) if section.guidelines_file else None
    drops_document = "guidelines_file" in section.model_fields_set and document is None
    corpora.store_description(actor, corpus, document, drops_document, **values.differing(corpus, about))
    plan.findings.store(hidden_truth.in_force(actor.bakeoff))
    return corpus


def _sources(
    section: CorpusSection, corpus: Corpus | None, read: Read, first_runs: dict[Slot, str]
) -> dict[Split, Sources]:
    """What the section gives, and for the rest what is in force."""
    given = listed_data.by_slot(section, read)
    files = [(slot, file) for slot in given for file in given[slot]]
    about = {"language": "", "encoding": ""}
    options = {}
    if corpus and (edition := corpus.edition(Split.TEST)):
        about = values.fields_of(edition, values.ABOUT_DATA)
        options = edition.options
        for slot, stored_files in proposals.files_in_force(corpus).items():
            if slot not in given:
                files += [(slot, file.read()) for file in stored_files]
    filled_slots = {*given, *(slot for slot, _ in files)}
    files += [(slot, read(name)) for slot, name in first_runs.items() if slot not in filled_slots]
    about |= section.given(values.ABOUT_DATA)
    with naming(f"corpus {section.name}"):
        language = languages.code_of(about["language"])
    return Sources.by_split(section.task, language, about["encoding"], _merged(options, section), files)


def _merged(in_force: Values, section: CorpusSection) -> Values:
    """A role keeps its spelling unless it changes, and an empty one is taken away."""
    options = dict(in_force)
    for name, value in section.all_options.items():
        plain = values.plain_option(section.task, name, value)
        if plain == "" and name in [*reproducing.role_names(section.task), "rank_by"]:
            options.pop(name, None)
        elif name not in options or values.plain_option(section.task, name, options[name]) != plain:
            options[name] = value
    return options


def _plan_splits(
    section: CorpusSection, corpus: Corpus | None, wanted: dict[Split, Sources] | None, progress: Progress
) -> dict[Split, Edition | editions.Draft]:
    current = Edition.objects.filter(corpus=corpus, is_current=True)
    if wanted is None:
        return {Split(edition.split): edition for edition in current}
    splits: dict[Split, Edition | editions.Draft] = {}
    for split, sources in wanted.items():
        sources = editions.as_correction(corpus, split, sources)
        if section.given(["time_limit"]):
            sources = replace(sources, seconds=section.time_limit)
        same = editions.find(current.filter(split=split), sources)
        splits[split] = same or editions.draft(sources, progress, f"the {split} data of {section.name}")
    return splits


def _put_in_force(actor: Viewer, corpus: Corpus, plan: Plan, correction: str) -> None:
    development_runs = Run.objects.on(Split.DEVELOPMENT).filter(entry__corpus=corpus)
    if Split.DEVELOPMENT not in plan.splits and development_runs.exists():
        raise Refusal(
            f"Teams have sent runs on the development data of {corpus}, so it can only be replaced."
        )
    ready = [data for data in plan.splits.values() if isinstance(data, Edition)]
    for split, draft in plan.drafts.items():
        edition = editions.save(corpus, split, draft)
        parts.ensure(edition, plan.choice)
        # After `prepare`, this scores only the runs that have come since.
        ready.append(rescoring.rescore_all(edition))
    ready += [unread.save(corpus, split) for split, unread in plan.unread.items()]
    note = correction if applying.needs_note(actor, corpus) else ""
    applying.put_in_force(actor, corpus, ready, note)
