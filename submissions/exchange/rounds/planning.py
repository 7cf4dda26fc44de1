"""The rounds that a manifest leads to, and whether its quotas and runs fit them."""

from collections.abc import Iterable

from scoring import Refusal
from submissions.domain.rules import shapes
from submissions.exchange.manifest import Manifest, RunSection
from submissions.exchange.rounds import section as round_sections
from submissions.exchange.rounds.section import RoundSection
from submissions.models import Bakeoff, Round


def sections(manifest: Manifest) -> list[RoundSection]:
    """All that it says of rounds. Where two give the same key, the later one holds."""
    return [*_shape_sections(manifest), *manifest.listed_rounds, *_quota_sections(manifest)]


def rounds_for(manifest: Manifest, bakeoff: Bakeoff | None) -> list[Round]:
    """The rounds that a stored bakeoff, or a new one, would have. They are not saved."""
    owner = bakeoff or Bakeoff(**dict(manifest.schedule))
    start = bakeoff.rounds if bakeoff else shapes.rounds_of(owner, manifest.shape)
    rounds = round_sections.applied(owner, start, [*_shape_sections(manifest), *manifest.listed_rounds])
    _require_rounds("quotas", manifest.quotas, rounds)
    _require_rounds("quota", [quota.round for quota in manifest.special_quotas], rounds)
    _require_rounds("run", [run.round for run in manifest.runs if run.round], rounds)
    return round_sections.applied(owner, rounds, _quota_sections(manifest))


def create_rounds(manifest: Manifest, bakeoff: Bakeoff) -> None:
    """For a bakeoff that has just been made. Of rounds that open together, the first listed comes first."""
    rounds = rounds_for(manifest, None)
    listed = [section.slug for section in manifest.listed_rounds]
    if all(round.slug in listed for round in rounds):
        rounds.sort(key=lambda round: listed.index(round.slug))
    for round in rounds:
        round.bakeoff = bakeoff
    Round.objects.filter(bakeoff=bakeoff).delete()
    Round.objects.bulk_create(rounds)
    bakeoff.refresh_from_db()


def require_known_names(manifest: Manifest, bakeoff: Bakeoff | None) -> None:
    """An archive is not asked this, since a round can outlive a corpus that it names."""
    corpora = {corpus.name for corpus in manifest.corpora}
    if bakeoff:
        corpora.update(map(str, bakeoff.corpora.all()))
        corpora.update(name for round in bakeoff.rounds for name in round.corpora)
    for section in manifest.listed_rounds:
        if unknown := [name for name in section.corpora if name not in corpora]:
            raise Refusal(
                f"round {section.slug}: There is no corpus {unknown[0]}. Give TASK/SLUG, as in {min(corpora)}."
            )
    if bakeoff is None:  # On a stored bakeoff, an earlier load may have dropped the round.
        undefined = [
            section.slug for section in manifest.listed_rounds if section.dropped and not section.fields()
        ]
        _require_rounds("dropped", undefined, shapes.rounds_of(Bakeoff(), manifest.shape))


def with_rounds_of_runs(manifest: Manifest, rounds: list[Round]) -> Manifest:
    """Each run names its round, by default its corpus's first official one."""
    in_order = sorted(rounds, key=lambda round: round.opens_at)
    runs = []
    for number, run in enumerate(manifest.runs, 1):
        of_corpus = [round for round in in_order if not round.corpora or run.corpus_name in round.corpora]
        slug = run.round or next((round.slug for round in of_corpus if round.is_official), None)
        if slug is None:
            raise Refusal(f"run {number}: {run.corpus_name} has no official round. Name the run's round.")
        if all(round.slug != slug for round in of_corpus):
            raise Refusal(f"run {number}: The round {slug} does not have the corpus {run.corpus_name}.")
        runs.append(run.model_copy(update={"round": slug}))
    _check_run_keys(runs, {round.slug for round in rounds if round.lets_choose})
    return manifest.model_copy(update={"runs": runs})


def _shape_sections(manifest: Manifest) -> list[RoundSection]:
    """A shape is short for its rounds' sections, and drops those of the other shapes unless they are listed."""
    if not manifest.given(["shape"]):
        return []
    of_shape = shapes.SHAPES[manifest.shape].rounds
    kept = {keys["slug"] for keys in of_shape} | {section.slug for section in manifest.listed_rounds}
    of_any_shape = {keys["slug"] for shape in shapes.SHAPES.values() for keys in shape.rounds}
    return [
        *(RoundSection.model_validate(round_sections.as_section(keys)) for keys in of_shape),
        *(RoundSection(slug=slug, dropped=True) for slug in sorted(of_any_shape - kept)),
    ]


def _quota_sections(manifest: Manifest) -> list[RoundSection]:
    return [RoundSection(slug=slug, quota=quota) for slug, quota in manifest.quotas.items()]


def _require_rounds(kind: str, slugs: Iterable[str], rounds: list[Round]) -> None:
    known = [round.slug for round in rounds]
    for slug in slugs:
        if slug not in known:
            raise Refusal(f"{kind}: There is no round {slug}. The rounds are: {', '.join(known)}.")


def _check_run_keys(runs: list[RunSection], rounds_with_choice: set[str]) -> None:
    run_keys = set()
    with_primary = set()
    for number, run in enumerate(runs, 1):
        run_key = (run.entry_key, run.round, run.id)
        if run_key in run_keys:
            raise Refusal(f"run {number}: The team {run.team} has another run with the id {run.id}.")
        run_keys.add(run_key)
        if run.primary:
            if (run.entry_key, run.round) in with_primary or run.round not in rounds_with_choice:
                raise Refusal(
                    f"run {number}: An entry has one primary run in a round, and only where runs are chosen."
                )
            with_primary.add((run.entry_key, run.round))
